"""Integration of the equations between events."""
