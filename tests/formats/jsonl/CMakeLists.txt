forkpoint_test(formats_tests LINK forkpoint_readers fmt::fmt)
set_source_files_properties(other_json_test.cpp TARGET_DIRECTORY formats_tests
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
