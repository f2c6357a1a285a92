forkpoint_test(recorder_tests LINK recorder_toy forkpoint_formats Forkpoint::sqlite3 LABEL threads)
