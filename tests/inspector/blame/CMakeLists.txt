if(NOT TARGET toolchain_tests OR NOT FORKPOINT_TRACER)
    return()
endif()

add_executable(rough-game rough/game.c)
target_compile_options(rough-game PRIVATE -g)
target_link_libraries(rough-game PRIVATE Forkpoint::c)
add_executable(without-ptrace rough/without_ptrace.c)
foreach(program IN ITEMS rough-game without-ptrace)
    target_compile_definitions(${program} PRIVATE _DEFAULT_SOURCE)
endforeach()

forkpoint_test(process_tests LINK nlohmann_json::nlohmann_json RUNS forkpoint rough-game without-ptrace)
