weft_test(core weft::core)
