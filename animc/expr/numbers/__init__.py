"""Complex numbers, smooth noise, and electrical values with their units."""
