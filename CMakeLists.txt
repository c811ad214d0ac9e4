cmake_minimum_required(VERSION 3.22)
project(orrery VERSION 0.1.0 DESCRIPTION "A 3D engine for scenes written in Lua" LANGUAGES C CXX)

option(ORRERY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_EDITOR "Build the editor, which needs Dear ImGui" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_WERROR "Treat warnings as errors" OFF)
option(ORRERY_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(ORRERY_LIBFUZZER "Build the fuzzers of files and packets, with clang and ORRERY_SANITIZE" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/versions.cmake)
include(cmake/dependencies.cmake)
include(cmake/data.cmake)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS engine/cli/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/engine/(cli|editor|render/shader/vet_shader)/([a-z_]+/)?[^/]*$")

if(WIN32)
    set(other_systems "linux|macos|posix|fontconfig")
elseif(APPLE)
    set(other_systems "linux|windows")
else()
    set(other_systems "macos|windows")
endif()
list(FILTER engine_sources EXCLUDE REGEX "/engine/platform/(${other_systems})/")

# Only platform/ sees more of the C library than the standard has.
set(platform_sources ${engine_sources})
list(FILTER platform_sources INCLUDE REGEX "/engine/platform/")
set_source_files_properties(${platform_sources} PROPERTIES COMPILE_OPTIONS -D_GNU_SOURCE)

# Each folder of engine/features registers itself through this list.
file(GLOB features CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/engine/features engine/features/*)
list(FILTER features EXCLUDE REGEX "[.]")
list(JOIN features ") X(" features)
file(CONFIGURE OUTPUT feature_list/feature_list.h
    CONTENT "#define ORR_FEATURE_FOLDERS(X) X(${features})\n")

# The engine is compiled once, for this archive and for the shared library that hosts link. With no
# interposition, its calls are inlined and bound as a program's are.
add_library(orrery_objects OBJECT ${engine_sources})
set_target_properties(orrery_objects orrery_glad PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(orrery_objects PRIVATE -fno-semantic-interposition)
target_include_directories(orrery_objects PRIVATE engine ${PROJECT_BINARY_DIR}/feature_list)
target_link_libraries(orrery_objects PRIVATE orrery_options orrery_dependencies)

# The program and the tests link this, and see every header.
add_library(orrery STATIC $<TARGET_OBJECTS:orrery_objects>)
target_include_directories(orrery PUBLIC engine)
target_link_libraries(orrery PRIVATE orrery_options orrery_dependencies)

add_executable(orrery_program ${cli_sources})
set_target_properties(orrery_program PROPERTIES OUTPUT_NAME orrery)
target_link_libraries(orrery_program PRIVATE orrery orrery_options)
if(ORRERY_EDITOR)
    include(cmake/editor.cmake)
endif()

include(cmake/plugins.cmake)
add_dependencies(orrery_program ${plugins})
include(cmake/install_data.cmake)
if(WIN32)
    include(cmake/windows.cmake)
    return()
endif()
# An exported game has the libraries that it is linked with there.
set_target_properties(orrery_program PROPERTIES INSTALL_RPATH $ORIGIN/lib/orrery/linked
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
include(cmake/library.cmake)
include(cmake/install.cmake)

if(ORRERY_TESTS)
    add_executable(orrery-host demos/host/host.c)
    target_link_libraries(orrery-host PRIVATE orrery::orrery orrery_options m)
    enable_testing()
    add_subdirectory(tests)
endif()
if(ORRERY_LIBFUZZER)
    add_subdirectory(tests/fuzz/models)
    add_subdirectory(tests/fuzz/documents)
    add_subdirectory(tests/fuzz/network)
endif()
