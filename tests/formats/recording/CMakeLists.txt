find_package(SQLite3 REQUIRED)

add_library(recording_fixtures STATIC)
forkpoint_sources(recording_fixtures fixtures)
target_link_libraries(recording_fixtures PUBLIC forkpoint_formats fmt::fmt PRIVATE SQLite::SQLite3)

forkpoint_test(recording_test LINK recording_fixtures)
