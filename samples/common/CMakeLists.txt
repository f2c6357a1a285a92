add_library(sample_common STATIC)
forkpoint_sources(sample_common .)
target_link_libraries(sample_common PUBLIC Forkpoint::recorder fmt::fmt PRIVATE CLI11::CLI11)
if(NOT MSVC)
    # Parsing a command line takes microseconds either way; optimising CLI11 takes most of a minute.
    target_compile_options(sample_common PRIVATE -O0)
endif()
