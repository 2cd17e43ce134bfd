"""Draws meshes, lines and balls so that nearer things hide farther ones."""
