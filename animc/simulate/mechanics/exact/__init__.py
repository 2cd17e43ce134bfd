"""Event-driven mechanics: smooth motion under the contacts that are closed, up to the next change."""
