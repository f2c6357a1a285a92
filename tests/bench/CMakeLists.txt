if(FORKPOINT_SANITIZE)
    return()
endif()

add_executable(forkpoint-bench EXCLUDE_FROM_ALL)
forkpoint_sources(forkpoint-bench .)
target_link_libraries(forkpoint-bench PRIVATE
    coin_chase_game swarm_game forkpoint_readers forkpoint_test_support Forkpoint::sqlite3)
add_dependencies(forkpoint-bench forkpoint coin-chase swarm)
if(FORKPOINT_GUI)
    add_dependencies(forkpoint-bench inspector-timing)
endif()
