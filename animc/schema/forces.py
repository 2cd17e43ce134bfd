"""Forces. Each states its law for one body or one pair, and knows nothing of copies or integrators."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from animc.expr.functions import dot, length, unit
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point, as_point
from animc.schema.keys import Key, Kind, Many, Name, Problem, SignalForm, Spec, Word

_AMOUNT = SignalForm(Kind.NUMBER, follows_t=True)
_LENGTH = SignalForm(Kind.LENGTH, follows_t=True, least=0)


class PointMass(NamedTuple):
    """What a force may know of a body."""

    at: Point
    velocity: Point
    mass: Node
    charge: Node


def _scaled(vector: Point, factor: Node) -> Point:
    return vector[0] * factor, vector[1] * factor


def _from_to(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1]


class Force(Spec):
    pass


class _OnBodies(Force):
    bodies = Key[tuple[Word, ...]](
        Many(Name(), or_one=True), "The ids that it acts on; by default every body of the scene or panel."
    )


class FieldForce(_OnBodies):
    def acceleration_of(self, body: PointMass, values: Mapping[str, Any], down: float) -> Point:
        """`down` is 1 where y points down the screen, and -1 where it points up."""
        raise NotImplementedError


class PairForce(_OnBodies):
    softening = Key[Signal](
        _LENGTH, "Distances count as sqrt(r² + softening²), which tames near misses.", "0"
    )

    def pull(self, body: PointMass, other: PointMass, strength: Node) -> Node:
        """The body's acceleration towards the other at distance 1."""
        raise NotImplementedError

    def acceleration_of(self, body: PointMass, other: PointMass, values: Mapping[str, Any]) -> Point:
        offset = _from_to(body.at, other.at)
        squared = dot(offset, offset) + values["softening"] * values["softening"]
        return _scaled(offset, self.pull(body, other, values["strength"]) / (squared * squared.apply("sqrt")))


class Gravity(FieldForce):
    """The same acceleration for every body."""

    acceleration = Key[Signal](
        SignalForm(Kind.ANY, follows_t=True), "A vector, or a number for straight down the screen.", "9.81"
    )

    def acceleration_of(self, body: PointMass, values: Mapping[str, Any], down: float) -> Point:
        given = values["acceleration"]
        return (given.graph.number(0), given * down) if isinstance(given, Node) else as_point(given)


class Drag(FieldForce):
    """A force against the motion, of size linear·v + quadratic·v²."""

    linear = Key[Signal](_AMOUNT, "Force per speed.", "0")
    quadratic = Key[Signal](_AMOUNT, "Force per speed squared.", "0")

    def problems(self) -> Iterator[Problem]:
        if not (self.has("linear") or self.has("quadratic")):
            yield Problem(None, 'drag needs "linear" or "quadratic"')

    def acceleration_of(self, body: PointMass, values: Mapping[str, Any], down: float) -> Point:
        quadratic = values["quadratic"]
        resistance = values["linear"] + (0 if quadratic.constant == 0 else quadratic * length(body.velocity))
        return _scaled(body.velocity, -resistance / body.mass)


class SpringForce(Force):
    """Hooke's law between two ends."""

    between = Key[tuple[Signal, ...]](
        Many(SignalForm(Kind.POINT, follows_t=True)),
        "The two ends, each an id, one copy such as `bead[0]`, or a point.",
        required=True,
    )
    stiffness = Key[Signal](_AMOUNT, "Force per extension.", required=True)
    length = Key[Signal](_LENGTH, "The length at rest.", "0")
    damping = Key[Signal](_AMOUNT, "Force per speed of extension.", "0")

    def problems(self) -> Iterator[Problem]:
        if "between" in self.given and len(self.between) != 2:
            yield Problem("between", "a spring has two ends", "for example between: [ball, [0, 2]]")

    def force_on(self, end: PointMass, other: PointMass, values: Mapping[str, Any]) -> Point:
        offset = _from_to(end.at, other.at)
        along = as_point(unit(offset))
        tension = values["stiffness"] * (length(offset) - values["length"])
        if values["damping"].constant != 0:
            tension += values["damping"] * dot(_from_to(end.velocity, other.velocity), along)
        return _scaled(along, tension)


class Attraction(PairForce):
    """Newton's inverse square between masses."""

    strength = Key[Signal](_AMOUNT, "The gravitational constant.", "1")

    def pull(self, body: PointMass, other: PointMass, strength: Node) -> Node:
        return strength * other.mass


class Coulomb(PairForce):
    """The inverse square between charges. An object with a `charge` that is not a body stays in place."""

    strength = Key[Signal](_AMOUNT, "Coulomb's constant.", "1")

    def pull(self, body: PointMass, other: PointMass, strength: Node) -> Node:
        return -strength * body.charge / body.mass * other.charge


FORCE_TYPES: dict[str, type[Spec]] = {
    "gravity": Gravity,
    "drag": Drag,
    "spring": SpringForce,
    "attraction": Attraction,
    "coulomb": Coulomb,
}
