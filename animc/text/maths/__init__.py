"""LaTeX formulas, parsed strictly and set by the rules of TeX and OpenType MATH."""
