find_package(PkgConfig REQUIRED)
pkg_check_modules(Cmark REQUIRED IMPORTED_TARGET libcmark)

weft_test(manual weft::core PkgConfig::Cmark)
target_compile_definitions(manual_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
