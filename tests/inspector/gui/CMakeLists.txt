if(NOT FORKPOINT_GUI)
    return()
endif()
find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

forkpoint_test(gui_tests LINK forkpoint_gui forkpoint_recorder Qt6::Test
    RUNS forkpoint forkpoint-inspector inspector-timing coin-chase swarm fault-gallery maze harvest flock)

add_subdirectory(timing)
