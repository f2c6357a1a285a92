# These tests fork, kill, replace operator new and forbid system calls, none of which a sanitizer allows.
if(TARGET process_tests)
    forkpoint_test(process_tests LINK recorder_toy flock_toy Forkpoint::c recording_fixtures ${CMAKE_DL_LIBS}
        RUNS forkpoint flock)
    foreach(step 1 2)
        add_library(toy_plugin_${step} MODULE ../toy/plugin.c)
        target_compile_definitions(toy_plugin_${step} PRIVATE PLUGIN_STEP=${step})
        target_link_libraries(toy_plugin_${step} PRIVATE Forkpoint::c)
        target_compile_definitions(process_tests PRIVATE PLUGIN_${step}="$<TARGET_FILE:toy_plugin_${step}>")
        add_dependencies(process_tests toy_plugin_${step})
    endforeach()
endif()
