"""Evaluates bound formulas to numbers and text, at one instant or over a whole run."""
