# What `cmake --install` copies. docs/installing.md lists it.
include(CMakePackageConfigHelpers)
# --- What a host needs to run ---

install(TARGETS orrery_shared EXPORT orrery LIBRARY NAMELINK_SKIP)

# A project that has this one inside it builds and installs no more than that, unless it asks.
if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(orrery orrery_program PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()

# --- What a host needs to build ---

install(TARGETS orrery_shared LIBRARY NAMELINK_ONLY)
foreach(header ${public_headers})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${include_dir}/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/orrery/${folder})
endforeach()

set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)
install(EXPORT orrery NAMESPACE orrery:: FILE orreryConfig.cmake DESTINATION ${cmake_dir})
write_basic_package_version_file(${generated}/orreryConfigVersion.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/orreryConfigVersion.cmake DESTINATION ${cmake_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/orrery.pc.in ${generated}/orrery.pc @ONLY)
install(FILES ${generated}/orrery.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# --- The program, and its manuals ---

install(TARGETS orrery_program)
install(FILES README.md DESTINATION ${doc_dir})
install(DIRECTORY docs DESTINATION ${doc_dir})

# The man page and the completions are written from the tables that the program parses with.
find_program(ORRERY_PYTHON python3 REQUIRED)
add_executable(orrery_describe packaging/describe.c engine/cli/key.c)
target_link_libraries(orrery_describe PRIVATE orrery orrery_options)
set(command_line_files orrery.1 orrery.bash orrery.zsh orrery.fish)
list(TRANSFORM command_line_files PREPEND packaging/ OUTPUT_VARIABLE templates)
list(TRANSFORM command_line_files PREPEND ${generated}/)
add_custom_command(OUTPUT ${command_line_files}
    COMMAND orrery_describe > ${generated}/command-line.tsv
    COMMAND ${ORRERY_PYTHON} ${PROJECT_SOURCE_DIR}/packaging/generate.py
            ${generated}/command-line.tsv ${generated}
    DEPENDS orrery_describe packaging/generate.py docs/program.md ${templates}
    COMMENT "Writing the man page and the completions" VERBATIM)
install(FILES ${generated}/orrery.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/orrery.bash RENAME orrery
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
install(FILES ${generated}/orrery.zsh RENAME _orrery
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/zsh/site-functions)
install(FILES ${generated}/orrery.fish
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/fish/vendor_completions.d)

add_custom_target(orrery_installable ALL DEPENDS ${command_line_files})
add_dependencies(orrery_installable orrery_program orrery_shared)
