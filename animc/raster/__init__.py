"""Private. A display list to pixels."""
