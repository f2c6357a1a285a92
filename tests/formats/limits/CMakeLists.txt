if(NOT TARGET toolchain_tests)
    return()
endif()

forkpoint_test(toolchain_tests LINK recording_fixtures RUNS swarm coin-chase)
