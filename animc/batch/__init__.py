"""Many renders from one file: `reading` gives the jobs, and `run` renders those that have changed."""
