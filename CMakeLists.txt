cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A renderer whose frame is an editable graph")

option(WEFT_BUILD_PROGRAM "Build the weft program" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_TESTS "Build the tests, examples and benchmarks" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(WeftLayer)
include(WeftShaders)

find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(WgpuNative REQUIRED)

add_subdirectory(src)
if(WEFT_BUILD_PROGRAM AND EXISTS ${PROJECT_SOURCE_DIR}/app/CMakeLists.txt)
  add_subdirectory(app)
endif()
if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
