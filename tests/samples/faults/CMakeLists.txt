forkpoint_test(gallery_test LINK forkpoint_analysis RUNS fault-gallery)
