"""Collisions: corrects a step that was taken as if nothing could touch."""
