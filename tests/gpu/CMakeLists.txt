weft_test(gpu test_pixels)
