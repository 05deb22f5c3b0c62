weft_test(shadows test_rendering)
