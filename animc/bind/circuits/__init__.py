"""Gathers the parts of circuits for the simulation, and lets formulas read them."""
