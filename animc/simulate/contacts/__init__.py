"""Collisions and resting contact. Each step is taken as if nothing could touch, and then corrected.

`collisions` connects the state to `solver`, which finds nearby pairs (`broad_phase`, `narrow_phase`),
resolves `bounces` exactly and settles a `pile` approximately. A body without `collide` bounces off the
edges through events: see `events/firing` and `boundary_rest`.
"""
