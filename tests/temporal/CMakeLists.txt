weft_test(temporal test_rendering)
