# weft_embed_shaders(TARGET NAME FOLDER [PREFIX prefix]) embeds every .wgsl file under FOLDER, which
# may be relative to the calling CMakeLists.txt.
#
# The target can then include "NAME_shaders.hpp", which declares `weft::shaders::NAME`, a
# weft::ShaderLibrary whose paths are the prefix and the path below FOLDER.
function(weft_embed_shaders target name folder)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" PREFIX "")
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.wgsl)
  if(NOT files)
    message(FATAL_ERROR "weft_embed_shaders: there is no .wgsl file under ${folder}")
  endif()
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated/${name})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedShaders.cmake)
  file(CONFIGURE OUTPUT ${generated}/${name}_shaders.hpp CONTENT [[
#pragma once
#include <weft/gpu/shader.hpp>
namespace weft::shaders {
extern const ShaderLibrary @name@;
}
]])
  # The list is a dependency too, so that removing a file takes it out of the library.
  file(CONFIGURE OUTPUT ${generated}/files.txt CONTENT "@files@")
  add_custom_command(OUTPUT ${generated}/${name}_shaders.cpp
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder} -DPREFIX=${arg_PREFIX}
            -DGENERATED=${generated} -P ${script}
    DEPENDS ${files} ${script} ${generated}/files.txt
    COMMENT "Embedding ${name} shaders" VERBATIM)
  target_sources(${target} PRIVATE ${generated}/${name}_shaders.cpp)
  target_include_directories(${target} PRIVATE ${generated})
endfunction()
