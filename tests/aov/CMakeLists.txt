weft_test(aov test_rendering)
