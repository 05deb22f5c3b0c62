weft_test(sky test_rendering test_path_tracer weft::io)
