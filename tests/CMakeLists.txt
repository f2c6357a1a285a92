find_package(GTest REQUIRED)
include(GoogleTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
if(FORKPOINT_SANITIZE)
    add_compile_definitions(FORKPOINT_SANITIZED)
endif()

add_library(forkpoint_test_support STATIC)
forkpoint_sources(forkpoint_test_support support)
target_link_libraries(forkpoint_test_support PUBLIC forkpoint_core forkpoint_process GTest::gtest)
target_compile_definitions(forkpoint_test_support PRIVATE
    FORKPOINT_BINARY_DIR="${PROJECT_BINARY_DIR}" FORKPOINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Everything that runs under ThreadSanitizer.
add_custom_target(threaded_tests)

# forkpoint_test(NAME [LINK target...] [RUNS program...] [LABEL label])
# Builds the current folder's sources as one GoogleTest program. The label "threads" adds it to the TSan run.
function(forkpoint_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" LABEL "LINK;RUNS")
    add_executable(${name})
    forkpoint_sources(${name} .)
    target_link_libraries(${name} PRIVATE forkpoint_test_support GTest::gtest_main GTest::gmock ${arg_LINK})
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -O0) # Optimising assertions would double the build time.
    endif()
    if(arg_RUNS)
        add_dependencies(${name} ${arg_RUNS})
    endif()
    if(arg_LABEL STREQUAL "threads")
        add_dependencies(threaded_tests ${name})
    elseif(NOT arg_LABEL)
        set(arg_LABEL unit)
    endif()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES LABELS ${arg_LABEL} TIMEOUT 1200)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
