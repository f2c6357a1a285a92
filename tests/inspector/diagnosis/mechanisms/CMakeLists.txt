if(NOT TARGET toolchain_tests OR NOT TARGET forkpoint_preload)
    return()
endif()

add_executable(preload-probe probe/probe.cpp)
forkpoint_unoptimised(preload-probe)
target_link_libraries(preload-probe PRIVATE Threads::Threads)

forkpoint_test(toolchain_tests LINK forkpoint_analysis RUNS toy-game forkpoint preload-probe)
