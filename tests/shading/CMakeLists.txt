weft_test(shading test_rendering)

# The same tests on a device with nothing beyond WebGPU's default features and limits.
add_test(NAME shading_baseline COMMAND shading_tests --gtest_brief=1 --gtest_filter=*/forward)
set_tests_properties(shading_baseline PROPERTIES ENVIRONMENT "WEFT_BASELINE=1;NODEVICE_SELECT=1")
