"""Private. What the commands do, free of any printing."""
