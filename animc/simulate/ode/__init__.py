"""Integration of the differential equations (ODEs) between events."""
