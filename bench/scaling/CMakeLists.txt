add_executable(scaling_bench scenes.cpp scaling_bench.cpp)
target_link_libraries(scaling_bench PRIVATE weft_app)
weft_warnings(scaling_bench)
