find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

add_library(forkpoint_formats STATIC)
forkpoint_sources(forkpoint_formats . recording codec json jsonl export)
target_include_directories(forkpoint_formats SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
target_link_libraries(forkpoint_formats
    PUBLIC forkpoint_core
    PRIVATE Forkpoint::sqlite3 Forkpoint::zstd fmt::fmt)
