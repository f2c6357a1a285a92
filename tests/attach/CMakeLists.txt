if(NOT TARGET toolchain_tests)
    return()
endif()

forkpoint_test(toolchain_tests RUNS forkpoint forkpoint_c forkpoint_recorder)
