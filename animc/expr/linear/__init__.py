"""Matrices and plane geometry, as operations on the nodes of formulas."""
