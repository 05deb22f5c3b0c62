weft_test(frame test_rendering sample_modules)
