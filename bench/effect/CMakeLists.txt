weft_benchmark(effect weft::effect WgpuNative::WgpuNative)
