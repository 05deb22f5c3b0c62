find_package(PkgConfig REQUIRED)
pkg_check_modules(ImGui REQUIRED imgui)
# Static where that is possible, so that the other commands have nothing more to load.
foreach(name IN LISTS ImGui_LIBRARIES)
  find_library(ImGui_${name}_LIBRARY NAMES lib${name}.a ${name} HINTS ${ImGui_LIBRARY_DIRS} REQUIRED)
  list(APPEND imgui_libraries ${ImGui_${name}_LIBRARY})
endforeach()

foreach(weight Regular Medium)
  find_file(WEFT_FONT_${weight} Roboto-${weight}.ttf REQUIRED
    PATHS /usr/share/fonts PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF)
endforeach()
set_source_files_properties(theme.cpp PROPERTIES COMPILE_DEFINITIONS
  "REGULAR_FONT=\"${WEFT_FONT_Regular}\";MEDIUM_FONT=\"${WEFT_FONT_Medium}\"")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_viewer STATIC ${sources})
weft_embed_shaders(weft_viewer viewer ${CMAKE_CURRENT_SOURCE_DIR}/shaders)
target_include_directories(weft_viewer SYSTEM
  PUBLIC ${ImGui_INCLUDE_DIRS}
  PRIVATE $<TARGET_PROPERTY:glfw,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(weft_viewer PUBLIC weft_app ${imgui_libraries})
weft_warnings(weft_viewer)

target_link_libraries(weft_program PRIVATE weft_viewer)
