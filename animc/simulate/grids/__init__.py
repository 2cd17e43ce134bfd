"""Steps the equations of grids."""
