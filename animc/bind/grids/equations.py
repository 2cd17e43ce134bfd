"""Hands a grid to the simulation: its fixed cells, and its equations with what an absorbing rim adds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from animc import limits
from animc.bind.entity import Entity
from animc.bind.formulas.signals import bind_signal
from animc.bind.physics.events import assignments_of
from animc.bind.physics.system import Grid, HeldCells, System
from animc.diagnostics import InputError
from animc.expr.derivatives import Differentiator, frequencies, partial_derivative
from animc.expr.graph import Node, walk
from animc.expr.grids.absorption import OutgoingPacket, OutgoingWave
from animc.expr.grids.lattice import Lattice
from animc.expr.grids.stencils import CentralDifference, Laplace, Stencil
from animc.expr.state import Slot
from animc.expr.values import WrongKind, nodes_of
from animc.schema.document import Document
from animc.schema.forms import SignalForm
from animc.schema.grids.keys import FixedSpec, GridSpec

_FEW_CELLS = 6  # in a wavelength; with so many, waves are 5% too slow


def add_grid(grid: Entity) -> None:
    """It comes after all variables are in the system."""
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
    _warn_of_signs(grid, lattice)
    _warn_of_bare_gradients(grid, lattice)
    _warn_of_short_waves(grid, lattice, system.grids[-1])
    if lattice.boundary == "absorb" and not grid.binding.report.failed:
        _absorb(grid, lattice)
    scene = grid.root.spec
    if scene.integrator != "rk4" and any(slot.copies is grid.cells for slot, _ in _equations(system)):
        message = f'"integrator" has no effect on "{grid.name}": a grid takes its own steps'
        hint = 'to show a scheme of your own, write it as an event with "every: dt"'
        grid.binding.report.warn(message, scene.where(Document.integrator), hint)


def _equations(system: System) -> list[tuple[Slot, Node]]:
    """Each variable with its highest derivative."""
    return [*system.rates, *((motion.position, motion.acceleration) for motion in system.motions)]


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


def _factor(grid: Entity, lattice: Lattice, equation: Node, slot: Slot) -> Node | None:
    """What multiplies the variable's `laplace` in the equation, if that has it."""
    assert grid.cells
    term = Laplace(lattice).of(grid.graph.read(slot), grid.cells)
    factor = partial_derivative(equation, term)
    return None if factor.constant == 0 else factor


def _warn_of_signs(grid: Entity, lattice: Lattice) -> None:
    for slot, equation in _equations(grid.binding.system):
        factor = _factor(grid, lattice, equation, slot) if slot.copies is grid.cells else None
        if factor and (factor < 0).constant and len(_changing_stencils([equation])) == 1:
            message = f"laplace has a negative factor here, so the finest ripples of {slot.name} will explode"
            hint = "heat is u': D*laplace(u), and waves are u'': c^2*laplace(u)"
            grid.binding.report.warn(message, equation.origin.span if equation.origin else slot.span, hint)


def _warn_of_bare_gradients(grid: Entity, lattice: Lattice) -> None:
    """Central differences damp nothing, and the zigzags that a rim throws back grow with each return."""
    equations = [node for slot, node in _equations(grid.binding.system) if slot.copies is grid.cells]
    stencils = _changing_stencils(equations)
    if (
        stencils
        and lattice.boundary != "wrap"
        and all(isinstance(n.data[0], CentralDifference) for n in stencils)
    ):
        message = "with gradient alone, what reaches the rim comes back as zigzags that grow"
        hint = "write \"boundary: wrap\", add a little laplace(u), or write a wave as u'': c^2*laplace(u)"
        origin = stencils[0].origin
        grid.binding.report.warn(message, origin.span if origin else grid.spec.span, hint)


def _warn_of_short_waves(grid: Entity, lattice: Lattice, bound: Grid) -> None:
    """Of sources with a constant frequency, where waves have one speed."""
    spacing = max((axis.spacing for axis in lattice.axes if axis.cells > _FEW_CELLS), default=0.0)
    for slot, _, equation in grid.binding.system.motions:
        factor = _factor(grid, lattice, equation, slot) if slot.copies is grid.cells else None
        if not (factor and (factor > 0).constant):
            continue
        sources = [value for held in bound.held for target, value in held.values if target is slot]
        for sine, frequency in frequencies([equation, *sources]).items():
            per_cell = abs(frequency.constant or 0.0) * spacing / math.sqrt(factor.data) / math.tau
            if per_cell * _FEW_CELLS > 1:
                message = f"these waves are only {1 / per_cell:.2g} cells long, too few to carry them rightly"
                hint = f"use {math.ceil(12 * per_cell):g} times as many cells each way, or a lower frequency"
                grid.binding.report.warn(message, sine.origin.span if sine.origin else slot.span, hint)
                return


def _changing_stencils(equations: list[Node]) -> list[Node]:
    return [n for n in walk(equations) if n.op == "stateful" and n.varies and isinstance(n.data[0], Stencil)]


def _absorb(grid: Entity, lattice: Lattice) -> None:
    graph, system, cells = grid.graph, grid.binding.system, grid.cells
    before = _equations(system)

    def absorbing(equation: Node, stencil: Laplace, *values: Node) -> Node:
        assert cells
        plain = Laplace(lattice).of(values[0], cells)
        return graph.replace(equation, plain, graph.combine("stateful", values, (stencil, ())))

    for place, motion in enumerate(system.motions):
        position, velocity, equation = motion
        if position.copies is cells and (squared := _factor(grid, lattice, equation, position)):
            slowness = (squared > 0).select(graph.number(1) / squared.apply("sqrt"), 0)
            values = graph.read(position), graph.read(velocity), slowness
            system.motions[place] = motion._replace(
                acceleration=absorbing(equation, OutgoingWave(lattice), *values)
            )
    for place, (re, im) in enumerate(pairwise(system.rates[:])):
        is_complex = re.slot.copies is cells and re.slot.name.endswith(".re")
        if is_complex and (factor := _factor(grid, lattice, im.rate, re.slot)):
            real, imaginary, sign = graph.read(re.slot), graph.read(im.slot), factor.apply("sign")
            for offset, rate in enumerate((re, im)):
                equation = absorbing(rate.rate, OutgoingPacket(lattice, 0), real, imaginary, sign)
                equation = absorbing(equation, OutgoingPacket(lattice, 1), imaginary, real, sign)
                system.rates[place + offset] = rate._replace(rate=equation)
    if _equations(system) == before:
        hint = "it needs u'': c^2*laplace(u), or psi': 1i*laplace(psi). To let heat out, write \"zero\""
        raise InputError(
            "this grid has no waves for its rim to absorb", grid.spec.where(GridSpec.boundary), hint
        )
