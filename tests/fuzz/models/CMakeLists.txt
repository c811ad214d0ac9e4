# The readers alone, built again with coverage. `./dev fuzz` sets this up with clang.
add_compile_definitions(_GNU_SOURCE)
file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/asset/*.c
    ${PROJECT_SOURCE_DIR}/engine/core/*.c ${PROJECT_SOURCE_DIR}/engine/text/*.c)
add_library(fuzzed_readers STATIC ${reader_sources} ${platform_sources})
target_include_directories(fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR}/engine)
target_compile_options(fuzzed_readers PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(fuzzed_readers PUBLIC orrery_options orrery_dependencies)

foreach(format obj gltf draco stl ply texture environment csv)
    add_executable(fuzz-${format} libfuzzer.c readers.c)
    target_compile_definitions(fuzz-${format} PRIVATE FUZZ_FORMAT="${format}")
    target_link_options(fuzz-${format} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${format} PRIVATE fuzzed_readers)
    add_dependencies(fuzz-${format} ${plugins})
    set_target_properties(fuzz-${format} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
