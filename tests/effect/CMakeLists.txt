if(NOT TARGET weft_program)
  return()
endif()

weft_test(effect test_rendering weft_app)
target_compile_definitions(effect_tests PRIVATE
  EFFECT_EXAMPLES="${PROJECT_SOURCE_DIR}/examples/effects")

set(size_test ${CMAKE_CURRENT_SOURCE_DIR}/size_test.sh)
if(NOT sanitized)
  add_test(NAME effect_size COMMAND ${size_test} $<TARGET_FILE:example_effect_direct> 400)
  add_test(NAME uniform_effect_size COMMAND ${size_test} $<TARGET_FILE:example_effect_uniform> 330)
endif()

add_test(NAME effect_window COMMAND xvfb-run --auto-servernum
  ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:weft_program>)
add_test(NAME effect_surface COMMAND xvfb-run --auto-servernum
  $<TARGET_FILE:effect_tests> --gtest_filter=WindowSurface.*)
# Two that start together could pick the same display.
set_tests_properties(effect_window effect_surface PROPERTIES
  ENVIRONMENT "WEFT_TEST_WINDOWS=1;NODEVICE_SELECT=1" RESOURCE_LOCK display TIMEOUT 120)
# It loses the device while a window's texture is acquired, and releasing that would abort.
set_property(TEST effect_surface APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
