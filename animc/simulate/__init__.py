"""The physics: turns a bound scene (`Plan`) into a `Run`, which gives the state at any instant.

`accuracy/guard.py` has the entry point, `simulate`. A `Run` steps a `World`, which steps each `Island` of
coupled state. An island integrates its equations (`ode/`) up to the next event (`events/`) or birth
(`particles/`), and corrects the result for collisions (`contacts/`).
"""
