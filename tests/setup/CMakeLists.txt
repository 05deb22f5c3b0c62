add_test(NAME setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh)
