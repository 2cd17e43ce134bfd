"""Rays, lenses and the backs of mirrors."""
