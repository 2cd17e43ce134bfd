"""Plain shapes and images."""
