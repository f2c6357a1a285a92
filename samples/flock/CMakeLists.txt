add_library(flock_world STATIC world.c)
target_compile_options(flock_world PUBLIC $<$<AND:$<COMPILE_LANGUAGE:C>,$<NOT:$<C_COMPILER_ID:MSVC>>>:-g>)
target_link_libraries(flock_world PUBLIC Forkpoint::c)

if(NOT FORKPOINT_SANITIZE) # It is a workload for the benchmark.
    add_executable(flock main.c)
    target_link_libraries(flock PRIVATE flock_world Forkpoint::c)
endif()
