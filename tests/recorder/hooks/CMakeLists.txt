forkpoint_test(hook_tests LINK recorder_toy recording_fixtures Forkpoint::c forkpoint_analysis RUNS forkpoint plain-c toy-replay)
target_compile_definitions(hook_tests PRIVATE C_LIBRARY="$<TARGET_FILE:forkpoint_c>" NM="${CMAKE_NM}")
