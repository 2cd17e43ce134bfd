"""Loads a scene file and takes it through all stages."""
