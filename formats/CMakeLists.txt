find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

# What games link.
add_library(forkpoint_formats STATIC)
forkpoint_sources(forkpoint_formats base codec json queue recording job)
target_include_directories(forkpoint_formats SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
target_link_libraries(forkpoint_formats
    PUBLIC forkpoint_core
    PRIVATE Forkpoint::sqlite3 Forkpoint::zstd fmt::fmt)

# What only the tools link: the readers of logs, and the exports.
if(FORKPOINT_TOOLS)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
    pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
    add_library(forkpoint_readers STATIC)
    forkpoint_sources(forkpoint_readers import jsonl text export open)
    target_include_directories(forkpoint_readers SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
    target_link_libraries(forkpoint_readers
        PUBLIC forkpoint_formats
        PRIVATE PkgConfig::libarchive PkgConfig::re2 fmt::fmt Threads::Threads)
    if(NOT DEFINED CMAKE_UNITY_BUILD)
        set_target_properties(forkpoint_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
endif()
