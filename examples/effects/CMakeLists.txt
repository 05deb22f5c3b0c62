weft_example(effect_direct direct.cpp LIBRARIES weft::effect)
weft_example(effect_uniform uniform.cpp LIBRARIES weft::effect)

# The linker drops what a program never calls.
foreach(example example_effect_direct example_effect_uniform)
  target_link_options(${example} PRIVATE $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)
endforeach()
