"""Time-stepping mechanics for many bodies in contact, on arrays."""
