"""Traced programs in formulas."""
