"""A bound scene to its run: the state at every instant."""
