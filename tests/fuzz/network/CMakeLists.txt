# The whole engine, with coverage of the network and of what uses the values that it brings.
add_compile_definitions(_GNU_SOURCE)
set(engine ${PROJECT_SOURCE_DIR}/engine)
file(GLOB_RECURSE network_sources CONFIGURE_DEPENDS ${engine}/net/*.c ${engine}/features/*.c
    ${engine}/scene/skinning/*.c)
list(FILTER network_sources EXCLUDE REGEX "/wire\\.c$") # Its loops over bits tell nothing.
foreach(name asset/files/pack runtime/network/joining runtime/simulation/net_events
        script/bind/read_plain scene/query/raycast scene/query/bounds scene/view/view
        asset/model/sample)
    list(APPEND network_sources ${engine}/${name}.c)
endforeach()
set_source_files_properties(${network_sources} TARGET_DIRECTORY orrery PROPERTIES
    COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

add_library(network_ends STATIC ends.c ../invariants.c)
target_compile_definitions(network_ends PRIVATE FUZZ_SCENES="${CMAKE_CURRENT_SOURCE_DIR}/scenes")
target_link_libraries(network_ends PUBLIC orrery orrery_options orrery_dependencies)

foreach(end server client)
    add_executable(fuzz-${end} libfuzzer.c peers.c)
    target_compile_definitions(fuzz-${end} PRIVATE FUZZ_FORMAT="${end}")
    target_link_options(fuzz-${end} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzz-${end} record-network)
endforeach()
add_executable(record-network record.c)
add_executable(replay-network ../models/replay.c peers.c)
foreach(program fuzz-server fuzz-client record-network replay-network)
    target_link_libraries(${program} PRIVATE network_ends)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
