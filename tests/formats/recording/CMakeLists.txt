add_library(recording_fixtures STATIC)
forkpoint_sources(recording_fixtures fixtures)
target_link_libraries(recording_fixtures PUBLIC forkpoint_readers fmt::fmt PRIVATE Forkpoint::sqlite3)

forkpoint_test(formats_tests LINK recording_fixtures)
