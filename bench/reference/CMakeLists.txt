add_executable(path_trace path_trace.cpp)
target_link_libraries(path_trace PRIVATE weft_app test_path_tracer)
weft_warnings(path_trace)
