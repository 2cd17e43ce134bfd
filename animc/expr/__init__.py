"""Formulas and keyframes: parsed, typed and compiled."""
