add_executable(forkpoint)
forkpoint_sources(forkpoint .)
target_link_libraries(forkpoint PRIVATE forkpoint_analysis CLI11::CLI11 fmt::fmt)
if(NOT MSVC)
    # Parsing a command line takes microseconds either way; optimising CLI11 takes most of a minute.
    set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
