"""Private. Pixels to files."""
