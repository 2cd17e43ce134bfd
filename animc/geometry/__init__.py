"""2D geometry on numpy arrays: paths, transforms, flattening, strokes, dashes and clipping."""
