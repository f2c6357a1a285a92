forkpoint_test(analysis_test LINK forkpoint_analysis recording_fixtures nlohmann_json::nlohmann_json RUNS forkpoint coin-chase)
