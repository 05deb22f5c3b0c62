weft_test(pipeline weft::pipeline)
