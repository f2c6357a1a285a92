forkpoint_test(core_tests LINK fmt::fmt nlohmann_json::nlohmann_json)
