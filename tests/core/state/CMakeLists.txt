forkpoint_test(state_diff_test LINK fmt::fmt nlohmann_json::nlohmann_json)
