"""Hands a grid to the simulation: its fixed cells, and its equations with what an absorbing rim adds."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from animc import limits
from animc.bind.entity import Entity
from animc.bind.formulas.signals import bind_signal
from animc.bind.grids.pitfalls import warn_of_pitfalls
from animc.bind.grids.terms import equations_of, laplace_factor
from animc.bind.physics.events import assignments_of
from animc.bind.physics.system import Grid, HeldCells
from animc.diagnostics import InputError
from animc.expr.derivatives import Differentiator
from animc.expr.graph import Node
from animc.expr.grids.absorption import OutgoingPacket, OutgoingWave
from animc.expr.grids.lattice import Lattice
from animc.expr.grids.stencils import Laplace
from animc.expr.state import Slot
from animc.expr.values import WrongKind, nodes_of
from animc.schema.forms import SignalForm
from animc.schema.grids.keys import FixedSpec, GridSpec


def add_grid(grid: Entity) -> None:
    """It comes after all variables and events are in the system."""
    assert grid.cells and grid.lattice
    system, lattice, span = grid.binding.system, grid.lattice.get(), grid.spec.where(GridSpec.cells)
    cells = lattice.size + sum(other.lattice.size for other in system.grids)
    limits.require_within(cells, limits.GRID_CELLS, "cells in all grids", span, "use fewer")
    _require_whole_keys(grid)
    variables = tuple(slot for slot in system.starts if slot.copies is grid.cells)
    limits.require_within(
        len(variables) * lattice.size, limits.GRID_NUMBERS, "numbers in this grid", span, "use fewer cells"
    )
    system.grids.append(Grid(grid.name, span, grid.cells, lattice, variables, tuple(_held_cells(grid))))
    if grid.binding.report.failed:
        return
    warn_of_pitfalls(grid, system.grids[-1])
    if lattice.boundary == "absorb":
        _absorb(grid, lattice)


def _require_whole_keys(grid: Entity) -> None:
    for record in grid.records():
        for key, value in record.values.by_name().items():
            if key != GridSpec.fill and any(node.copies for node in nodes_of(value)):
                hint = 'only "fill" differs from cell to cell; it may be partly clear, as in rgba(red, u)'
                raise InputError(f'"{key}" is for the grid as a whole', record.spec.where(key), hint)


def _held_cells(grid: Entity) -> Iterator[HeldCells]:
    graph, system = grid.graph, grid.binding.system
    velocities = {motion.position: motion.velocity for motion in system.motions}
    rates = {graph.t.data: graph.number(1)} | {
        slot: rate
        for slot, rate in (*system.rates, *((slot, graph.read(v)) for slot, v in velocities.items()))
        if slot.copies is not grid.cells
    }
    for place, fixed in enumerate(grid.spec.get(GridSpec.fixed)):
        if not (fixed.was_read(FixedSpec.where_) and fixed.was_read(FixedSpec.set)):
            continue
        form, path = cast(SignalForm, FixedSpec.where_.form), f"fixed[{place}]"
        where = bind_signal(fixed.given[FixedSpec.where_], form, grid.site(f"{path}.where", True))
        values: dict[Slot, Node] = {}
        for word, signal in fixed.set:
            for part in assignments_of(word, signal, grid.site(f"{path}.set.{word.text}", True)):
                if part.slot.copies is not grid.cells:
                    hint = "name a variable of the grid's own model"
                    raise InputError(f'"{word.text}" does not belong to the cells', word.span, hint)
                values[part.slot] = part.value
        for slot in [slot for slot in values if slot in velocities]:  # a cell that is let go moves on
            try:
                values.setdefault(velocities[slot], Differentiator(rates).of(values[slot]))
            except WrongKind:
                values.setdefault(velocities[slot], graph.number(0))
        yield HeldCells(fixed.where(FixedSpec.where_), where, tuple(values.items()))


def _absorb(grid: Entity, lattice: Lattice) -> None:
    graph, system, cells = grid.graph, grid.binding.system, grid.cells
    before = equations_of(grid)

    def absorbing(equation: Node, stencil: Laplace, *values: Node) -> Node:
        assert cells
        plain = Laplace(lattice).of(values[0], cells)
        return graph.replace(equation, plain, graph.combine("stateful", values, (stencil, ())))

    for place, motion in enumerate(system.motions):
        position, velocity, equation = motion
        if position.copies is cells and (squared := laplace_factor(lattice, equation, position)):
            slowness = (squared > 0).select(graph.number(1) / squared.apply("sqrt"), 0)
            values = graph.read(position), graph.read(velocity), slowness
            system.motions[place] = motion._replace(
                acceleration=absorbing(equation, OutgoingWave(lattice), *values)
            )
    for place, (re, im) in enumerate(pairwise(system.rates[:])):
        is_complex = re.slot.copies is cells and re.slot.name.endswith(".re")
        if is_complex and (factor := laplace_factor(lattice, im.rate, re.slot)):
            real, imaginary, sign = graph.read(re.slot), graph.read(im.slot), factor.apply("sign")
            for offset, rate in enumerate((re, im)):
                equation = absorbing(rate.rate, OutgoingPacket(lattice, 0), real, imaginary, sign)
                equation = absorbing(equation, OutgoingPacket(lattice, 1), imaginary, real, sign)
                system.rates[place + offset] = rate._replace(rate=equation)
    if equations_of(grid) == before:
        hint = "it needs u'': c^2*laplace(u), or psi': 1i*laplace(psi). To let heat out, write \"zero\""
        raise InputError(
            "this grid has no waves for its rim to absorb", grid.spec.where(GridSpec.boundary), hint
        )
