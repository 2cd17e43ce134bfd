"""The geometry of rigid bodies and walls: convex pieces, splines, their distances, and resting on them."""
