add_library(forkpoint_recorder STATIC)
add_library(Forkpoint::recorder ALIAS forkpoint_recorder)
forkpoint_sources(forkpoint_recorder . pipeline hooks replay include/forkpoint)
target_include_directories(forkpoint_recorder PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(forkpoint_recorder
    PUBLIC forkpoint_core
    PRIVATE forkpoint_formats fmt::fmt Threads::Threads)

forkpoint_subfolders()
