if(NOT TARGET weft_program)
  return()
endif()
find_package(nlohmann_json REQUIRED)

weft_test(cli weft_app test_pixels nlohmann_json::nlohmann_json)
add_dependencies(cli_tests weft_program weft_demo example_hello example_materials)
target_compile_definitions(cli_tests PRIVATE
  WEFT_PROGRAM="$<TARGET_FILE:weft_program>"
  WEFT_SETTINGS_PAGE="${PROJECT_SOURCE_DIR}/docs/settings.md"
  WEFT_MATERIALS="$<TARGET_FILE:example_materials>"
  WEFT_RIPPLES="${PROJECT_SOURCE_DIR}/examples/materials/ripples.wgsl"
  WEFT_DEMO="$<TARGET_FILE:weft_demo>"
  WEFT_HELLO="$<TARGET_FILE:example_hello>")
