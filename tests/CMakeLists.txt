find_package(GTest REQUIRED)
include(GoogleTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
if(FORKPOINT_SANITIZE)
    add_compile_definitions(FORKPOINT_SANITIZED)
endif()

if(CMAKE_CROSSCOMPILING AND NOT WIN32)
    add_compile_definitions(FORKPOINT_EMULATED)
endif()

if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
    # Without these, ccache passes over whatever uses a precompiled header.
    list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros)
    add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>
        "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# Optimising assertions would double the build time. Programs and libraries can share a precompiled header only if all
# are position independent in the same way.
function(forkpoint_unoptimised target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -O0 -fPIC)
    endif()
endfunction()

add_library(forkpoint_test_support STATIC)
forkpoint_sources(forkpoint_test_support support)
forkpoint_unoptimised(forkpoint_test_support)
target_link_libraries(forkpoint_test_support PUBLIC forkpoint_formats forkpoint_process fmt::fmt GTest::gtest)
target_link_options(forkpoint_test_support INTERFACE $<$<BOOL:${MINGW}>:LINKER:--wrap=mbrtowc,-u,__wrap_mbrtowc>)
# Public, since the users of a precompiled header need all of its definitions.
target_compile_definitions(forkpoint_test_support PUBLIC
    FORKPOINT_BINARY_DIR="${PROJECT_BINARY_DIR}" FORKPOINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(forkpoint_test_support PRIVATE
    <chrono> <deque> <filesystem> <fstream> <random> <thread> <fmt/format.h> <gmock/gmock.h> <nlohmann/json.hpp>)

# A GoogleTest program. It is one unity file, so that the libraries' templates are compiled and linted once for many
# folders. `ctest -L` selects by the label, and starts the costlier tests first.
function(forkpoint_test_program name label cost)
    add_executable(${name})
    forkpoint_unoptimised(${name})
    target_link_libraries(${name} PRIVATE forkpoint_test_support GTest::gtest_main GTest::gmock)
    target_precompile_headers(${name} REUSE_FROM forkpoint_test_support)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES LABELS ${label} COST ${cost} TIMEOUT 1200)
endfunction()

forkpoint_test_program(core_tests unit 2)
forkpoint_test_program(formats_tests unit 1)
forkpoint_test_program(game_tests unit 2)
forkpoint_test_program(inspector_tests unit 1)
forkpoint_test_program(platform_tests platform 1) # These are what CI builds for the other platforms.
forkpoint_test_program(threaded_tests threads 1) # These run under ThreadSanitizer too.
if(FORKPOINT_GUI)
    forkpoint_test_program(gui_tests gui 1)
endif()
if(NOT FORKPOINT_SANITIZE AND NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    forkpoint_test_program(toolchain_tests toolchain 3) # These run compilers and debuggers, or cap memory.
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        forkpoint_test_program(process_tests toolchain 1)
    endif()
endif()

# forkpoint_test(PROGRAM [LINK target...] [RUNS program...])
# Adds the current folder's sources to one of the programs above.
function(forkpoint_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;RUNS")
    forkpoint_sources(${name} ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    if(arg_RUNS)
        add_dependencies(${name} ${arg_RUNS})
    endif()
    set_property(GLOBAL APPEND PROPERTY programs_that_tests_run ${arg_RUNS})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

# Unlike Wine, qemu does not follow a program into those that it starts. So the tests start scripts in their place.
if(CMAKE_CROSSCOMPILING AND NOT WIN32)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
    get_property(programs GLOBAL PROPERTY programs_that_tests_run)
    list(REMOVE_DUPLICATES programs)
    foreach(program IN LISTS programs)
        file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated/${program}
            CONTENT "#!/bin/sh\nexec ${emulator} -0 \"$0\" '$<TARGET_FILE:${program}>' \"$@\"\n"
            FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    endforeach()
endif()
