"""A scene specification to equations and drawable values, with every name resolved."""
