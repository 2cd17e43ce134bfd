"""The object types. Each module has the keys of one type, and builds its node."""
