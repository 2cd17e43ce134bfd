"""Golden tests: a scene's frames and numbers are recorded once, and compared ever after."""
