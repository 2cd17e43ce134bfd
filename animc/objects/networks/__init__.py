"""The `network` object."""
