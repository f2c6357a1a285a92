# The inspector takes the same input options.
add_library(forkpoint_options STATIC options.cpp input_options.cpp project.cpp)
target_link_libraries(forkpoint_options PUBLIC forkpoint_workflows)

add_executable(forkpoint)
forkpoint_sources(forkpoint .)
get_target_property(sources forkpoint SOURCES)
list(FILTER sources EXCLUDE REGEX "([/_]options|/project)\\.cpp$")
set_target_properties(forkpoint PROPERTIES SOURCES "${sources}")
target_link_libraries(forkpoint PRIVATE forkpoint_options CLI11::CLI11)
if(NOT MSVC)
    # Parsing a command line takes microseconds either way; optimising CLI11 takes most of a minute.
    set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
