# harvest-other and convoy-other: built at -O2 by Clang if this build's compiler is GCC, and by GCC if it is Clang.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    find_program(FORKPOINT_OTHER_CC NAMES clang-16 clang)
    find_program(FORKPOINT_OTHER_CXX NAMES clang++-16 clang++)
else()
    find_program(FORKPOINT_OTHER_CC NAMES gcc)
    find_program(FORKPOINT_OTHER_CXX NAMES g++)
endif()
if(NOT FORKPOINT_OTHER_CC OR NOT FORKPOINT_OTHER_CXX)
    return()
endif()

set(flags -O2 -ffp-contract=off -pthread -I${PROJECT_SOURCE_DIR})

# harvest-other-g1 has bare line tables.
file(GLOB headers CONFIGURE_DEPENDS common/*.h harvest/*.h ${PROJECT_SOURCE_DIR}/recorder/include/forkpoint/*.h)
set(programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/harvest-other ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/harvest-other-g1)
set(debug_levels -g -g1)
foreach(program debug_level IN ZIP_LISTS programs debug_levels)
    add_custom_command(OUTPUT ${program}
        COMMAND ${FORKPOINT_OTHER_CC} -std=c99 -D_POSIX_C_SOURCE=200809L ${flags} ${debug_level}
            -I${PROJECT_SOURCE_DIR}/recorder/include ${harvest_sources} $<TARGET_OBJECTS:blame_common>
            $<TARGET_LINKER_FILE:forkpoint_c> -lm -Wl,-rpath,$<TARGET_FILE_DIR:forkpoint_c> -Wl,--build-id -o ${program}
        DEPENDS ${harvest_sources} ${headers} blame_common $<TARGET_OBJECTS:blame_common> forkpoint_c
        COMMAND_EXPAND_LISTS VERBATIM)
endforeach()

set(library ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libconvoy-rules-other.so)
set(unity ${CMAKE_CURRENT_BINARY_DIR}/rules-other.cpp)
list(JOIN rules_sources "\"\n#include \"" includes)
file(CONFIGURE OUTPUT ${unity} CONTENT "#include \"${includes}\"\n")
add_custom_command(OUTPUT ${library}
    COMMAND ${FORKPOINT_OTHER_CXX} -std=c++20 ${flags} -g -I${PROJECT_SOURCE_DIR}/core/include -fPIC -shared ${unity}
        ${own_functions} -Wl,-soname,libconvoy-rules-other.so -Wl,--build-id -MD -MF ${unity}.d -o ${library}
    DEPENDS ${unity}
    DEPFILE ${unity}.d
    VERBATIM)

add_custom_target(other_compiler_builds ALL DEPENDS ${programs} ${library})
add_convoy(convoy-other ${library})
add_dependencies(convoy-other other_compiler_builds)
add_dependencies(blame-gallery convoy-other)
