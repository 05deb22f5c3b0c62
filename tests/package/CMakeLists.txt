if(sanitized OR NOT TARGET weft_package)
  return()
endif()

add_executable(expect_centre expect_centre.cpp)
target_link_libraries(expect_centre PRIVATE weft::io)
weft_warnings(expect_centre)

set(environment NODEVICE_SELECT=1 CXX=${CMAKE_CXX_COMPILER} CCACHE=${WEFT_CCACHE}
  "BUILD_TYPE=${CMAKE_BUILD_TYPE}" "RELEASE_FLAGS=${CMAKE_CXX_FLAGS_RELEASE}"
  BUILD=${PROJECT_BINARY_DIR} VERSION=${PROJECT_VERSION} EXPECT_CENTRE=$<TARGET_FILE:expect_centre>
  WGPU_LIBRARY=${WgpuNative_LIBRARY} WGPU_HEADERS=${WgpuNative_INCLUDE_DIR})
foreach(case installed effects_only fetched missing_wgpu headers archive debian)
  add_test(NAME package_${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${case})
  set_tests_properties(package_${case} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 1800)
endforeach()
