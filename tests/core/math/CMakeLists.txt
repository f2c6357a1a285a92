forkpoint_test(core_tests)
