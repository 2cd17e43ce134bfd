"""Readers of the files that a scene names: images and tables."""
