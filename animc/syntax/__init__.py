"""Parses YAML, TOML and Python values into one kind of syntax tree, whose nodes know their positions."""
