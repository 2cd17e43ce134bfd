"""What marks up a drawing: arrows, arcs, braces and springs."""
