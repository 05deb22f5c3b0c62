find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(glfw3 REQUIRED)

# All of the program but its command line, so that tests can call it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp batch/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(weft_app STATIC ${sources})
target_include_directories(weft_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weft_app
  PUBLIC weft::weft weft::io
  PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
# GLFW's header alone: window.cpp loads the library, and with it X11, only to open a window.
target_include_directories(weft_app SYSTEM PRIVATE $<TARGET_PROPERTY:glfw,INTERFACE_INCLUDE_DIRECTORIES>)
weft_warnings(weft_app)

add_executable(weft_program main.cpp)
target_link_libraries(weft_program PRIVATE weft_app CLI11::CLI11)
set_target_properties(weft_program PROPERTIES OUTPUT_NAME weft)
weft_warnings(weft_program)

# Parsing flags and printing JSON take no time to run, but long to optimise.
set_source_files_properties(main.cpp json_reports.cpp batch/job_parser.cpp batch/report.cpp
  PROPERTIES COMPILE_OPTIONS -Og)

weft_add_subfolders()
