# A game on a real library. It is built as a user would ship it for testing, whatever this build's flags are.
if(NOT TARGET process_tests)
    return()
endif()

find_package(box2d 2.4 REQUIRED)

function(add_crates name fix)
    add_executable(${name})
    forkpoint_sources(${name} game)
    target_compile_definitions(${name} PRIVATE CRATES_FIX=${fix})
    target_compile_options(${name} PRIVATE -O2 -g)
    target_link_libraries(${name} PRIVATE sample_common box2d::box2d)
endfunction()
add_crates(crates 0)
add_crates(crates-half-fix 1)
add_crates(crates-fixed 2)
set_target_properties(crates PROPERTIES UNITY_BUILD OFF)
set_target_properties(crates-half-fix PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

forkpoint_test(process_tests LINK forkpoint_workflows RUNS forkpoint crates crates-half-fix crates-fixed)
