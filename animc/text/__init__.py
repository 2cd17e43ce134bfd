"""Private. Strings to paths."""
