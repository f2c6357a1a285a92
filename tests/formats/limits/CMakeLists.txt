forkpoint_test(recording_limits_test LINK recording_fixtures RUNS swarm coin-chase LABEL toolchain)
