"""The scene tree of one frame, and the display list that is emitted from it."""
