"""The keys of circuit parts."""
