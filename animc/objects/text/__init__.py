"""Text, and the labels of other objects."""
