# weft_test_library(NAME [library...]) builds NAME.cpp here as test_NAME.
function(weft_test_library name)
  add_library(test_${name} STATIC ${PROJECT_SOURCE_DIR}/tests/support/${name}.cpp)
  target_include_directories(test_${name} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PUBLIC GTest::gtest ${ARGN})
  weft_warnings(test_${name})
endfunction()

weft_test_library(pixels weft::gpu)
weft_test_library(rendering test_pixels weft::weft)
weft_test_library(ray_caster weft::scene)
weft_test_library(path_tracer test_ray_caster)
