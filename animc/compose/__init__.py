"""A run and a video time to a scene tree and its display list."""
