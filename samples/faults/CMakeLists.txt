add_library(fault_gallery OBJECT game.cpp main.cpp match.cpp other_build.cpp settings.cpp)
target_link_libraries(fault_gallery PUBLIC sample_common)

add_executable(fault-gallery furnace.cpp)
target_link_libraries(fault-gallery PRIVATE fault_gallery)

# The second build differs in the flags for furnace.cpp, which holds all of the game's floating point and no inline
# function that the linker could share. The rest runs on any CPU, so the program can say when it lacks the instruction.
if(NOT WIN32 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|aarch64|arm64)$")
    add_executable(fault-gallery-fma furnace.cpp)
    target_link_libraries(fault-gallery-fma PRIVATE fault_gallery)
    target_compile_definitions(fault-gallery-fma PRIVATE FAULTS_FUSED_BUILD)
    target_compile_options(fault-gallery-fma PRIVATE -O2 -ffp-contract=fast)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
        target_compile_options(fault-gallery-fma PRIVATE -mfma)
    endif()
    add_dependencies(fault-gallery fault-gallery-fma)
endif()
