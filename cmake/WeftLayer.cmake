# Gives a target Weft's own warnings. They are private, so no consumer inherits them.
function(weft_warnings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Descriptors are meant to be initialised in part.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# weft_layer(NAME [dependency...]) builds src/NAME as weft::NAME.
#
# The layer's include path is a folder that links to include/weft/NAME alone, so including a layer
# that is not among the dependencies fails to compile.
function(weft_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers}/weft)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/weft/${name} ${headers}/weft/${name} SYMBOLIC)

  add_library(weft_${name} STATIC ${sources})
  add_library(weft::${name} ALIAS weft_${name})
  target_include_directories(weft_${name} PUBLIC $<BUILD_INTERFACE:${headers}>)
  target_link_libraries(weft_${name} PUBLIC ${ARGN})
  target_compile_options(weft_${name} PRIVATE -ffunction-sections -fdata-sections)
  set_target_properties(weft_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${name})
  weft_warnings(weft_${name})
endfunction()

# Adds each folder here that has a CMakeLists.txt.
function(weft_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
