"""Finding and firing events."""
