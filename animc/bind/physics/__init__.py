"""Expands models, bodies, forces, edges and copies into equations and events."""
