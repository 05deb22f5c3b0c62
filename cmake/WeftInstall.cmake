# What `cmake --install` writes, in the components `runtime` and `development`. Nothing in it holds
# an absolute path, so it may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Reads an array of scripts/packages.sh.
function(weft_debian_packages array result)
  set(list ${PROJECT_SOURCE_DIR}/scripts/packages.sh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  execute_process(COMMAND bash -c "source \"$0\" && echo \${${array}[*]}" ${list}
    OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(packages UNIX_COMMAND "${packages}")
  set(${result} ${packages} PARENT_SCOPE)
endfunction()

# No distribution has wgpu-native, and its interface changes with each release. So an installation
# carries the copy that it was built with, where it hides no other.
set(wgpu_folder ${CMAKE_INSTALL_LIBDIR}/weft)
set(wgpu_headers ${CMAKE_INSTALL_INCLUDEDIR}/weft/webgpu)
cmake_path(GET WgpuNative_LIBRARY FILENAME wgpu_name)
file(REAL_PATH ${WgpuNative_LIBRARY} wgpu_file)
install(FILES ${wgpu_file} DESTINATION ${wgpu_folder} RENAME ${wgpu_name} COMPONENT runtime)
install(FILES ${WgpuNative_INCLUDE_DIR}/webgpu.h ${WgpuNative_INCLUDE_DIR}/wgpu.h
  DESTINATION ${wgpu_headers} COMPONENT development)

if(WEFT_BUILD_PROGRAM)
  file(RELATIVE_PATH to_wgpu ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/weft)
  set_property(TARGET weft_program APPEND PROPERTY
    INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_wgpu})
  install(TARGETS weft_program COMPONENT runtime)
endif()

# The library.
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
function(weft_export name)
  install(TARGETS ${ARGN} EXPORT ${name} COMPONENT development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${name} NAMESPACE weft:: DESTINATION ${config_folder} COMPONENT development)
endfunction()

get_directory_property(layers DIRECTORY src BUILDSYSTEM_TARGETS)
weft_export(weftTargets ${layers})
if(WEFT_BUILD_IO)
  weft_export(weftIoTargets weft_io)
  get_directory_property(WEFT_CODECS DIRECTORY src/io DEFINITION codecs)
  list(JOIN WEFT_CODECS " " WEFT_CODECS)
endif()
install(DIRECTORY include/weft TYPE INCLUDE COMPONENT development)

configure_package_config_file(cmake/weftConfig.cmake.in weftConfig.cmake
  INSTALL_DESTINATION ${config_folder} PATH_VARS wgpu_folder wgpu_headers
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(weftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/weftConfig.cmake ${PROJECT_BINARY_DIR}/weftConfigVersion.cmake
  cmake/WeftShaders.cmake cmake/EmbedShaders.cmake
  DESTINATION ${config_folder} COMPONENT development)

# The manual and the notices.
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/weft)
file(GLOB pages CONFIGURE_DEPENDS *.md)
install(FILES LICENSE ${pages} DESTINATION ${doc_folder} COMPONENT runtime)
install(DIRECTORY docs examples DESTINATION ${doc_folder} COMPONENT runtime)
# Users' shaders include these. The library has its own copies, so they are only for reading.
file(GLOB wgsl CONFIGURE_DEPENDS src/*/wgsl/*.wgsl)
install(FILES ${wgsl} DESTINATION ${doc_folder}/wgsl COMPONENT runtime)

# conda-forge's wgpu-native comes with the notices of the Rust crates inside it.
cmake_path(SET wgpu_prefix NORMALIZE ${wgpu_file}/../..)
install(DIRECTORY cmake/notices/ .deps/wgpu-native/licenses/ ${wgpu_prefix}/licenses/
  DESTINATION ${doc_folder}/licenses/wgpu-native OPTIONAL COMPONENT runtime)

# Header-only and static libraries end up inside Weft's own files. Debian keeps their notices here.
weft_debian_packages(libraries packages)
foreach(package IN LISTS packages)
  install(FILES /usr/share/doc/${package}/copyright
    DESTINATION ${doc_folder}/licenses RENAME ${package}.txt OPTIONAL COMPONENT runtime)
endforeach()
