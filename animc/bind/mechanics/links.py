"""Rods and ropes: the values that they add, and their records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.lazy import Lazy
from animc.bind.mechanics.bodies import require_constant
from animc.bind.mechanics.ends import JointEnd, all_present, bind_end, joint_record, minus, require_one
from animc.bind.mechanics.members import changes, frozen, members_of_space
from animc.bind.mechanics.outlines import DrivenFrames, require_known_scale
from animc.bind.mechanics.records import JointRecord
from animc.bind.mechanics.starts import rowwise
from animc.bind.mechanics.targets import required_object, total_for_target
from animc.diagnostics import InputError
from animc.expr.functions import dot
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point, WrongKind, map_nodes
from animc.geometry.collision import ropes
from animc.schema.mechanics.apparatus import COURSE, FIRST_END, SECOND_END, LinkSpec, PulleySpec, RopeSpec
from animc.schema.objects import ObjectSpec


def _circles(numbers: Sequence[float]) -> list[ropes.Circle]:
    return list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True))


def _signed_radii(up: float, *numbers: float) -> list[float]:
    return [circle[2] for circle in ropes.wound(_circles(numbers), up)]


def _rope_length(*numbers: float) -> list[float]:
    return [ropes.length_of(_circles(numbers))]


class Link:
    """A rod or a rope."""

    def __init__(self, entity: Entity[LinkSpec]) -> None:
        self.entity, spec = entity, entity.spec
        self._ends: Lazy[list[JointEnd]] = entity.lazy(
            "between", spec.where(LinkSpec.between), self._bind_ends
        )
        self._starts: Lazy[list[Node]] = entity.lazy("length", spec.span, self._bind_starts, once=True)
        self._pulleys: list[Reference] = []
        for key, place in ((FIRST_END, 0), (SECOND_END, -1)):
            entity.declare(key, partial(self._around, place))
        if not spec.has(LinkSpec.length):
            entity.declare(LinkSpec.length, self._length)
        if spec.has(RopeSpec.over):
            entity.declare(COURSE, self._course)
        entity.derived["tension"] = lambda: members_of_space(entity).result(entity, "tension")

    def _bind_ends(self) -> list[JointEnd]:
        """With the pulleys between them."""
        entity, spec = self.entity, self.entity.spec
        if len(spec.between) != 2:
            raise InputError([])  # reported when the file was read
        first, second = (bind_end(entity, written) for written in spec.between)
        if not (first.body or second.body):
            hint = 'give one end a "mass"; to merely draw it, use a "line"'
            if spec.has(RopeSpec.over):
                hint = 'give one end a "mass"; a pulley stays in place, and cannot hang in a rope'
            raise WrongKind("neither end of this is a body", hint)
        if first.shares_body(second) and not spec.has(RopeSpec.over):
            raise WrongKind("both ends of this are on the same body", "make one a point")
        return [first, *map(self._pulley, spec.get(RopeSpec.over)), second]

    def _pulley(self, signal: Signal) -> JointEnd:
        found, zero = required_object(self.entity, signal, "over"), self.entity.graph.number(0)
        pulley = found.entity
        if not isinstance(pulley.spec, PulleySpec):
            raise InputError(f'"{found.name}" is no pulley', signal.span, 'give it "type: pulley"')
        require_one(self.entity, found, signal.span)
        place = outline_formulas.position(pulley)
        if changes(pulley, place):
            hint = "a pulley that moves with its load is not supported"
            raise InputError("a pulley must stay in place", pulley.spec.where(ObjectSpec.at), hint)
        require_constant(pulley, PulleySpec.radius, pulley.values[PulleySpec.radius])
        require_known_scale(pulley, place, pulley.values[PulleySpec.radius])
        self._pulleys.append(found)
        end = JointEnd(map_nodes(found.selected, place), found.present())
        return end._replace(body=found, own=(zero, zero)) if pulley.spec.has_inertia else end

    def _bind_starts(self) -> list[Node]:
        """The x, y and signed radius of each end and pulley, at the start."""
        entity, zero, ends = self.entity, self.entity.graph.number(0), self._ends.get()
        radii = [zero, *(one.selected(one.entity.values[PulleySpec.radius]) for one in self._pulleys), zero]
        numbers = [
            node
            for end, radius in zip(ends, radii, strict=True)
            for node in (*(frozen(entity, "start", part) for part in end.place), radius)
        ]
        up = entity.graph.number(-entity.space.direction(1))
        signed = [rowwise(_signed_radii, place, up, *numbers) for place in range(1, len(ends) - 1)]
        numbers[5:-3:3] = [frozen(entity, "side", node) for node in signed]
        return numbers

    def _around(self, place: int) -> Point:
        return minus(self._ends.get()[place].place, outline_formulas.origin(self.entity))

    def _length(self) -> Node:
        return frozen(self.entity, "length", rowwise(_rope_length, 0, *self._starts.get()))

    def _course(self) -> tuple[tuple[Node, ...], ...]:
        return tuple((*self._around(n), radius) for n, radius in enumerate(self._starts.get()[5:-3:3], 1))

    def spins_of(self, pulley: Entity) -> Iterator[tuple[Node, Node]]:
        """For each time that it passes over a pulley: how many of its copies do, and their summed spin."""
        present = all_present(self.entity, self._ends.get())
        for place, found in enumerate(self._pulleys, 1):
            if found.entity is pulley:
                spin = present.select(self._speed() / self._starts.get()[3 * place + 2], 0)
                yield (
                    total_for_target(self.entity, found, present),
                    total_for_target(self.entity, found, spin),
                )

    def _speed(self) -> Node:
        """How fast the rope runs from its first end towards its second.

        While it is slack, its ends disagree, and it runs only as fast as the one gives and the other takes.
        """
        ends, starts = self._ends.get(), self._starts.get()
        both = (ends[0], starts[3:6], 1), (ends[-1], starts[-6:-3], -1)
        one, *others = (self._speed_at(*side) for side in both if side[0].body)
        for other in others:
            one = one.apply("min", other.apply("max", 0)).apply("max", other.apply("min", 0))
        return one

    @staticmethod
    def _speed_at(end: JointEnd, pulley: Sequence[Node], way: int) -> Node:
        x, y, radius = pulley
        dx, dy = minus((x, y), end.place)
        square = (dx * dx + dy * dy).apply("max", radius * radius)
        free = way * (square - radius * radius).apply("sqrt")  # as far as where it meets the pulley
        return dot(end.velocity(), (free * dx + radius * dy, free * dy - radius * dx)) / square

    def _rotation(self, pulley: JointEnd) -> Node:
        found = pulley.body
        return (
            found.selected(found.entity.values[ObjectSpec.rotation]) if found else self.entity.graph.number(0)
        )

    def _room(self, end: JointEnd) -> Node:
        """How far its body reaches above the end, and so stops it short of a pulley."""
        space, zero = self.entity.space, self.entity.graph.number(0)
        if not (end.body and self._pulleys):
            return zero
        body, up = end.body.entity, -space.direction(1)
        top = up * outline_formulas.position(body)[1] + outline_formulas.reach(body, (zero, zero + up))
        is_unknown = self.entity.binding.reads_bbox([top]) or space.lacks_scale([top])
        return zero if is_unknown else end.body.selected(top) - up * end.place[1]

    def record(self, frames: DrivenFrames) -> JointRecord:
        entity, ends, starts = self.entity, self._ends.get(), self._starts.get()
        numbers = [entity.values[LinkSpec.length]]
        require_constant(entity, LinkSpec.length, numbers[0], "to haul a load, move the other end instead")
        if not isinstance(entity.spec, RopeSpec):
            return joint_record(entity, "rod", ends, frames)._replace(numbers=tuple(numbers))
        for place, end in enumerate(ends):
            x, y, radius = starts[3 * place : 3 * place + 3]
            more = self._room(end) if place in (0, len(ends) - 1) else self._rotation(end)
            numbers += radius, x, y, frozen(entity, "start", more)
        return joint_record(entity, "rope", ends, frames)._replace(numbers=tuple(numbers))
