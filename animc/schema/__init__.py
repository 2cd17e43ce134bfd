"""The keys of the scene language, declared on immutable spec classes."""
