# These tests fork, kill, replace operator new and forbid system calls, none of which a sanitizer allows.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT FORKPOINT_SANITIZE)
    forkpoint_test(recorder_process_tests LINK recorder_toy Forkpoint::c forkpoint_readers ${CMAKE_DL_LIBS} RUNS forkpoint
        LABEL toolchain)
    foreach(step 1 2)
        add_library(toy_plugin_${step} MODULE ../toy/plugin.c)
        target_compile_definitions(toy_plugin_${step} PRIVATE PLUGIN_STEP=${step})
        target_link_libraries(toy_plugin_${step} PRIVATE Forkpoint::c)
        target_compile_definitions(recorder_process_tests PRIVATE PLUGIN_${step}="$<TARGET_FILE:toy_plugin_${step}>")
        add_dependencies(recorder_process_tests toy_plugin_${step})
    endforeach()
endif()
