weft_test(presentation test_rendering WgpuNative::WgpuNative)
