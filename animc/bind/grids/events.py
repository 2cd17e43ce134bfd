"""A grid's events. Each is one event of the simulation, which assigns to all the cells that take part."""

from __future__ import annotations

from typing import cast

from animc.bind.entity import Entity
from animc.bind.formulas.signals import bind_signal
from animc.bind.grids.functions import any_cell
from animc.bind.physics.events import bind_event, counter
from animc.bind.physics.system import Assignment, Event, nodes_in
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.signal import Formula
from animc.expr.state import Slot
from animc.schema.dynamics import EventSpec
from animc.schema.forms import SignalForm


def bind_grid_event(grid: Entity, spec: EventSpec, place: int) -> list[Event]:
    graph, tests = grid.graph, counter(grid, "tests")

    def condition(key: str) -> Node:
        if key not in spec.given:
            return graph.number(1)
        site = grid.site(f"events[{place}].{key}", True, firing=graph.read(tests))
        return bind_signal(spec.given[key], cast(SignalForm, EventSpec.when.form), site).truth()

    holds = condition(EventSpec.when)
    if not holds.copies:
        event = _checked(grid, bind_event(grid, spec, place), spec)
        if not (event.guard and event.guard.copies):
            return [event]
        chosen = _cell_variable(grid, "chosen")
        choice = Assignment(chosen, event.guard)
        event = _only_in(chosen, event.guard, grid, event)
        return [event._replace(steps=((choice,), *event.steps))]

    # After every step, one event finds the cells in which the condition has turned true, and another acts.
    each_step = {"every": Formula.read("dt", spec.where(EventSpec.when))}
    actions = {key: value for key, value in spec.given.items() if key not in (EventSpec.when, EventSpec.if_)}
    test = bind_event(grid, EventSpec(each_step, spec.span), place)
    event = _checked(
        grid, bind_event(grid, EventSpec(actions | each_step, spec.span, spec.spans), place), spec
    )
    chosen, held = _cell_variable(grid, "chosen"), _cell_variable(grid, "held")
    found = (
        Assignment(chosen, holds & ~graph.read(held) & condition(EventSpec.if_)),
        Assignment(held, holds),
        Assignment(tests, graph.read(tests) + 1),
    )
    event = _only_in(chosen, graph.read(chosen), grid, event)
    # Where the event has made it false, it may fire again. Where it has made it true, it is yet to fire.
    released = Assignment(held, graph.read(held) & holds)
    return [test._replace(steps=(found,)), event._replace(steps=(*event.steps, (released,)))]


def _cell_variable(grid: Entity, name: str) -> Slot:
    slot = grid.graph.slot(f"{grid.name}.{name}", grid.cells, span=grid.spec.span)
    return grid.binding.system.variable(slot, grid.graph.number(0))


def _only_in(chosen: Slot, guard: Node, grid: Entity, event: Event) -> Event:
    """The event, fired if the guard holds in any cell, and assigning only to the chosen ones."""
    assert grid.lattice

    def masked(part: Assignment) -> Assignment:
        if part.slot.copies is not grid.cells:
            return part
        return part._replace(value=grid.graph.read(chosen).select(part.value, grid.graph.read(part.slot)))

    steps = tuple(tuple(map(masked, step)) for step in event.steps)
    return event._replace(guard=any_cell(grid.lattice.get(), guard), steps=steps)


def _checked(grid: Entity, event: Event, spec: EventSpec) -> Event:
    """Refuses a value for each cell where there can be only one."""
    timer = event.timer.following if event.timer else None
    at = grid.binding.system.starts[event.timer.due] if event.timer else None
    if any(node.copies for node in nodes_in([at, timer, event.pause])):
        hint = 'for a time of its own in each cell, write "when: t > ..."'
        raise InputError("all cells take an event together, so its times cannot differ", spec.span, hint)
    for part in (part for step in event.steps for part in step):
        if part.value.copies not in (None, part.slot.copies) or (part.row and part.row.copies):
            hint = "set it to one number, such as the sum or the mean of the cells"
            raise InputError(f"each cell would set {part.slot.name} to its own value", spec.span, hint)
    return event
