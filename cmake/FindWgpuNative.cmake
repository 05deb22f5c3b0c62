# Provides WgpuNative::WgpuNative. Set WgpuNative_ROOT to a prefix that holds include/ and lib/.
# The copy that `make deps` fetches is searched last.
cmake_path(SET _wgpu_fetched NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.deps/wgpu-native)
find_path(WgpuNative_INCLUDE_DIR wgpu.h PATHS ${_wgpu_fetched}/include PATH_SUFFIXES webgpu)
find_library(WgpuNative_LIBRARY wgpu_native PATHS ${_wgpu_fetched}/lib)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WgpuNative
  REQUIRED_VARS WgpuNative_LIBRARY WgpuNative_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Set WgpuNative_ROOT to wgpu-native 27.0.4.0, or run `make deps` in Weft.")

if(WgpuNative_FOUND AND NOT TARGET WgpuNative::WgpuNative)
  add_library(WgpuNative::WgpuNative SHARED IMPORTED GLOBAL)
  set_target_properties(WgpuNative::WgpuNative PROPERTIES
    IMPORTED_LOCATION ${WgpuNative_LIBRARY}
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES ${WgpuNative_INCLUDE_DIR})
endif()
