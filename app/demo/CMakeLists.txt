add_executable(weft_demo main.cpp woven_scene.cpp)
target_link_libraries(weft_demo PRIVATE weft_app)
set_target_properties(weft_demo PROPERTIES OUTPUT_NAME weft-demo)
weft_warnings(weft_demo)
