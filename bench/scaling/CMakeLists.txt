weft_benchmark(scaling weft::weft)
