if(NOT TARGET weft_program)
  return()
endif()
find_package(nlohmann_json REQUIRED)

weft_test(batch weft_app test_pixels nlohmann_json::nlohmann_json)
target_sources(batch_tests PRIVATE ../cli/program.cpp)
add_dependencies(batch_tests weft_program)
target_compile_definitions(batch_tests PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft_program>")
