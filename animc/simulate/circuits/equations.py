"""A circuit's linear equations, for one setting of its switches and diodes.

Ideal parts are taken as limits: a wire has 1e-60 Ω, a gap 1e75 Ω, and capacitors and inductors act as in a
backward Euler step of 1e-30 s. So every drawing is a network of resistors with one solution, even with loops
of wire, floating parts or capacitors in parallel. That takes long decimals, which are the same everywhere.

The vector `z` holds each capacitor's voltage and each inductor's current, then 1, then the coefficients of a
polynomial in time for each value that varies. Time is counted in steps of dt.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext

import numpy as np

from animc.simulate.circuits.wiring import Wiring

DIGITS = Context(prec=114)  # for all that works on `z`
_ELIMINATION = Context(prec=250)
ZERO, ONE = Decimal(0), Decimal(1)
INSTANT = Decimal("1e-30")  # s
NEGLIGIBLE = Decimal("1e-24")  # V or A, below which a reading is 0
SHORTED = Decimal("1e35")  # A, which flow only where nothing resists
TERMS = 7  # of a polynomial
_WIRE, _GAP = Decimal("1e-60"), Decimal("1e75")  # Ω
_VOLTMETER = Decimal("1e60")  # Ω; far below a gap, so that it reads 0 if one of its ends is cut off

Setting = tuple[float, ...]  # for each branch: its value, or 1 for a switch or diode that conducts


def decimal(value: float) -> Decimal:
    """As it was written, so that 0.1 V and 0.2 V in series equal 0.3 V."""
    return Decimal(f"{value:.15g}")


def zeros(*shape: int) -> np.ndarray:
    return np.full(shape, ZERO, object)


class Columns:
    """Where each branch has its entries in `z`."""

    def __init__(self, wiring: Wiring, varying: Sequence[int]) -> None:
        kinds = [branch.kind for branch in wiring.branches]
        stores = [number for number, kind in enumerate(kinds) if kind in ("capacitor", "inductor")]
        self.stores = {number: column for column, number in enumerate(stores)}
        self.one = len(stores)
        driven = [number for number in varying if kinds[number] != "switch"]
        self.inputs = {number: self.one + 1 + TERMS * place for place, number in enumerate(driven)}
        self.size = self.one + 1 + TERMS * len(driven)
        self.diodes = [number for number, kind in enumerate(kinds) if kind == "diode"]


class CircuitEquations:
    """Matrices that give from `z` its rate of change, and the current and voltage of each branch.

    A varying resistance, capacitance or inductance has a nominal value in the setting, and its input makes up
    the difference.
    """

    def __init__(self, wiring: Wiring, columns: Columns, setting: Setting, dt: Decimal) -> None:
        self.setting = setting
        with localcontext(_ELIMINATION):
            laws = [_law(wiring, columns, number, decimal(value)) for number, value in enumerate(setting)]
            potentials = _potentials(wiring, laws, columns.size)
            voltages, currents = zeros(len(laws), columns.size), zeros(len(laws), columns.size)
            for number, (branch, (resistance, emf)) in enumerate(zip(wiring.branches, laws, strict=True)):
                voltages[number] = potentials[branch.start] - potentials[branch.end]
                currents[number] = (voltages[number] - emf) / resistance
        self.voltages, self.currents = +voltages, +currents  # rounded to the usual digits
        self.rates = zeros(columns.size, columns.size)
        for number, column in columns.stores.items():
            driving = currents if wiring.branches[number].kind == "capacitor" else voltages
            self.rates[column] = driving[number] * (dt / decimal(setting[number]))
        for first in columns.inputs.values():
            for power in range(1, TERMS):
                self.rates[first + power - 1, first + power] = Decimal(power)
        self.may_short = any(abs(entry) > SHORTED * 10**10 for entry in self.currents.flat)
        # Positive where a diode is in the wrong state: backward current, or forward voltage.
        self.margins = zeros(len(columns.diodes), columns.size)
        for place, number in enumerate(columns.diodes):
            self.margins[place] = -self.currents[number] if setting[number] else self.voltages[number]


def _law(wiring: Wiring, columns: Columns, number: int, value: Decimal) -> tuple[Decimal, np.ndarray]:
    """The resistance and the row `emf` for which voltage = resistance·current + emf·z."""
    kind, emf = wiring.branches[number].kind, zeros(columns.size)
    for table in (columns.stores, columns.inputs):
        if number in table:
            emf[table[number]] = ONE
    match kind:
        case "battery":
            emf[columns.one] = ZERO if number in columns.inputs else value
            return _WIRE, -emf
        case "resistor" | "lamp":
            return value or _WIRE, emf
        case "capacitor":
            return INSTANT / value, emf
        case "inductor":
            return value / INSTANT, emf * (-value / INSTANT)
        case "switch" | "diode":
            return _WIRE if value else _GAP, emf
        case "voltmeter":
            return _VOLTMETER, emf
        case "wire":  # so little that closed switches, or equal batteries, in parallel share evenly
            return _WIRE / 10**9, emf
    return _WIRE, emf


def _potentials(wiring: Wiring, laws: Sequence[tuple[Decimal, np.ndarray]], size: int) -> np.ndarray:
    """Nodal analysis by star-mesh transforms. The last node of each connected piece is its zero."""
    links: dict[int, dict[int, Decimal]] = {node: {} for node in range(len(wiring.places))}
    inflow = zeros(len(links), size)
    for branch, (resistance, emf) in zip(wiring.branches, laws, strict=True):
        for a, b, sign in ((branch.start, branch.end, 1), (branch.end, branch.start, -1)):
            links[a][b] = links[a].get(b, ZERO) + 1 / resistance
            inflow[a] += emf * (sign / resistance)
    removed = []
    while links:
        node = min(links, key=lambda one: len(links[one]))
        star = links.pop(node)
        total = sum(star.values(), ZERO)
        removed.append((node, star, total))
        for a, conductance in star.items():
            share = conductance / total
            inflow[a] += inflow[node] * share
            del links[a][node]
            for b, other in star.items():
                if a != b:
                    links[a][b] = links[a].get(b, ZERO) + share * other
    potentials = zeros(len(removed), size)
    for node, star, total in reversed(removed):
        if star:
            potentials[node] = (
                sum((potentials[a] * weight for a, weight in star.items()), inflow[node]) / total
            )
    return potentials
