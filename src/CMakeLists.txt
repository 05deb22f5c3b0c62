# Each layer sees only the ones it names here, and those below them.
weft_layer(core glm::glm)
weft_layer(graph weft::core)
weft_layer(scene weft::core)
weft_layer(gpu weft::core)
weft_layer(frame weft::graph weft::gpu)
weft_layer(effect weft::frame)
weft_layer(draw weft::frame weft::scene)
weft_layer(pipeline weft::draw weft::effect)
weft_layer(modules weft::pipeline)
weft_layer(renderer weft::modules)

target_link_libraries(weft_core PUBLIC fmt::fmt)
target_compile_definitions(weft_core PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_gpu PRIVATE WgpuNative::WgpuNative)
find_package(Threads REQUIRED)
target_link_libraries(weft_core PRIVATE Threads::Threads)
target_link_libraries(weft_draw PRIVATE Threads::Threads)
weft_embed_shaders(weft_gpu gpu ${CMAKE_CURRENT_SOURCE_DIR}/gpu/wgsl PREFIX weft/)
weft_embed_shaders(weft_effect effect ${CMAKE_CURRENT_SOURCE_DIR}/effect/wgsl PREFIX weft/)
weft_embed_shaders(weft_draw draw ${CMAKE_CURRENT_SOURCE_DIR}/draw/wgsl PREFIX weft/)
weft_embed_shaders(weft_modules modules ${CMAKE_CURRENT_SOURCE_DIR}/modules)

# These run once for a device or a shader, and are much of a program that uses only effects.
set_source_files_properties(
  gpu/adapters.cpp gpu/program_builder.cpp gpu/reflection.cpp gpu/shader.cpp gpu/shader_errors.cpp
  gpu/wgsl_types.cpp effect/effect_shader.cpp effect/slots.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)

add_library(weft INTERFACE)
add_library(weft::weft ALIAS weft)
target_link_libraries(weft INTERFACE weft::renderer)

if(WEFT_BUILD_IO)
  add_subdirectory(io)
endif()
