"""Parses LaTeX formulas strictly, and typesets them by the rules of TeX and OpenType MATH."""
