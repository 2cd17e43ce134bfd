"""Binds grids: their cells, the functions that read other cells, their events and what is held fixed."""
