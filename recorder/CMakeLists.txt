add_library(forkpoint_recorder STATIC)
add_library(Forkpoint::recorder ALIAS forkpoint_recorder)
forkpoint_sources(forkpoint_recorder include/forkpoint platform pipeline replay session hooks)
target_include_directories(forkpoint_recorder PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(forkpoint_recorder
    PUBLIC forkpoint_core
    PRIVATE forkpoint_formats fmt::fmt Threads::Threads)

forkpoint_subfolders()
