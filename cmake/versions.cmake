# Checks of the versions of libraries. Each that we cannot use gets one line.

# The number that `header` defines `macro` as, or nothing.
function(orrery_read_version result header macro)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(STRINGS ${header} line REGEX "^#define[ \t]+${macro}[ \t]" LIMIT_COUNT 1)
    string(REGEX MATCH "[0-9]+(\\.[0-9]+)*" version "${line}")
    set(${result} "${version}" PARENT_SCOPE)
endfunction()

function(orrery_refuse need)
    message(FATAL_ERROR " Orrery needs ${need}") # CMake does not wrap a line that is indented.
endfunction()
