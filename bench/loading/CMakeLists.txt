weft_benchmark(loading weft::weft weft::io)
