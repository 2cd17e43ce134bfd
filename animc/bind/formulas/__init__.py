"""Binds formulas and keyframes: names, calls and references to objects."""
