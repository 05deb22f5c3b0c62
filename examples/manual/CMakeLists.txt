# Each source here is a program that a page of the manual quotes. It must run with no arguments.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM page)
  weft_example(manual_${page} ${source} LIBRARIES weft::weft weft::io)
  add_test(NAME manual_${page} COMMAND example_manual_${page})
  set_tests_properties(manual_${page} PROPERTIES ENVIRONMENT NODEVICE_SELECT=1 TIMEOUT 120)
endforeach()

# They run in this folder of the build.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples/effects ${CMAKE_CURRENT_BINARY_DIR}/effects SYMBOLIC)
