"""A display list to pixels."""
