add_executable(inspector-timing)
forkpoint_sources(inspector-timing .)
target_link_libraries(inspector-timing PRIVATE forkpoint_gui)
