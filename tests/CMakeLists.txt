find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Such a build is nothing to measure or to install.
string(REGEX MATCH -fsanitize sanitized "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")

# weft_test(NAME [library...]) builds tests/NAME/*.cpp as one program, which CTest runs as a whole:
# its tests then share a device and compiled shaders.
function(weft_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main rapidcheck ${ARGN})
  weft_warnings(${name}_tests)
  # Test code compiles twice as fast like this, and its own speed matters little.
  target_compile_options(${name}_tests PRIVATE -Og)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1;NODEVICE_SELECT=1" TIMEOUT 900)
endfunction()

weft_add_subfolders()
