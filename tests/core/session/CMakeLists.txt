forkpoint_test(session_test LINK Forkpoint::recorder forkpoint_analysis)
