"""One output: its settings, its frames and its file."""
