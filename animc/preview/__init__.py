"""The live preview: a local page that shows a scene's frames and follows its files."""
