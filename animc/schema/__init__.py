"""The keys of the scene language, as frozen classes."""
