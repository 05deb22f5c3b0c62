# weft_example(NAME SOURCE... LIBRARIES library...) builds build/bin/examples/NAME.
function(weft_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(example_${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(example_${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/examples)
  weft_warnings(example_${name})
endfunction()

weft_example(hello hello.cpp LIBRARIES weft::weft weft::io)

weft_add_subfolders()

# That folder is a project of its own, which knows nothing of these.
set_target_properties(starter PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/examples)
weft_warnings(starter)
