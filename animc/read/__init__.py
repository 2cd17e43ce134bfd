"""Turns the syntax tree of a scene file into the spec classes of `schema`."""
