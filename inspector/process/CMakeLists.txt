find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv>=1.41)

add_library(forkpoint_process STATIC)
forkpoint_sources(forkpoint_process .)
target_link_libraries(forkpoint_process PRIVATE PkgConfig::libuv)
