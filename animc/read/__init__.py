"""A tree of nodes to the specification of a scene."""
