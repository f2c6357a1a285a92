if(NOT TARGET toolchain_tests)
    return()
endif()

# Without Mono these tests are still built, and fail.
if(TARGET archers)
    set(sample ${PROJECT_SOURCE_DIR}/samples/csharp)
    forkpoint_csharp_program(csharp-cases ${sample}/Game.cs ${sample}/Peer.cs)
    set(programs archers csharp-cases)
endif()
forkpoint_test(toolchain_tests RUNS forkpoint ${programs})
target_compile_definitions(toolchain_tests PRIVATE FORKPOINT_CC="${CMAKE_C_COMPILER}")
