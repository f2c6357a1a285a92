forkpoint_test(golden_test LINK recording_fixtures RUNS forkpoint)
