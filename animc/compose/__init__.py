"""Private. A run and a time to a display list."""
