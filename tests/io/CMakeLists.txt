find_package(draco REQUIRED)
find_package(nlohmann_json REQUIRED)

weft_test(io weft::io draco::draco nlohmann_json::nlohmann_json)
