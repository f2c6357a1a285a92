add_executable(toy-game toy_game/main.cpp)
target_link_libraries(toy-game PRIVATE sample_common)

forkpoint_test(diagnosis_test LINK forkpoint_analysis RUNS toy-game forkpoint fault-gallery coin-chase swarm maze plain-c)
add_subdirectory(debugger)
