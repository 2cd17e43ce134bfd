"""Private. Files to a scene specification, with the position of every value."""
