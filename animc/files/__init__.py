"""Writing files safely on every system."""
