"""The lines that follow a vector field. Units are px."""
