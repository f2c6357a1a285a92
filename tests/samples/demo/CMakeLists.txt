if(TARGET harvest AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    forkpoint_test(process_tests RUNS forkpoint harvest)
endif()
