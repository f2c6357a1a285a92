forkpoint_subfolders()
