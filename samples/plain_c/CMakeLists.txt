add_executable(plain-c)
forkpoint_sources(plain-c .)
target_link_libraries(plain-c PRIVATE Forkpoint::c)
