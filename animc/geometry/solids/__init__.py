"""Meshes in space: solids, surfaces and flat shapes, and how they are cut."""
