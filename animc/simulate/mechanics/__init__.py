"""Rigid bodies, friction and joints.

A *frame* is a body, a wall that moves, or the world. Each has three entries in the flat lists of coordinates
and velocities: x and y of its centre of mass, and its angle. A frame is known by the index of its first.

`exact/` follows a few bodies from one change of their contacts to the next. `pile/` takes over when there
are too many changes for that.
"""
