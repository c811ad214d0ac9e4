# The editor is a library of its own, which only the program links. So the engine's objects are the
# same with it and without it.
find_path(ORRERY_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_library(ORRERY_IMGUI_LIBRARY NAMES libimgui.a imgui)
set(imgui_version none)
if(EXISTS ${ORRERY_IMGUI_INCLUDE_DIR}/imgui.h AND ORRERY_IMGUI_LIBRARY)
    orrery_read_version(imgui_version ${ORRERY_IMGUI_INCLUDE_DIR}/imgui.h IMGUI_VERSION)
endif()
# The editor uses ImGui's internals, which change in each version: see engine/editor/widgets/ui_compat.h.
if(NOT (imgui_version VERSION_GREATER_EQUAL 1.86 AND imgui_version VERSION_LESS 1.93))
    set(reason "needs Dear ImGui 1.86 to 1.92, and the build found ${imgui_version}")
    message(NOTICE "Orrery is built without its editor, which ${reason}.")
    set_source_files_properties(engine/cli/editing.c PROPERTIES
        COMPILE_DEFINITIONS "ORR_WHY_NO_EDITOR=\"that ${reason}\"")
    set(ORRERY_EDITOR OFF)
    return()
endif()

# Debian's ImGui leaves its font code to stb. Linked statically, neither slows the program's start.
find_library(ORRERY_STB_LIBRARY NAMES libstb.a stb REQUIRED)

file(GLOB_RECURSE editor_sources CONFIGURE_DEPENDS engine/editor/*.c engine/editor/*.cpp)
add_library(orrery_editor STATIC ${editor_sources})
target_include_directories(orrery_editor SYSTEM PRIVATE ${ORRERY_IMGUI_INCLUDE_DIR})
target_link_libraries(orrery_editor
    PUBLIC orrery
    PRIVATE orrery_options orrery_dependencies ${ORRERY_IMGUI_LIBRARY} ${ORRERY_STB_LIBRARY})

target_link_libraries(orrery_program PRIVATE orrery_editor)
set_source_files_properties(engine/cli/editing.c PROPERTIES COMPILE_DEFINITIONS ORR_HAS_EDITOR)
