weft_example(simulation simulation.cpp LIBRARIES weft::weft weft::io)
weft_example(host host.cpp LIBRARIES weft::weft weft::io WgpuNative::WgpuNative)

add_test(NAME example_simulation COMMAND example_simulation simulation 36)
add_test(NAME example_host COMMAND example_host host.png)
set_tests_properties(example_simulation example_host PROPERTIES
  ENVIRONMENT NODEVICE_SELECT=1 TIMEOUT 300)
