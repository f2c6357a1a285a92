add_executable(plain-c)
forkpoint_sources(plain-c .)
target_link_libraries(plain-c PRIVATE Forkpoint::c)
if(FORKPOINT_SANITIZE)
    set_target_properties(plain-c PROPERTIES LINKER_LANGUAGE CXX) # A sanitized library needs the C++ runtime's checks.
endif()
