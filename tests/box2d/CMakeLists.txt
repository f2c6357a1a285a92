# A game on a real library. It is built as a user would ship it for testing, whatever this build's flags are.
if(NOT TARGET process_tests)
    return()
endif()

find_package(box2d 2.4 REQUIRED)
add_executable(crates)
forkpoint_sources(crates game)
set_target_properties(crates PROPERTIES UNITY_BUILD OFF)
target_compile_options(crates PRIVATE -O2 -g)
target_link_libraries(crates PRIVATE sample_common box2d::box2d)

forkpoint_test(process_tests LINK forkpoint_analysis RUNS crates)
