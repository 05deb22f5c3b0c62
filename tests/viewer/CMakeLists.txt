if(NOT TARGET weft_program)
  return()
endif()
find_package(X11 REQUIRED)

weft_test(viewer weft_viewer test_rendering X11::X11)
target_compile_definitions(viewer_tests PRIVATE SQUARES="${CMAKE_CURRENT_SOURCE_DIR}/squares.gltf")

add_executable(drop_file tools/drop_file.cpp)
target_link_libraries(drop_file PRIVATE X11::X11)
weft_warnings(drop_file)

# Without -noreset, the server forgets its resources whenever its last client has gone.
# -r keeps a key from repeating when xdotool is held up.
set(display xvfb-run --auto-servernum "--server-args=-screen 0 1280x1024x24 -noreset -r")
add_test(NAME viewer_window COMMAND ${display} ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh
  $<TARGET_FILE:weft_program> $<TARGET_FILE:drop_file>)
add_test(NAME viewer_device_loss COMMAND ${display}
  $<TARGET_FILE:viewer_tests> --gtest_filter=ViewerWindow.*)
set_tests_properties(viewer_window viewer_device_loss PROPERTIES
  ENVIRONMENT "WEFT_TEST_WINDOWS=1;NODEVICE_SELECT=1" RESOURCE_LOCK display TIMEOUT 900)
