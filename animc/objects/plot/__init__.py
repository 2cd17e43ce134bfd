"""Plots, axes, curves and fields."""
