"""Lays out text and LaTeX formulas, and turns them into paths. Start at `layout`."""
