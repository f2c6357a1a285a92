# A library of its own, so that it is optimised: the long matches spend their time here.
add_library(net_rig STATIC)
forkpoint_sources(net_rig rig)
target_include_directories(net_rig SYSTEM PRIVATE ${ENET_INCLUDE_DIR})
target_link_libraries(net_rig PUBLIC Forkpoint::net PRIVATE fmt::fmt)

add_executable(net-replay replay/main.cpp)
target_link_libraries(net-replay PRIVATE net_rig Forkpoint::recorder)

forkpoint_test(core_tests LINK net_rig Forkpoint::recorder RUNS forkpoint net-replay)
