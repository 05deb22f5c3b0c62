find_package(nlohmann_json REQUIRED)

weft_test(io weft::io nlohmann_json::nlohmann_json)
