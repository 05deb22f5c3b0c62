# The target behind `make package`: a relocatable tree and its archive, under package/.
if(PROJECT_IS_TOP_LEVEL AND TARGET weft_program)
  add_custom_target(weft_package
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/package
            $<TARGET_FILE:weft_program> ${PROJECT_VERSION} ${PROJECT_BINARY_DIR}/package
    DEPENDS weft_program
    COMMENT "Packaging weft" USES_TERMINAL VERBATIM)
endif()
