forkpoint_test(inspector_tests LINK forkpoint_workflows RUNS forkpoint toy-game coin-chase swarm maze plain-c)
