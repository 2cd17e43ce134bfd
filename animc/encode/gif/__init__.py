"""The GIF writer and its palettes."""
