if(TARGET convoy-other AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    forkpoint_test_program(scoreboard_tests toolchain 4) # A program of its own, so that it starts first.
    forkpoint_test(scoreboard_tests LINK nlohmann_json::nlohmann_json Threads::Threads RUNS forkpoint blame-gallery)
endif()
