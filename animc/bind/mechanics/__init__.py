"""Binds rigid bodies, walls and joints to the records that the mechanics solver is given."""
