add_executable(kites)
forkpoint_sources(kites .)
target_link_libraries(kites PRIVATE sample_common)
if(NOT MSVC)
    # GCC's default, which the rest of Forkpoint turns off. It has no effect where there is no such instruction.
    target_compile_options(kites PRIVATE -g -ffp-contract=fast)
endif()
