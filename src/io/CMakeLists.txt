find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WeftCodecs REQUIRED IMPORTED_TARGET GLOBAL libdeflate libturbojpeg libwebp spng)
find_path(Stb_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

weft_layer(io weft::scene)
target_include_directories(weft_io PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(weft_io SYSTEM PRIVATE ${Stb_INCLUDE_DIR})
target_link_libraries(weft_io PRIVATE
  draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenEXR::OpenEXR
  PkgConfig::WeftCodecs Threads::Threads)
