"""Light rays, lenses and the shapes that they meet, as formulas."""
