find_package(X11 REQUIRED)

weft_test(gpu test_pixels X11::X11)
