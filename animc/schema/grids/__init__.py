"""The keys of grids."""
