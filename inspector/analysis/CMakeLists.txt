add_library(forkpoint_analysis STATIC)
forkpoint_sources(forkpoint_analysis . diagnosis report)
target_link_libraries(forkpoint_analysis PUBLIC forkpoint_formats fmt::fmt PRIVATE forkpoint_process)
