add_compile_definitions(_GNU_SOURCE)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# One program for each file. They are built one level below share/orrery, and so find it.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
if(NOT ORRERY_EDITOR)
    list(FILTER unit_tests EXCLUDE REGEX "/test_editor_[^/]*$")
endif()
foreach(source ${unit_tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE orrery orrery_options orrery_dependencies PkgConfig::CMOCKA)
    if(name MATCHES "^test_editor_")
        target_link_libraries(${name} PRIVATE orrery_editor)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300
        ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()

target_sources(test_feature PRIVATE unit/tank/tank.c unit/fade/fade.c)
# stb_image_write, which makes that test's JPEG, shifts bits out of an int.
target_compile_options(test_image PRIVATE -fwrapv)
target_link_options(test_steady_frame PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup)

add_executable(bench-network bench/served/host.c)
target_link_libraries(bench-network PRIVATE orrery orrery_options orrery_dependencies)

# Bullet alone, in single precision, as most programs use it.
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
add_executable(bench-bullet bench/bullet/bare.cpp)
target_link_libraries(bench-bullet PRIVATE orrery_options PkgConfig::BULLET)

add_subdirectory(fuzz)
