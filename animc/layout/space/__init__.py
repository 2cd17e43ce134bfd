"""The layout of a view with `z`: its box, its fit on the screen, and its axes."""
