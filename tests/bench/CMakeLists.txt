if(FORKPOINT_SANITIZE OR NOT TARGET blame-gallery)
    return()
endif()

add_executable(forkpoint-bench EXCLUDE_FROM_ALL)
forkpoint_sources(forkpoint-bench .)
target_sources(forkpoint-bench PRIVATE ../samples/blame/bugs.cpp ../samples/blame/match.cpp)
target_link_libraries(forkpoint-bench PRIVATE
    coin_chase_game swarm_game flock_toy forkpoint_readers forkpoint_test_support Forkpoint::sqlite3 Forkpoint::zstd)
add_dependencies(forkpoint-bench forkpoint coin-chase swarm flock fault-gallery blame-gallery)
if(FORKPOINT_GUI)
    add_dependencies(forkpoint-bench inspector-timing)
endif()
