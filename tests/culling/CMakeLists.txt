weft_test(culling test_rendering)
