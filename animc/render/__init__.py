"""Renders a loaded scene to files: checks the outputs, draws the frames and drives the encoders."""
