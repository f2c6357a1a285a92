if(FORKPOINT_SANITIZE)
    return() # It is a workload for the benchmark.
endif()

add_executable(flock main.c world.c)
target_compile_options(flock PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:-g>)
target_link_libraries(flock PRIVATE Forkpoint::c)
