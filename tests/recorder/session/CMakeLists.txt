forkpoint_test(threaded_tests LINK recorder_toy forkpoint_readers Forkpoint::sqlite3)
