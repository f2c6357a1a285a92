forkpoint_test(game_tests LINK forkpoint_analysis RUNS fault-gallery)
