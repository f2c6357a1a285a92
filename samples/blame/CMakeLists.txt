# These games read unset and freed memory and have races, on purpose, so the sanitizers never see them.
if(FORKPOINT_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

add_library(blame_common OBJECT common/machine.c common/match.c common/netcode.c)
target_compile_options(blame_common PRIVATE -O2 -g)
add_library(other-cores MODULE common/other_cores.c)

file(GLOB harvest_sources CONFIGURE_DEPENDS harvest/*.c)
file(GLOB rules_sources CONFIGURE_DEPENDS convoy/rules/*.cpp)

# add_harvest(NAME FLAG...)
function(add_harvest name)
    add_executable(${name} ${harvest_sources})
    target_compile_options(${name} PRIVATE -g ${ARGN})
    target_compile_definitions(${name} PRIVATE _POSIX_C_SOURCE=200809L)
    target_link_libraries(${name} PRIVATE blame_common Forkpoint::c Threads::Threads m)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endfunction()
add_harvest(harvest -O2)
add_harvest(harvest-O0 -O0)

# The builds of convoy differ in the library that holds the rules. They share the rest, which is slow to compile.
add_library(convoy_shell OBJECT)
forkpoint_sources(convoy_shell convoy)
target_compile_options(convoy_shell PRIVATE -O0 -g)
target_compile_definitions(convoy_shell PRIVATE FORKPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(convoy_shell PUBLIC Forkpoint::recorder Threads::Threads)

function(add_convoy name rules)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE convoy_shell blame_common ${rules})
endfunction()

# The library keeps to its own copies of inline functions, which the program has too.
set(own_functions -Wl,-Bsymbolic-functions)
foreach(level IN ITEMS O0 O2)
    add_library(convoy-rules-${level} SHARED ${rules_sources})
    target_compile_options(convoy-rules-${level} PRIVATE -${level} -g)
    target_include_directories(convoy-rules-${level} PRIVATE ${PROJECT_SOURCE_DIR}/core/include)
    target_link_options(convoy-rules-${level} PRIVATE ${own_functions})
endforeach()
add_convoy(convoy convoy-rules-O2)
add_convoy(convoy-O0 convoy-rules-O0)

add_custom_target(blame-gallery)
add_dependencies(blame-gallery harvest harvest-O0 convoy convoy-O0 other-cores)
set_target_properties(harvest-O0 convoy-rules-O0 PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Lint each file once.

if(FORKPOINT_TESTS)
    add_harvest(harvest-no-pie -O2 -fno-pie)
    target_link_options(harvest-no-pie PRIVATE -no-pie)
    set_target_properties(harvest-no-pie PROPERTIES POSITION_INDEPENDENT_CODE OFF EXPORT_COMPILE_COMMANDS OFF)
    add_dependencies(blame-gallery harvest-no-pie)
    include(other_compiler.cmake)
endif()
