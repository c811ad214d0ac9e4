# The whole engine, with coverage of what reads, makes and reloads documents.
add_compile_definitions(_GNU_SOURCE)
set(engine ${PROJECT_SOURCE_DIR}/engine)
file(GLOB loader_sources CONFIGURE_DEPENDS ${engine}/scene/document/*.c ${engine}/script/reload/*.c)
foreach(name asset/text/json script/stage/spawn script/stage/overrides script/origins
        script/stage/records script/stage/levels script/stage/properties)
    list(APPEND loader_sources ${engine}/${name}.c)
endforeach()
set_source_files_properties(${loader_sources} TARGET_DIRECTORY orrery PROPERTIES
    COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

add_executable(fuzz-scene ../models/libfuzzer.c ../invariants.c loader.c)
target_compile_definitions(fuzz-scene PRIVATE FUZZ_FORMAT="scene")
target_link_options(fuzz-scene PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz-scene PRIVATE orrery orrery_options orrery_dependencies)
set_target_properties(fuzz-scene PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
