weft_test(graph weft::graph)
target_include_directories(graph_tests PRIVATE ${PROJECT_SOURCE_DIR}/bench)
