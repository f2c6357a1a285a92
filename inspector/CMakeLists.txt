add_library(forkpoint_analysis STATIC)
forkpoint_sources(forkpoint_analysis model compare report run diagnosis)
target_link_libraries(forkpoint_analysis PUBLIC forkpoint_readers fmt::fmt PRIVATE forkpoint_process)

forkpoint_subfolders()
