# These tests fork, kill, replace operator new and forbid system calls, none of which a sanitizer allows.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT FORKPOINT_SANITIZE)
    forkpoint_test(recorder_process_tests LINK recorder_toy Forkpoint::c forkpoint_formats LABEL toolchain)
endif()
