find_package(Qt6 REQUIRED COMPONENTS Test)
forkpoint_test(gui_tests LINK maze_window Qt6::Test)
