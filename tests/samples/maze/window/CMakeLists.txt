find_package(Qt6 REQUIRED COMPONENTS Test)
forkpoint_test(maze_window_tests LINK maze_window Qt6::Test LABEL gui)
