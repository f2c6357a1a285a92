forkpoint_test(game_tests LINK maze_game nlohmann_json::nlohmann_json RUNS maze forkpoint)

if(FORKPOINT_GUI)
    add_subdirectory(window)
endif()
