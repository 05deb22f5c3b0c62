weft_benchmark(graph weft::graph WgpuNative::WgpuNative)
