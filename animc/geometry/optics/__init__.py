"""Geometrical optics on plain numbers: exact surfaces, and the rays that meet them."""
