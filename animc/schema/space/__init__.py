"""The keys of objects in a view with `z`."""
