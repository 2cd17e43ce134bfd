"""What the simulation is given: variables, equations, events and copies. All shorthand has been expanded."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from animc.diagnostics import Span
from animc.expr.graph import Node
from animc.expr.state import Population, Slot

if TYPE_CHECKING:
    from animc.bind.circuits.records import Circuit
    from animc.bind.mechanics.records import Mechanism
    from animc.expr.grids.lattice import Lattice


def nodes_in(item: Any) -> Iterator[Node]:
    """Every node in a record of this module, a list or a node."""
    if isinstance(item, Node):
        yield item
    elif isinstance(item, tuple | list):
        for part in item:
            yield from nodes_in(part)


def slots_in(item: Any) -> Iterator[Slot]:
    """Every slot that such a record names or reads."""
    if isinstance(item, Slot):
        yield item
    elif isinstance(item, Node):
        yield from item.reads
    elif isinstance(item, tuple | list):
        for part in item:
            yield from slots_in(part)


class Rate(NamedTuple):
    """A first-order equation."""

    slot: Slot
    rate: Node


class Motion(NamedTuple):
    """A second-order equation."""

    position: Slot
    velocity: Slot
    acceleration: Node


class Assignment(NamedTuple):
    slot: Slot
    value: Node
    row: Node | None = None  # which of the slot's copies, where that is not the one that fires


class Condition(NamedTuple):
    """A `when` trigger."""

    holds: Node
    margin: Node  # negative while the condition is false and positive once true; it guides the search
    status: Slot  # whether the condition held when last tested
    tie: Node | None = None  # true at birth, if the condition holds only because <= includes equality


class Timer(NamedTuple):
    """An `at` or `every` trigger."""

    due: Slot
    following: Node  # the next due time, once a firing has been counted
    allowed: Node  # false once the object is removed


class Contact(NamedTuple):
    """A boundary on which a position can come to rest."""

    position: Slot
    velocity: Slot
    resting: Slot
    boundary: Node
    side: float  # 1 if the position belongs above the boundary, -1 if below
    acceleration: Node  # as it would be without the boundary
    holds: Node  # whether the boundary is there, as under a ball on a table
    moves: bool  # whether the boundary moves, and so takes what rests on it along


class Event(NamedTuple):
    name: str
    span: Span
    copies: Population | None
    firings: Slot
    condition: Condition | None = None
    timer: Timer | None = None
    guard: Node | None = None
    steps: tuple[tuple[Assignment, ...], ...] = ()
    contact: Contact | None = None
    stop: bool = False
    pause: Node | None = None
    id: str | None = None
    together: bool = False  # its copies fire at once, even if they read each other

    @property
    def logged(self) -> bool:
        return self.stop or self.pause is not None or self.id is not None


class Emitter(NamedTuple):
    """Its nodes and slots have a value for each enclosing copy."""

    rate: Node | None
    burst: Node
    start: Node
    end: Node
    allowed: Node
    births: Slot  # how many there have been
    accrued: Slot  # the integral of a varying rate


class Copies(NamedTuple):
    population: Population
    span: Span
    number: Node | None  # its `count`
    emitter: Emitter | None
    birth: Slot | None
    death: Slot | None


class Collider(NamedTuple):
    copies: Population | None
    is_cart: bool
    state: tuple[Slot, ...]  # x, y, vx, vy, hits
    shape: tuple[Node, ...]  # its centre's offset (2), half size (2), mass, restitution, limits (4), presence


class WallSegment(NamedTuple):
    copies: Population | None
    segment: tuple[Node, ...]  # start (2), end (2), restitution, presence


class CollisionWorld(NamedTuple):
    """All that collides in one scene or panel."""

    span: Span
    colliders: tuple[Collider, ...]
    walls: tuple[WallSegment, ...]


class HeldCells(NamedTuple):
    """An entry of a grid's `fixed`."""

    span: Span
    where: Node
    values: tuple[tuple[Slot, Node], ...]


class Grid(NamedTuple):
    """Its equations and events are among all the others."""

    name: str
    span: Span
    cells: Population
    lattice: Lattice
    variables: tuple[Slot, ...]
    held: tuple[HeldCells, ...]


@dataclass
class System:
    """All that the simulation steps."""

    starts: dict[Slot, Node] = field(default_factory=dict)  # every variable, each after those that it needs
    rates: list[Rate] = field(default_factory=list)
    motions: list[Motion] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    copies: list[Copies] = field(default_factory=list)  # outer ones first
    collision_worlds: list[CollisionWorld] = field(default_factory=list)
    mechanisms: list[Mechanism] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    circuits: list[Circuit] = field(default_factory=list)  # one at most
    variable_groups: list[tuple[Slot, ...]] = field(default_factory=list)  # each of one point or one body
    shown: list[Slot] = field(default_factory=list)  # the variables that users know by name

    def variable(self, slot: Slot, start: Node, shown: bool = False) -> Slot:
        self.starts[slot] = start
        if shown:
            self.shown.append(slot)
        return slot

    def nodes(self) -> Iterator[Node]:
        stepped = self.rates, self.motions, self.events, self.copies, self.collision_worlds, self.mechanisms
        return nodes_in([*self.starts.values(), *stepped, self.grids, self.circuits])
