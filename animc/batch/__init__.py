"""`animc batch`: `reading` expands a batch file into jobs, and `run` renders those that have changed."""
