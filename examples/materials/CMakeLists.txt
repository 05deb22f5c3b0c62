weft_example(materials materials.cpp LIBRARIES weft::weft weft::io)
