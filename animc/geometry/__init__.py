"""Paths, flattening, strokes, dashes and clipping."""
