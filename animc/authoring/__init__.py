"""Starter scenes, and the JSON Schema for editors."""
