"""The birth and removal of copies."""
