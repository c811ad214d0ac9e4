# A library that only C++ can call is wrapped in a plugin, which is loaded when a scene first needs
# it. A folder of the engine makes one with a plugin.cmake that calls one of these functions.
set(plugins "")

# `package` is the prefix of the variables that pkg_check_modules has set.
macro(orrery_set_up_plugin name package)
    set_target_properties(orrery_${name} PROPERTIES OUTPUT_NAME ${name} PREFIX ""
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/orrery
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/orrery VISIBILITY_INLINES_HIDDEN ON)
    target_include_directories(orrery_${name} PRIVATE ${PROJECT_SOURCE_DIR}/engine)
    target_include_directories(orrery_${name} SYSTEM PRIVATE ${${package}_INCLUDE_DIRS})
    target_compile_options(orrery_${name} PRIVATE ${${package}_CFLAGS_OTHER})
    target_link_libraries(orrery_${name} PRIVATE ${${package}_LINK_LIBRARIES})
    add_dependencies(orrery_objects orrery_${name})
    set(plugins ${plugins} orrery_${name} PARENT_SCOPE)
endmacro()

# The sources follow.
function(orrery_add_plugin name package)
    add_library(orrery_${name} MODULE ${ARGN})
    target_link_libraries(orrery_${name} PRIVATE orrery_options)
    orrery_set_up_plugin(${name} ${package})
endfunction()

# A program for asset/convert/convert.h. It has no sanitizers, which would not fit its limits.
function(orrery_add_converter name package)
    add_executable(orrery_${name} ${ARGN})
    target_link_libraries(orrery_${name} PRIVATE orrery_warnings)
    orrery_set_up_plugin(${name} ${package})
endfunction()

file(GLOB_RECURSE plugin_files CONFIGURE_DEPENDS engine/*/plugin.cmake)
foreach(file ${plugin_files})
    include(${file})
endforeach()

# Unlike those, it is made of the engine's own code.
add_executable(orrery_vet-shader engine/render/shader/vet_shader/main.c)
set_target_properties(orrery_vet-shader PROPERTIES OUTPUT_NAME vet-shader
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/orrery)
target_link_libraries(orrery_vet-shader PRIVATE orrery orrery_options)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(orrery_vet-shader PRIVATE LINKER:--as-needed)
endif()
list(APPEND plugins orrery_vet-shader)
