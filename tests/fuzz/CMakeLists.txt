option(FORKPOINT_FUZZ "Build the libFuzzer programs (needs Clang, and fuzzer-no-link in FORKPOINT_SANITIZE)" OFF)

add_library(fuzz_targets STATIC)
forkpoint_sources(fuzz_targets targets)
target_link_libraries(fuzz_targets PUBLIC recording_fixtures forkpoint_net forkpoint_options forkpoint_test_support)
if(FORKPOINT_WEBRTC)
    target_link_libraries(fuzz_targets PUBLIC forkpoint_webrtc)
    target_compile_definitions(fuzz_targets PUBLIC FORKPOINT_HAS_WEBRTC)
endif()

forkpoint_test(formats_tests LINK fuzz_targets)

if(FORKPOINT_FUZZ)
    foreach(parser blocks pages queue schema state unmapped paths rows lines text project job layout triage archive
            image network webrtc)
        add_executable(fuzz-${parser} libfuzzer/main.cpp)
        target_compile_definitions(fuzz-${parser} PRIVATE FORKPOINT_FUZZ_TARGET=${parser}_target)
        target_link_libraries(fuzz-${parser} PRIVATE fuzz_targets)
        target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
        list(APPEND fuzzers fuzz-${parser})
    endforeach()
    add_custom_target(fuzzers DEPENDS ${fuzzers})
endif()
