forkpoint_test(math_test)
