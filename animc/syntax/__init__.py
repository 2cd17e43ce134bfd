"""YAML, TOML and Python values to one tree of nodes with positions."""
