"""Complex numbers, whole numbers and noise in the plane."""
