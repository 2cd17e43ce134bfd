"""Render lesson animations from short scene files."""
