"""The objects of school geometry: points and marked angles."""
