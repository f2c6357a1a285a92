# Gives Forkpoint::core, Forkpoint::recorder, Forkpoint::net and Forkpoint::c, Forkpoint::webrtc if it was built, and
# the function forkpoint_layout.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(nlohmann_json)
find_dependency(SQLite3)
find_dependency(zstd)
include("${CMAKE_CURRENT_LIST_DIR}/ForkpointDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ForkpointTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ForkpointLayout.cmake")
