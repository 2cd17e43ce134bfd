"""The keys of mechanics that binding must know."""
