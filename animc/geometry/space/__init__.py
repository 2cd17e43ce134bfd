"""Geometry in three dimensions."""
