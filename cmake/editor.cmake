# The editor is a library of its own, which only the program links. So the engine's objects are the
# same with it and without it, and a build without it compiles no C++.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
find_path(ORRERY_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(ORRERY_IMGUI_LIBRARY NAMES libimgui.a imgui REQUIRED)
# Debian's ImGui leaves its font code to stb. Linked statically, neither slows the program's start.
find_library(ORRERY_STB_LIBRARY NAMES libstb.a stb REQUIRED)

file(GLOB editor_sources CONFIGURE_DEPENDS engine/editor/*.c engine/editor/*.cpp)
add_library(orrery_editor STATIC ${editor_sources})
target_include_directories(orrery_editor SYSTEM PRIVATE ${ORRERY_IMGUI_INCLUDE_DIR})
target_link_libraries(orrery_editor
    PUBLIC orrery
    PRIVATE orrery_options orrery_dependencies ${ORRERY_IMGUI_LIBRARY} ${ORRERY_STB_LIBRARY})

target_link_libraries(orrery_program PRIVATE orrery_editor)
set_source_files_properties(engine/cli/editing.c PROPERTIES COMPILE_DEFINITIONS ORR_HAS_EDITOR)
