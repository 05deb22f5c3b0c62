# Each layer sees only the ones it names here, and those below them.
weft_layer(core glm::glm)
weft_layer(graph weft::core)
weft_layer(scene weft::core)

target_link_libraries(weft_core PUBLIC fmt::fmt)
target_compile_definitions(weft_core PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/io/CMakeLists.txt)
  add_subdirectory(io)
endif()
