# Finds wgpu-native. Inside another project, where nobody runs `make deps`, it may fetch it too.
string(COMPARE NOTEQUAL ${PROJECT_SOURCE_DIR} ${CMAKE_SOURCE_DIR} embedded)
option(WEFT_FETCH_WGPU_NATIVE "Download wgpu-native to the build folder if it is missing" ${embedded})

find_package(WgpuNative QUIET)
if(NOT WgpuNative_FOUND AND WEFT_FETCH_WGPU_NATIVE)
  set(WgpuNative_ROOT ${PROJECT_BINARY_DIR}/wgpu-native)
  if(NOT EXISTS ${WgpuNative_ROOT})
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-wgpu-native ${WgpuNative_ROOT})
  endif()
endif()
find_package(WgpuNative REQUIRED)
