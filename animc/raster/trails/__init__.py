"""Trails, which are shaded by distance and not by covered area."""
