add_library(invariants STATIC invariants.c)
target_link_libraries(invariants PUBLIC orrery orrery_options orrery_dependencies)

add_executable(orrery-fuzz fuzz.c targets.c)
target_compile_definitions(orrery-fuzz PRIVATE FUZZ_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/scene")
target_link_libraries(orrery-fuzz PRIVATE invariants)
add_test(NAME fuzz COMMAND orrery-fuzz --seed 1 --rounds 16 --both-paths)
add_test(NAME fuzz_signed_zero COMMAND orrery-fuzz --seed 33 --both-paths)

add_executable(test_allocation_failure test_allocation_failure.c)
target_link_libraries(test_allocation_failure PRIVATE invariants PkgConfig::CMOCKA)
add_test(NAME test_allocation_failure COMMAND test_allocation_failure)

add_executable(replay-models models/replay.c models/readers.c)
target_link_libraries(replay-models PRIVATE orrery orrery_options orrery_dependencies)
add_executable(replay-documents models/replay.c documents/loader.c)
target_link_libraries(replay-documents PRIVATE invariants)

add_library(network_ends STATIC network/ends.c)
target_compile_definitions(network_ends PRIVATE
    FUZZ_SCENES="${CMAKE_CURRENT_SOURCE_DIR}/network/scenes")
target_link_libraries(network_ends PUBLIC invariants)
add_executable(record-network network/record.c)
target_link_libraries(record-network PRIVATE network_ends)
add_executable(replay-network models/replay.c network/peers.c)
target_link_libraries(replay-network PRIVATE network_ends)

# Like the unit tests, they are built one level below share/orrery.
set_target_properties(orrery-fuzz test_allocation_failure replay-models replay-documents
    record-network replay-network PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set_tests_properties(fuzz test_allocation_failure PROPERTIES TIMEOUT 300
    ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
