"""Linear systems with closed forms, at any time constant and amplitude."""

import cmath
import math
from collections.abc import Callable
from typing import NamedTuple


class Linear(NamedTuple):
    model: dict
    x: Callable  # the closed form of its variable x


def decay(tau, a):
    return Linear({"x'": f"-x/{tau!r}", "x(0)": a}, lambda t: a * math.exp(-t / tau))


def charging(tau, a):
    return Linear({"x'": f"({a!r} - x)/{tau!r}"}, lambda t: -a * math.expm1(-t / tau))


def spring(tau, a):
    return Linear({"x''": f"-x/{tau!r}^2", "x(0)": a}, lambda t: a * math.cos(t / tau))


def damped(tau, a, zeta=0.1):
    root = complex(-zeta, math.sqrt(1 - zeta**2)) / tau
    return Linear(
        {"x''": f"({a!r} - x)/{tau!r}^2 - {2 * zeta}*x'/{tau!r}"},
        lambda t: a * (1 - (cmath.exp(root * t) * complex(1, root.real / root.imag)).real),
    )


def low_pass(tau, a):
    return Linear(
        {"x'": f"({a!r}*sin(t/{tau!r}) - x)/{tau!r}"},
        lambda t: a / 2 * (math.sin(t / tau) - math.cos(t / tau) + math.exp(-t / tau)),
    )


def daughter(tau, a):
    """A decay chain whose second step is thirty times as slow."""
    return Linear(
        {"n'": f"-n/{tau!r}", "x'": f"(n - x/30)/{tau!r}", "n(0)": a},
        lambda t: a * 30 / 29 * (math.expm1(-t / tau / 30) - math.expm1(-t / tau)),
    )


KINDS = (decay, charging, spring, damped, low_pass, daughter)
