if(TARGET process_tests)
    forkpoint_test(process_tests LINK nlohmann_json::nlohmann_json RUNS forkpoint fault-gallery)
endif()
