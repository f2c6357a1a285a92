find_package(SQLite3 REQUIRED)
forkpoint_test(recorder_tests LINK recorder_toy forkpoint_formats SQLite::SQLite3 LABEL threads)
