"""How long a step of a grid may be. It follows from bounds on the eigenvalues of the equations' Jacobian."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from operator import add, mul
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.expr.derivatives import derivative, frequencies, partial_derivative, reads_elsewhere
from animc.expr.graph import Node, walk
from animc.expr.grids.stencils import Conduction, Shift, stencil_of
from animc.expr.program import Program
from animc.expr.state import Numbers, Slot, State
from animc.expr.values import WrongKind

# The most that a step times a rate may be.
_STABLE = 2.5  # for any pattern; RK4 is stable in the left half of a disc of radius 2.61
_ACCURATE = 0.125  # for a smooth one, whose rate the size of the cells does not make wrong anyway
_FORCED = 0.5  # for a sine or a pulse of t
_SQUARINGS = 10  # the bound is then too high by the 1024th root of the ratio between the variables' units


class _Term(NamedTuple):
    """A bound on a derivative: a number times the largest values of some nodes."""

    gain: float
    factors: tuple[Node, ...]


class StepRate(NamedTuple):
    steps: float  # in a unit of t
    cause: Node | Slot | None  # the variable that needs them, or the sine or pulse
    is_spatial: bool  # whether larger cells would need fewer


class StepControl:
    """Finds the rate for a state: once and for all if the equations are linear, with constant factors."""

    def __init__(self, equations: Sequence[tuple[Slot, Node]], held: Sequence[Node]) -> None:
        self._slots = [slot for slot, _ in equations]
        nodes = [node for _, node in equations]
        self._any, self._smooth = (
            [
                (row, column, term)
                for row, node in enumerate(nodes)
                for column, slot in enumerate(self._slots)
                if slot in node.reads
                for term in _terms(node, slot, is_smooth)
            ]
            for is_smooth in (False, True)
        )
        self._forcings = frequencies([*nodes, *held]) | _pulses([*nodes, *held])
        factors = [node for _, _, term in (*self._any, *self._smooth) for node in term.factors]
        self._nodes = list(dict.fromkeys([*factors, *self._forcings.values()]))
        self._program = Program(self._nodes)
        self.varies = any(node.varies for node in self._nodes)
        self._lasting: StepRate | None = None

    def rate(self, state: State) -> StepRate:
        if self._lasting:
            return self._lasting
        rate = self._rate(dict(zip(self._nodes, map(_largest, self._program(state)), strict=True)))
        self._lasting = None if self.varies else rate
        return rate

    def _rate(self, sizes: dict[Node, float]) -> StepRate:
        rates = [StepRate(sizes[rate] / _FORCED, source, False) for source, rate in self._forcings.items()]
        for terms, most in ((self._any, _STABLE), (self._smooth, _ACCURATE)):
            bounds = [[0.0] * len(self._slots) for _ in self._slots]
            for row, column, term in terms:
                bounds[row][column] += math.prod((sizes[node] for node in term.factors), start=term.gain)
            rounded = _rounded_up if self.varies else float
            radius, row = _spectral_radius(tuple(tuple(map(rounded, line)) for line in bounds))
            rates.append(StepRate(radius / most, self._slots[row], terms is self._any))
        return max(rates, key=lambda rate: rate.steps)


def _pulses(nodes: Sequence[Node]) -> dict[Node, Node]:
    """One over the width in t of each Gaussian, which a step must not pass over."""
    found = {}
    for node in walk(nodes):
        if node.op == "call" and node.data[0] is portable_math.exp:
            clock = {node.graph.t.data: node.graph.number(1)}
            with suppress(WrongKind):
                bend = derivative(derivative(node.args[0], clock), clock)
                if bend.constant != 0 and not bend.varies:
                    found[node] = bend.apply("abs").apply("sqrt")
    return found


def _terms(node: Node, slot: Slot, is_smooth: bool) -> list[_Term]:
    """Their sum bounds how much the node changes with the variable, in any cells or in all alike."""
    variable = node.graph.read(slot)
    if is_smooth:  # the weights of a stencil then add up, and may cancel those of the cell itself
        node = _without_stencils(node, slot)
    terms = [_Term(1.0, (partial_derivative(node, variable),))]
    for reader in walk([node], reads_elsewhere):
        if reads_elsewhere(reader) and slot in reader.reads:
            gain = getattr(reader.data[0], "gain", 1.0) if reader.op == "stateful" else 1.0
            factor = partial_derivative(node, reader)
            for source, *others in _sources(reader):
                inner = _terms(source, slot, is_smooth)
                terms += [_Term(gain * term.gain, (factor, *others, *term.factors)) for term in inner]
    return [term for term in terms if all(factor.constant != 0 for factor in term.factors)]


def _sources(reader: Node) -> list[tuple[Node, ...]]:
    """Each value that it reads elsewhere, and what multiplies that."""
    stencil = stencil_of(reader)
    if not isinstance(stencil, Conduction):
        return [(source,) for source in reader.args[:1]]
    assert reader.copies
    u, k = reader.args
    following = Shift(stencil.lattice, (0,) * stencil.axis + (1,)).of(u, reader.copies)
    return [(u, k), (k, following - u)]


def _without_stencils(node: Node, slot: Slot) -> Node:
    """The node as it would be if the variable were the same in all cells nearby."""
    graph = node.graph
    while True:
        stencil = next((n for n in walk([node], reads_elsewhere) if stencil_of(n) and slot in n.reads), None)
        if stencil is None:
            return node
        weight = stencil.data[0].weight
        node = graph.replace(node, stencil, weight * stencil.args[0] if weight else graph.number(0))


def _largest(values: Numbers) -> float:
    """The largest finite size. A slope may be infinite where its formula is fine, as that of sqrt at 0."""
    sizes = np.abs(values)
    largest = float(np.max(sizes, initial=0.0))
    return largest if math.isfinite(largest) else float(np.max(sizes, initial=0.0, where=np.isfinite(sizes)))


def _rounded_up(bound: float) -> float:
    """By 3% at most, so that bounds that drift keep their cached radius for many steps."""
    share, exponent = math.frexp(bound)
    return math.ldexp(math.ceil(share * 64) / 64, exponent) if bound < 1e300 else bound


@lru_cache(maxsize=256)
def _spectral_radius(rows: tuple[tuple[float, ...], ...]) -> tuple[float, int]:
    """A close upper bound, for a matrix with no negative entry, and the row that has most to do with it.

    It is the root of the norm of a high power, as LAPACK would give other bits on other machines.
    """
    matrix, radius, places = [list(row) for row in rows], 1.0, range(len(rows))
    for squarings in range(_SQUARINGS + 1):
        norm = max(reduce(add, row) for row in matrix)
        if not 0 < norm < math.inf:
            return (0.0 if norm == 0 else math.inf), max(places, key=lambda n: max(matrix[n]))
        scaled = [[entry / norm for entry in row] for row in matrix]
        columns = list(zip(*scaled, strict=True))
        matrix = [[math.fsum(map(mul, row, column)) for column in columns] for row in scaled]
        for _ in range(squarings):
            norm = math.sqrt(norm)
        radius *= norm
    return radius, max(places, key=lambda n: scaled[n][n])
