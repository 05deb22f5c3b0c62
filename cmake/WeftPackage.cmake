# What `make package` writes under package/: the program's archive, and two Debian packages.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Weft authors")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_ENABLE_COMPONENT_DEPENDS ON)
# Whatever the umask of the person who packs it.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# dpkg-shlibdeps finds the linked libraries. The rest are opened or started at run time.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME weft)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The weft program renders glTF scenes and WGSL effects.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libglfw3")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS ffmpeg)

weft_debian_packages(for_consumers packages)
list(JOIN packages ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libweft-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Weft's headers, static libraries and CMake package.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_RECOMMENDS "g++ | c++-compiler, cmake")
set(CPACK_COMPONENT_DEVELOPMENT_DEPENDS runtime)

# Debian looks for a package's licence under this name.
install(FILES LICENSE DESTINATION share/doc/weft RENAME copyright
  COMPONENT runtime EXCLUDE_FROM_ALL)
install(FILES LICENSE DESTINATION share/doc/libweft-dev RENAME copyright
  COMPONENT development EXCLUDE_FROM_ALL)
include(CPack)

add_custom_target(weft_package
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/package
          ${PROJECT_BINARY_DIR} ${PROJECT_VERSION} ${CPACK_PACKAGE_DIRECTORY}
  COMMAND ${CMAKE_CPACK_COMMAND}
  DEPENDS weft_program
  COMMENT "Packaging weft" USES_TERMINAL VERBATIM)
