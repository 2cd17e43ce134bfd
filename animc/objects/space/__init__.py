"""The object types of a view with `z`."""
