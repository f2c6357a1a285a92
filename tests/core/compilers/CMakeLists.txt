if(NOT TARGET toolchain_tests)
    return()
endif()

find_program(FORKPOINT_GCC NAMES g++ REQUIRED)
find_program(FORKPOINT_CLANG NAMES clang++-16 clang++ REQUIRED)

forkpoint_test(toolchain_tests LINK nlohmann_json::nlohmann_json RUNS forkpoint forkpoint_c)
target_compile_definitions(toolchain_tests PRIVATE
    GCC_PROGRAM="${FORKPOINT_GCC}" CLANG_PROGRAM="${FORKPOINT_CLANG}" CORE_LIBRARY="$<TARGET_FILE:forkpoint_core>"
    C_LIBRARY="$<TARGET_FILE:forkpoint_c>")

# The tests compile this in several ways. Building it here as well puts it under the warnings and the lint.
add_library(compiler_cases OBJECT cases/mistakes.cpp)
target_link_libraries(compiler_cases PRIVATE forkpoint_core)
