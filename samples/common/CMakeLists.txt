add_library(sample_common STATIC)
forkpoint_sources(sample_common .)
target_link_libraries(sample_common PUBLIC Forkpoint::recorder fmt::fmt)
