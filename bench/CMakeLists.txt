find_package(benchmark REQUIRED)

# weft_benchmark(NAME [library...]) builds bench/NAME/*.cpp as build/bin/NAME_bench.
function(weft_benchmark name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/${name}/*.cpp)
  add_executable(${name}_bench ${sources})
  target_link_libraries(${name}_bench PRIVATE benchmark::benchmark_main ${ARGN})
  weft_warnings(${name}_bench)
endfunction()

weft_add_subfolders()
