# A library of its own, so that it is optimised: the long matches spend their time here.
add_library(net_rig STATIC)
forkpoint_sources(net_rig rig)
target_link_libraries(net_rig PUBLIC Forkpoint::net)

forkpoint_test(net_test LINK net_rig)
