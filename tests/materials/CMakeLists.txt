weft_test(materials test_rendering)
