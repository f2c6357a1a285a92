forkpoint_test(recorder_tests LINK recorder_toy forkpoint_readers Forkpoint::sqlite3 LABEL threads)
