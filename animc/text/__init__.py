"""Strings to paths."""
