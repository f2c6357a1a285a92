# As a user would build it: on the C library alone, and on Windows with no manifest.
add_executable(pocket pocket/pocket.c)
set_target_properties(pocket PROPERTIES LINK_LIBRARIES Forkpoint::c)
target_compile_definitions(pocket PRIVATE _POSIX_C_SOURCE=200809L)
if(FORKPOINT_SANITIZE)
    set_target_properties(pocket PROPERTIES LINKER_LANGUAGE CXX) # A sanitized library needs the C++ runtime's checks.
endif()

add_executable(pinned-hashes ../core/compilers/cases/pinned_hashes.cpp)
target_link_libraries(pinned-hashes PRIVATE forkpoint_core)

forkpoint_test(platform_tests LINK forkpoint_recorder forkpoint_readers RUNS forkpoint pocket pinned-hashes)
if(WIN32)
    # Windows looks for a DLL beside the program.
    add_custom_target(dll_for_tests COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:forkpoint_c>
        ${PROJECT_BINARY_DIR}/tests/bin/$<TARGET_FILE_NAME:forkpoint_c>)
    add_dependencies(dll_for_tests forkpoint_c)
    add_dependencies(forkpoint_test_support dll_for_tests)
endif()
