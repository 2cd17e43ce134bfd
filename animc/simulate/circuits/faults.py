"""The errors of circuits that have no solution."""

from __future__ import annotations

import numpy as np

from animc.diagnostics import RunError
from animc.expr.times import shown_time
from animc.simulate.circuits.equations import INSTANT, SHORTED, Columns, decimal
from animc.simulate.circuits.modes import CircuitMode
from animc.simulate.circuits.wiring import Branch, Wiring, listed
from animc.text.numerals import format_number

_LEAST_FLUX = INSTANT * 10**10  # Wb, which no real voltage gives in an instant


def _when(t: float) -> str:
    return f" at t = {shown_time(t, 6)}" if t > 1e-18 else ""


def require_no_short(wiring: Wiring, mode: CircuitMode, z: np.ndarray, t: float) -> None:
    currents = abs(mode.currents.dot(z))
    if (largest := currents.max(initial=0)) < SHORTED:
        return
    loop = [one for one, current in zip(wiring.branches, currents, strict=True) if current > largest / 10**6]
    loop.sort(key=lambda one: (one.kind != "battery", one.kind == "wire"))
    names, kinds = listed(one.name for one in loop), [one.kind for one in loop]
    message = f"short circuit{_when(t)}: nothing resists the current through {names}"
    hint = "put a resistor or a lamp in that loop"
    if kinds.count("battery") > 1:
        message = f"the loop of {names} has no solution{_when(t)}: its voltages do not add up to 0"
        hint += ", such as a battery's internal resistance"
    elif "ammeter" in kinds:
        hint = "an ammeter has no resistance: put it in series with a part, or use a voltmeter"
    raise RunError(message, loop[0].span, hint)


def require_steady_inductors(
    wiring: Wiring,
    columns: Columns,
    mode: CircuitMode,
    before: np.ndarray,
    after: np.ndarray,
    sizes: np.ndarray,
    t: float,
) -> None:
    """`sizes` are the largest currents so far, against which a tiny rest does not count."""
    coils = {n: at for n, at in columns.stores.items() if wiring.branches[n].kind == "inductor"}
    cut = [
        number
        for number, at in coils.items()
        if abs(after[at] - before[at]) > max(sizes[at] / 10**6, _LEAST_FLUX / decimal(mode.setting[number]))
    ]
    if not cut:
        return
    first = max(cut, key=lambda number: abs(before[coils[number]]))
    branch, current = wiring.branches[first], format_number(abs(float(before[coils[first]])), "si")
    message = f"the current of {current}A in {branch.name} has nowhere to go{_when(t)}"
    hint = "that would take an infinite voltage: put a resistor, a lamp or a diode across it"
    if len(cut) > 1:
        names = listed(wiring.branches[number].name for number in cut)
        message = f"the currents in {names} would have to jump{_when(t)}"
        hint += '; inductors in series need the same "initial"' * (not t)
    raise RunError(message, branch.span, hint)


def out_of_range(branch: Branch, value: float, t: float) -> RunError:
    quantity = {"capacitor": "capacitance", "inductor": "inductance"}.get(branch.kind, "resistance")
    rule = "must not be negative" if quantity == "resistance" else "must be above 0"
    return RunError(f"the {quantity} of {branch.name} is {value:.3g}{_when(t)}, but {rule}", branch.span)


def too_fast(branch: Branch, t: float, reads_circuit: bool) -> RunError:
    message = f"the circuit of {branch.name} changes too fast to be followed{_when(t)}"
    hint = 'show a shorter time in slow motion, as with "simulate: 5ms"'
    if reads_circuit:
        hint = f"if a part switches itself to and fro, let two events set a variable for it; or {hint}"
    return RunError(message, branch.span, hint)


def no_steady_value(branch: Branch, t: float) -> RunError:
    message = f"the value of {branch.name} depends on the circuit, and no value that fits is found{_when(t)}"
    hint = "let it follow a variable of the model, as a lamp's resistance follows its temperature"
    return RunError(message, branch.span, hint)
