add_library(sample_modules STATIC)
weft_embed_shaders(sample_modules samples ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sample_modules PUBLIC weft::weft)
# The modules are headers, so whatever includes them needs the generated one too.
target_include_directories(sample_modules PUBLIC . ${CMAKE_CURRENT_BINARY_DIR}/generated/samples)
weft_warnings(sample_modules)

weft_example(modules gallery.cpp LIBRARIES sample_modules weft::io)
