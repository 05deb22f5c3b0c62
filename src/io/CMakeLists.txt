# A library that is linked here must be found in cmake/weftConfig.cmake.in too.
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
set(codecs libdeflate libturbojpeg libwebp spng)
pkg_check_modules(WeftCodecs REQUIRED IMPORTED_TARGET GLOBAL ${codecs})
find_path(Stb_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# Its one definition only marks exports, and has nested quotes that scripts/tidy cannot split.
set_property(TARGET meshoptimizer::meshoptimizer PROPERTY INTERFACE_COMPILE_DEFINITIONS "")

weft_layer(io weft::scene)
target_include_directories(weft_io PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(weft_io SYSTEM PRIVATE ${Stb_INCLUDE_DIR})
target_link_libraries(weft_io PRIVATE
  draco::draco meshoptimizer::meshoptimizer $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  OpenEXR::OpenEXR PkgConfig::WeftCodecs Threads::Threads)
