# orrery::orrery, which hosts link. It is a shared library, so that a host needs none of the engine's
# dependencies to build, sees none of its private names, and finds share/orrery beside it.
set(public_headers orrery.h core/base.h core/error.h core/log.h reflect/declare.h reflect/value.h)
set(include_dir ${PROJECT_BINARY_DIR}/include/orrery)

set(exports "")
foreach(header ${public_headers})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engine/${header})
    file(READ engine/${header} text)

    # Hosts get copies that include each other by relative paths, so that a core/error.h of the
    # host's own is never taken for ours.
    if(header MATCHES "/")
        string(REPLACE "#include \"" "#include \"../" text "${text}")
    endif()
    file(CONFIGURE OUTPUT ${include_dir}/${header} CONTENT "@text@" @ONLY)

    # The library exports what they declare: a declaration starts at the margin.
    string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_ *]*[ *]orr_[a-z0-9_]+" declarations "${text}")
    list(FILTER declarations EXCLUDE REGEX "static inline")
    list(TRANSFORM declarations REPLACE ".*[ *]" "")
    list(APPEND exports ${declarations})
endforeach()
set(export_map ${PROJECT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${export_map} CONTENT "{ global: @exports@; local: *; };\n" @ONLY)

add_library(orrery_shared SHARED $<TARGET_OBJECTS:orrery_objects>)
add_library(orrery::orrery ALIAS orrery_shared)
# Public structs grow, so each minor version is a new binary interface.
set_target_properties(orrery_shared PROPERTIES OUTPUT_NAME orrery EXPORT_NAME orrery
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${export_map})
target_include_directories(orrery_shared INTERFACE
    $<BUILD_INTERFACE:${include_dir}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/orrery>)
target_link_libraries(orrery_shared PRIVATE orrery_options orrery_dependencies)
# nodelete: the time limit's signal handler stays installed, so its code must outlast a dlclose.
target_link_options(orrery_shared PRIVATE
    "LINKER:--version-script=${export_map}" LINKER:-z,nodelete)
