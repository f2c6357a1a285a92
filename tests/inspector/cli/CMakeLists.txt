forkpoint_test(cli_test RUNS forkpoint coin-chase)
if(FORKPOINT_SANITIZE)
    # A sanitizer's shadow memory does not fit under a cap.
    set_source_files_properties(memory_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
