find_package(SQLite3 3.37 REQUIRED)
find_package(zstd REQUIRED)

add_library(forkpoint_formats STATIC)
forkpoint_sources(forkpoint_formats . recording codec jsonl export)
target_link_libraries(forkpoint_formats
    PUBLIC forkpoint_core
    PRIVATE SQLite::SQLite3 zstd::libzstd_shared fmt::fmt)
