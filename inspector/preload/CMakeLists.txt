# The library that varies a game from outside. The tools carry it inside them, so there is no file to install or to find.
add_library(forkpoint_preload_image STATIC ../preload_image/image.cpp)
set_target_properties(forkpoint_preload_image PROPERTIES UNITY_BUILD OFF)
target_link_libraries(forkpoint_analysis PRIVATE forkpoint_preload_image)

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h FORKPOINT_HAS_GLIBC)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT FORKPOINT_HAS_GLIBC OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    return()
endif()

# It is loaded into games that have neither a sanitizer's runtime nor a C++ library.
add_library(forkpoint_preload MODULE)
forkpoint_sources(forkpoint_preload .)
foreach(property IN ITEMS COMPILE_OPTIONS LINK_OPTIONS)
    get_property(options TARGET forkpoint_preload PROPERTY ${property})
    list(FILTER options EXCLUDE REGEX "sanitize")
    set_property(TARGET forkpoint_preload PROPERTY ${property} ${options})
endforeach()
set_target_properties(forkpoint_preload PROPERTIES
    CXX_VISIBILITY_PRESET hidden LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(forkpoint_preload PRIVATE -O2 -fno-sanitize=all -fno-builtin -fno-exceptions -fno-rtti
    -fasynchronous-unwind-tables -ftls-model=initial-exec -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(forkpoint_preload PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,now,-z,defs)
target_link_libraries(forkpoint_preload PRIVATE m Threads::Threads ${CMAKE_DL_LIBS})

set(library ${CMAKE_CURRENT_BINARY_DIR}/libforkpoint_preload.so)
add_dependencies(forkpoint_preload_image forkpoint_preload)
set_source_files_properties(../preload_image/image.cpp PROPERTIES
    OBJECT_DEPENDS ${library} COMPILE_DEFINITIONS FORKPOINT_PRELOAD_FILE="${library}")
