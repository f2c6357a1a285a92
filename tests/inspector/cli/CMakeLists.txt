forkpoint_test(inspector_tests RUNS forkpoint coin-chase)
if(FORKPOINT_SANITIZE)
    # A sanitizer's shadow memory does not fit under a cap.
    set_source_files_properties(memory_test.cpp TARGET_DIRECTORY inspector_tests PROPERTIES HEADER_FILE_ONLY ON)
endif()
