forkpoint_test(game_tests LINK forkpoint_analysis RUNS fault-gallery)
if(TARGET fault-gallery-fma)
    forkpoint_test(game_tests RUNS fault-gallery-fma)
endif()
