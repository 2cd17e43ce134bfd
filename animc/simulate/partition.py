"""Splits a system into islands of coupled variables, so that an event splits the step only for its own."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from animc.bind.physics.system import Copies, System, nodes_in, slots_in
from animc.expr.graph import Node, walk
from animc.expr.state import TIME, Population, Slot, T, is_within
from animc.simulate.particles.copy_rows import Spawner


@dataclass(eq=False)
class IslandPlan:
    """The equations, events and slots of one island."""

    system: System = field(default_factory=System)
    slots: list[Slot] = field(default_factory=list)  # every slot that stepping it changes
    sources: list[IslandPlan] = field(default_factory=list)  # the islands that its births read
    independent: Population | None = None  # set if it is one population whose copies never interact
    deaths_matter: bool = False  # whether anything in it depends on which copies are alive


class _UnionFind:
    """Disjoint sets of the slots that change. Other slots are ignored."""

    def __init__(self, slots: Iterable[Slot]) -> None:
        self.parent = {slot: slot for slot in sorted(set(slots), key=lambda slot: slot.index)}

    def find(self, slot: Slot) -> Slot:
        while self.parent[slot] is not slot:
            self.parent[slot] = self.parent[self.parent[slot]]  # path halving
            slot = self.parent[slot]
        return slot

    def roots(self, slots: Iterable[Slot]) -> list[Slot]:
        return sorted({self.find(slot) for slot in slots if slot in self.parent}, key=lambda slot: slot.index)

    def join(self, slots: Iterable[Slot]) -> None:
        roots = self.roots(slots)
        for other in roots[1:]:
            self.parent[other] = roots[0]


def partition(system: System, spawner: Spawner) -> list[IslandPlan]:
    """The islands, each after its `sources`."""
    groups = _UnionFind(_changing_slots(system, spawner))
    for item in (*system.variable_groups, *system.rates, *system.motions, *system.events, *system.grids):
        groups.join(slots_in(item))
    for collision_world in (*system.collision_worlds, *system.mechanisms, *system.circuits):
        groups.join(slots_in(collision_world))
    counters = {slot for copies in system.copies if copies.emitter for slot in _counters(copies)}
    for copies in system.copies:
        population = copies.population
        own = [slot for slot in spawner.columns[population] if slot not in counters]
        outer = [population.parent.roster] if population.parent else []
        groups.join([population.roster, *own, *_counters(copies), *outer])

    reads = {
        c.population: [slot for node in _initial_values(system, c) for slot in node.reads]
        for c in system.copies
        if c.population.dynamic
    }
    # A source must be replayable by itself, so one that has sources of its own is merged with its reader.
    for population, slots in reads.items():
        home = groups.find(population.roster)
        dependents = {
            groups.find(p.roster) for p in reads if set(groups.roots(reads[p])) - {groups.find(p.roster)}
        }
        groups.join([home, *dependents.intersection(groups.roots(slots))])
    return _island_plans(system, groups, reads, counters)


def _counters(copies: Copies) -> list[Slot]:
    """The slots in which an emitter counts its births."""
    return [copies.emitter.births, copies.emitter.accrued] if copies.emitter else []


def _initial_values(system: System, copies: Copies) -> list[Node]:
    """The nodes that are evaluated when one of these copies is born during the run."""
    if all(
        other.emitter is None for other in system.copies if is_within(copies.population, other.population)
    ):
        return []
    return [start for slot, start in system.starts.items() if slot.copies is copies.population]


def _changing_slots(system: System, spawner: Spawner) -> Iterable[Slot]:
    yield from (rate.slot for rate in system.rates)
    yield from (slot for motion in system.motions for slot in motion[:2])
    for collision_world in system.collision_worlds:
        yield from (slot for collider in collision_world.colliders for slot in collider.state)
    for mechanism in system.mechanisms:
        yield mechanism.solution
        yield from (slot for body in mechanism.bodies for slot in body.variables)
    yield from (circuit.solution for circuit in system.circuits)
    for grid in system.grids:
        yield from grid.variables
    for event in system.events:
        yield from (part.slot for step in event.steps for part in step)
        records = (event, event.condition, event.timer, event.contact)
        yield from (item for record in records if record for item in record if isinstance(item, Slot))
    for copies in system.copies:
        yield from _counters(copies)
        if copies.population.dynamic:
            yield from (copies.population.roster, *spawner.columns[copies.population])


def _island_plans(
    system: System, groups: _UnionFind, reads: dict[Population, list[Slot]], counters: set[Slot]
) -> list[IslandPlan]:
    parts: dict[Slot, IslandPlan] = {}
    for slot in groups.parent:
        parts.setdefault(groups.find(slot), IslandPlan()).slots.append(slot)
    for rate in system.rates:
        parts[groups.find(rate.slot)].system.rates.append(rate)
    for motion in system.motions:
        parts[groups.find(motion.position)].system.motions.append(motion)
    for event in system.events:
        parts[groups.find(event.firings)].system.events.append(event)
    for collision_world in system.collision_worlds:
        owner = parts[groups.find(collision_world.colliders[0].state[0])]
        owner.system.collision_worlds.append(collision_world)
    for mechanism in system.mechanisms:
        parts[groups.find(mechanism.solution)].system.mechanisms.append(mechanism)
    for circuit in system.circuits:
        parts[groups.find(circuit.solution)].system.circuits.append(circuit)
    for grid in system.grids:
        for root in groups.roots(grid.variables):
            parts[root].system.grids.append(grid)
    born_with: dict[IslandPlan, list[Node]] = {part: [] for part in parts.values()}
    for copies in system.copies:
        if copies.population.dynamic:
            part = parts[groups.find(copies.population.roster)]
            part.system.copies.append(copies)
            born_with[part] += _initial_values(system, copies)
            sources = (parts[root] for root in groups.roots(reads[copies.population]))
            part.sources += [
                source for source in sources if source is not part and source not in part.sources
            ]
    for part in parts.values():
        own = part.system
        nodes = [*nodes_in([own.rates, own.motions, own.events, own.grids]), *born_with[part]]
        rosters = {
            slot.copies for node in nodes for slot in node.reads if slot.copies and slot is slot.copies.roster
        }
        part.deaths_matter = bool(own.collision_worlds or own.mechanisms or own.circuits) or any(
            copies.dynamic for copies in rosters
        )
        part.independent = _independent_population(part, nodes, rosters, counters)
    return sorted(parts.values(), key=lambda part: bool(part.sources))


def _independent_population(
    part: IslandPlan, nodes: list[Node], rosters: set[Population], counters: set[Slot]
) -> Population | None:
    """The island's population, if it is the only one and each copy can be stepped on its own clock."""
    populations = {slot.copies for slot in part.slots if slot not in counters}
    population, system = next(iter(populations), None), part.system
    if (
        population is None
        or len(populations) > 1
        or system.collision_worlds
        or system.mechanisms
        or system.grids
        or not (system.events or system.copies)
    ):
        return None
    if any(is_within(read, population) for read in rosters):
        return None
    if any(event.logged or any(p.row for step in event.steps for p in step) for event in system.events):
        return None
    # With a clock for each copy, only values of the scene and of the copies themselves can depend on t.
    timed = (node for node in walk(nodes) if any(slot.index in (T, TIME) for slot in node.reads))
    return None if any(node.each or node.copies not in (None, population) for node in timed) else population
