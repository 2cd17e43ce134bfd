"""Particles: the birth and death of copies, from `count`, `emit` and lifetimes."""
