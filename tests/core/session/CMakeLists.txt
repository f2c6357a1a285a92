forkpoint_test(core_tests LINK Forkpoint::recorder forkpoint_analysis)
