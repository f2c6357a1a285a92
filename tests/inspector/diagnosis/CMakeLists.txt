add_executable(toy-game toy_game/main.cpp toy_game/on_hooks.cpp toy_game/on_mesh.cpp toy_game/shaky.cpp)
forkpoint_unoptimised(toy-game)
target_link_libraries(toy-game PRIVATE sample_common Forkpoint::net)

forkpoint_test(inspector_tests LINK forkpoint_analysis RUNS toy-game forkpoint fault-gallery coin-chase swarm maze plain-c)
add_subdirectory(debugger)
add_subdirectory(mechanisms)
