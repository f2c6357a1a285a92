forkpoint_test(game_tests LINK recorder_toy recording_fixtures Forkpoint::c forkpoint_analysis RUNS forkpoint plain-c toy-replay)
target_compile_definitions(game_tests PRIVATE C_LIBRARY="$<TARGET_FILE:forkpoint_c>" NM="${CMAKE_NM}")
