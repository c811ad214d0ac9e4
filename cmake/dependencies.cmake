# Every library comes from the system. Nothing is vendored or downloaded.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(ORRERY_LIBS REQUIRED IMPORTED_TARGET glfw3 jansson zlib libenet libsodium)
if(ORRERY_LIBS_glfw3_VERSION VERSION_LESS 3.3)
    orrery_refuse("GLFW 3.3 or later, and found ${ORRERY_LIBS_glfw3_VERSION}.")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # libEGL itself is loaded at need, so that the program starts on a machine without it.
    find_path(ORRERY_EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
endif()
if(NOT WIN32)
    set(font_finder fontconfig)
endif()
# These are loaded at need, so that a scene with no text, sound or photograph does not wait for them.
pkg_check_modules(ORRERY_LOADED REQUIRED freetype2 harfbuzz fribidi ${font_finder} openal sndfile
    libjpeg libwebp libdeflate)
find_path(ORRERY_CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_path(ORRERY_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(ORRERY_MESHOPT_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(ORRERY_MESHOPT_LIBRARY meshoptimizer REQUIRED)
set(header ${ORRERY_MESHOPT_INCLUDE_DIR}/meshoptimizer.h)
orrery_read_version(meshopt_version ${header} MESHOPTIMIZER_VERSION)
if(meshopt_version LESS 160)
    orrery_refuse("meshoptimizer 0.16 or later, and ${header} is older.")
endif()

# The program links Lua statically, which makes scripts about 9% faster. Set both to use another 5.4.
find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua54 REQUIRED)
find_library(LUA_LIBRARY NAMES liblua5.4.a liblua54.a liblua.a lua5.4 lua54 lua REQUIRED)
file(STRINGS ${LUA_INCLUDE_DIR}/lua.h is_lua_5_4 REGEX "^#define[ \t]+LUA_VERSION_NUM[ \t]+504")
if(NOT is_lua_5_4)
    orrery_refuse("Lua 5.4, and ${LUA_INCLUDE_DIR}/lua.h is another version. \
Name 5.4's files with -DLUA_INCLUDE_DIR and -DLUA_LIBRARY.")
endif()
# Debian's archive cannot go into a shared library, so ours links the shared Lua beside it, if any.
string(REGEX REPLACE "\\.a$" ".so" shared_lua ${LUA_LIBRARY})
if(NOT EXISTS ${shared_lua})
    set(shared_lua ${LUA_LIBRARY})
endif()
set(is_shared_library "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>")
set(lua_library "$<IF:${is_shared_library},${shared_lua},${LUA_LIBRARY}>")

# The loader keeps its function pointers in a struct (--mx), so renderers share no globals.
find_program(ORRERY_GLAD glad REQUIRED)
execute_process(COMMAND ${ORRERY_GLAD} --help OUTPUT_VARIABLE glad_help ERROR_QUIET)
if(glad_help MATCHES "--generator") # Neither prints its version, and only glad 1 has this option.
    set(glad_1 ${ORRERY_GLAD})
    unset(ORRERY_GLAD CACHE) # So that the next run looks again.
    orrery_refuse("glad 2, and ${glad_1} is glad 1. Put glad 2 first on PATH: pipx install glad2")
endif()
set(glad_dir ${PROJECT_BINARY_DIR}/glad)
set(glad_extensions GL_EXT_texture_filter_anisotropic GL_ARB_clip_control GL_ARB_shader_stencil_export
    GL_ARB_shader_atomic_counters GL_ARB_shader_image_load_store)
list(JOIN glad_extensions "," glad_extensions)
add_custom_command(OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
    COMMAND ${ORRERY_GLAD} --reproducible --quiet --api gl:core=4.1 --extensions ${glad_extensions}
            --out-path ${glad_dir} c --mx
    COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(orrery_glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(orrery_glad SYSTEM PUBLIC ${glad_dir}/include)

add_library(orrery_dependencies INTERFACE)
target_include_directories(orrery_dependencies SYSTEM INTERFACE
    ${ORRERY_CGLM_INCLUDE_DIR} ${ORRERY_EGL_INCLUDE_DIR} ${ORRERY_STB_INCLUDE_DIR} ${LUA_INCLUDE_DIR}
    ${ORRERY_MESHOPT_INCLUDE_DIR} ${ORRERY_LOADED_INCLUDE_DIRS})
target_link_libraries(orrery_dependencies INTERFACE
    orrery_glad PkgConfig::ORRERY_LIBS ${lua_library} Threads::Threads m ${CMAKE_DL_LIBS}
    ${ORRERY_MESHOPT_LIBRARY})
