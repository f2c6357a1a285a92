forkpoint_test(debugger_test RUNS toy-game forkpoint LABEL toolchain)
