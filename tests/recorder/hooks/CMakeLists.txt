add_executable(town town/town.c)
target_link_libraries(town PRIVATE Forkpoint::c)
if(FORKPOINT_SANITIZE)
    set_target_properties(town PROPERTIES LINKER_LANGUAGE CXX) # A sanitized library needs the C++ runtime's checks.
endif()

forkpoint_test(game_tests LINK recorder_toy recording_fixtures Forkpoint::c forkpoint_analysis
    RUNS forkpoint plain-c toy-replay town)
target_compile_definitions(game_tests PRIVATE C_LIBRARY="$<TARGET_FILE:forkpoint_c>" NM="${CMAKE_NM}")
