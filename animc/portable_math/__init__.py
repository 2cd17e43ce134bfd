"""Elementary functions that give the same bits on every machine.

The C library's and numpy's differ in the last bit from one CPU to the next, and one bit soon moves a chaotic
pendulum. These use only the operations that IEEE 754 rounds one way, and Python's exact integers.

Each takes floats or float64 arrays, and gives the same bits for both, as both go through one kernel.
None raises or warns: outside its domain the result is nan or inf.
"""

from animc.portable_math.arithmetic import clamp, hypot, sqrt, total
from animc.portable_math.exponentials import cosh, exp, sinh, tanh
from animc.portable_math.inverse_trigonometry import acos, asin, atan, atan2
from animc.portable_math.kernels import Values
from animc.portable_math.logarithms import ln, log10, power
from animc.portable_math.trigonometry import cos, sin, sincos, tan

__all__ = [
    "Values",
    "acos",
    "asin",
    "atan",
    "atan2",
    "clamp",
    "cos",
    "cosh",
    "exp",
    "hypot",
    "ln",
    "log10",
    "power",
    "sin",
    "sincos",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "total",
]
