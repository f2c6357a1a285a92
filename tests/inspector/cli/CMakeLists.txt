add_executable(twice-game twice/main.cpp)
forkpoint_unoptimised(twice-game)
target_compile_options(twice-game PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-g>)
target_link_libraries(twice-game PRIVATE sample_common)

forkpoint_test(inspector_tests RUNS forkpoint coin-chase twice-game)
if(NOT FORKPOINT_TRACER)
    set_source_files_properties(blame_test.cpp TARGET_DIRECTORY inspector_tests PROPERTIES HEADER_FILE_ONLY ON)
endif()
if(FORKPOINT_SANITIZE)
    # A sanitizer's shadow memory does not fit under a cap, and its leak check does not run under a tracer.
    set_source_files_properties(memory_test.cpp blame_test.cpp TARGET_DIRECTORY inspector_tests PROPERTIES HEADER_FILE_ONLY ON)
endif()
