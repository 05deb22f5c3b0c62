# A project of your own, with a module. Copy this folder, and see docs/installing.md.
cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX)

if(WEFT_URL)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(weft)
elseif(NOT TARGET weft::weft)
  find_package(weft 0.1 REQUIRED)
endif()

add_executable(starter main.cpp)
target_link_libraries(starter PRIVATE weft::weft weft::io)
weft_embed_shaders(starter starter shaders)

if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS starter)
  install(IMPORTED_RUNTIME_ARTIFACTS WgpuNative::WgpuNative DESTINATION lib)
  set_target_properties(starter PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
endif()
