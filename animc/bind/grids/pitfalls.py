"""Warns of grids that can be simulated, but will hardly show what their author means."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from animc.bind.entity import Entity
from animc.bind.grids.terms import equations_of, laplace_factor
from animc.bind.physics.system import Grid, nodes_in
from animc.diagnostics import AnimcError, Span
from animc.expr.derivatives import frequencies
from animc.expr.graph import Node, walk
from animc.expr.grids.lattice import CellRoster
from animc.expr.grids.stencils import CentralDifference, stencil_of
from animc.expr.program import Program
from animc.schema.document import Document
from animc.schema.grids.keys import GridSpec

_FEW_CELLS = 6  # in a wavelength; with so many, waves are 5% too slow

_Findings = Iterator[tuple[str, Span | None, str]]


def warn_of_pitfalls(entity: Entity, grid: Grid) -> None:
    for find in (_missed_cells, _unmeant_rim, _wrong_signs, _bare_gradients, _short_waves, _idle_integrator):
        if found := next(find(entity, grid), None):
            entity.binding.report.warn(*found)


def _known(grid: Grid, node: Node) -> np.ndarray | None:
    """Its value in each cell, if that follows from their places alone."""
    cells, size = grid.cells, grid.lattice.size
    if not node.reads <= {cells.index, cells.roster}:
        return None
    state: list[object] = [None] * len(node.graph.slots)
    state[cells.roster_index], state[cells.index.index] = CellRoster(size), np.arange(float(size))
    try:
        return np.broadcast_to(Program([node], remember=False)(state)[0], size)
    except AnimcError:  # The simulation reports it.
        return None


def _span(node: Node, otherwise: Span | None) -> Span | None:
    return node.origin.span if node.origin else otherwise


def _changing_stencils(equations: list[Node]) -> list[Node]:
    return [node for node in walk(equations) if node.varies and stencil_of(node)]


def _required(condition: Node) -> list[Node]:
    """The parts of an `and`."""
    if condition.op == "select" and condition.args[2].constant == 0:
        return [condition, *_required(condition.args[0]), *_required(condition.args[1])]
    return [condition]


def _missed_cells(entity: Entity, grid: Grid) -> _Findings:
    """As `x == 0` does, since no centre lies on the rim, nor in the middle of an even number of cells."""
    system, (x, *_) = entity.binding.system, grid.lattice.axes
    conditions: list[tuple[Node, Span | None]] = [
        (part, held.span) for held in grid.held for part in _required(held.where)
    ]
    places = {node for name in "xy" for node in nodes_in([entity.derived[name]()]) if node.copies}
    formulas = [
        equations_of(entity),
        grid.held,
        [system.starts[slot] for slot in grid.variables],
        system.events,
    ]
    conditions += [
        (node, _span(node, grid.span))
        for node in walk(nodes_in(formulas))
        if node.op == "==" and not places.isdisjoint(node.args)
    ]
    for condition, span in conditions:
        holds = _known(grid, condition) if condition.copies is grid.cells else None
        if holds is not None and not holds.any():
            first, second = (x.low + x.spacing * place for place in (0.5, 1.5))
            hint = f"a cell has the x of its centre: {first:g}, {second:g} and so on. Choose a region that is"
            hint += f' a cell wide, or go by number, from "column == 0" to "column == {x.cells - 1}"'
            yield "this is true in no cell", span, hint


def _unmeant_rim(entity: Entity, grid: Grid) -> _Findings:
    """A plate that starts at 20 °C cools at the default rim, unless its outermost cells are fixed."""
    if entity.spec.has(GridSpec.boundary):
        return
    for slot, equation in equations_of(entity):
        start = _known(grid, entity.binding.system.starts[slot])
        if start is None or not any(slot in node.reads for node in _changing_stencils([equation])):
            continue
        loose = np.ones((grid.lattice.rows, grid.lattice.columns), bool)
        loose[slice(1, -1) if grid.lattice.axes[1:] else 0, 1:-1] = False
        for held in grid.held:
            if slot in dict(held.values):
                where = _known(grid, held.where)
                loose &= False if where is None else grid.lattice.table(where == 0)
        rim = start[loose.ravel()]
        if rim.size and rim[0] != 0 and (rim == rim[0]).all() and 2 * (start == rim[0]).sum() >= start.size:
            hint = (
                'write "boundary: free" for an insulated or loose rim, or "boundary: zero" if this is meant'
            )
            yield f"{slot.name} starts at {rim[0]:g}, but the rim holds it at 0", slot.span, hint


def _wrong_signs(entity: Entity, grid: Grid) -> _Findings:
    for slot, equation in equations_of(entity):
        factor = laplace_factor(grid.lattice, equation, slot)
        if factor and (factor < 0).constant and len(_changing_stencils([equation])) == 1:
            message = f"laplace has a negative factor here, so the finest ripples of {slot.name} will explode"
            hint = "heat is u': D*laplace(u), and waves are u'': c^2*laplace(u)"
            yield message, _span(equation, slot.span), hint


def _bare_gradients(entity: Entity, grid: Grid) -> _Findings:
    """Central differences damp nothing, and the zigzags that a rim throws back grow with each return."""
    stencils = _changing_stencils([node for _, node in equations_of(entity)])
    if grid.lattice.boundary != "wrap" and {type(stencil_of(n)) for n in stencils} == {CentralDifference}:
        message = "with gradient alone, what reaches the rim comes back as zigzags that grow"
        hint = "write \"boundary: wrap\", add a little laplace(u), or write a wave as u'': c^2*laplace(u)"
        yield message, _span(stencils[0], grid.span), hint


def _short_waves(entity: Entity, grid: Grid) -> _Findings:
    """Of sources with a constant frequency, where the waves are slowest."""
    spacing = max((axis.spacing for axis in grid.lattice.axes if axis.cells > _FEW_CELLS), default=0.0)
    for slot, _, equation in entity.binding.system.motions:
        factor = laplace_factor(grid.lattice, equation, slot) if slot.copies is grid.cells else None
        squared = _known(grid, factor) if factor else None
        if squared is None or not (squared > 0).any():
            continue
        # A few slow cells do not count: a speed may fall to 0, as at the end of a hanging chain.
        speed = math.sqrt(np.quantile(squared[squared > 0], 0.1, method="lower"))
        sources = [value for held in grid.held for target, value in held.values if target is slot]
        for sine, frequency in frequencies([equation, *sources]).items():
            per_cell = abs(frequency.constant or 0.0) * spacing / speed / math.tau
            if per_cell * _FEW_CELLS > 1:
                message = f"these waves are only {1 / per_cell:.2g} cells long, too few to carry them rightly"
                hint = f"use {np.ceil(12 * per_cell):g} times as many cells each way, or a lower frequency"
                yield message, _span(sine, slot.span), hint


def _idle_integrator(entity: Entity, grid: Grid) -> _Findings:
    scene = entity.root.spec
    if scene.integrator != "rk4" and equations_of(entity):
        message = f'"integrator" has no effect on "{grid.name}": a grid takes its own steps'
        hint = 'to show a scheme of your own, write it as an event with "every: dt"'
        yield message, scene.where(Document.integrator), hint
