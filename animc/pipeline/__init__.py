"""Finds and loads scene files, and takes a scene through every stage up to its frames."""
