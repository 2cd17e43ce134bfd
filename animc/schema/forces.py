"""Forces. Each states its law for one body or one pair, and knows nothing of copies or integrators."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

from animc.expr.functions import cross, dot, length, unit
from animc.expr.graph import Node
from animc.expr.values import Value, Vector, as_point, as_triple, is_triple
from animc.schema.forms import Kind, Many, Name, SignalForm, Word
from animc.schema.keys import Key, NumberKey, PairKey, ValueKey, Values
from animc.schema.mechanics.ends import BETWEEN
from animc.schema.spec import Problem, Spec

_AMOUNT = SignalForm(Kind.NUMBER, follows_t=True)
_VECTOR = SignalForm(Kind.POINT, follows_t=True, hint='it has a direction: write [5, 0] or "polar(5, 30°)"')
_NORMAL_FIELD = SignalForm(
    Kind.NUMBER,
    follows_t=True,
    hint="write one number: above 0 it points out of the screen, and below 0 into it; "
    'a vector needs "z" in the view',
)
_LENGTH = SignalForm(Kind.LENGTH, follows_t=True, least=0)


class PointMass(NamedTuple):
    """What a force may know of a body."""

    at: Vector
    velocity: Vector
    mass: Node
    charge: Node


def _scaled(vector: Any, factor: Node) -> Vector:
    return tuple(part * factor for part in vector)


def _from_to(start: Vector, end: Vector) -> Vector:
    return tuple(map(Node.__sub__, end, start))


def _for_body(vector: Value, body: PointMass) -> Vector:
    """With as many numbers as the body's place has. One force may act in both kinds of view."""
    if len(body.at) == 3:
        return as_triple(vector)
    lies_flat = isinstance(vector, tuple) and is_triple(vector) and vector[2].constant == 0
    return as_point(vector[:2] if isinstance(vector, tuple) and lies_flat else vector)


class Force(Spec):
    """An item of `forces`."""


class BodyForce(Force):
    """A force on every body, or on those that it names."""

    on_charges: ClassVar[bool] = False  # whether it acts on what has a `charge`, and not on what has a `mass`

    bodies = Key[tuple[Word, ...]](
        Many(Name(dotted=True, indexed=True), or_one=True),
        "The ids that it acts on, or copies as in `ball[0]`; by default every body of the scene or panel.",
    )


class FieldForce(BodyForce):
    """A force on each body by itself."""

    moves_groups_whole: ClassVar[bool] = False  # then a body in a group that it acts on is left out

    def acceleration_of(self, body: PointMass, values: Values, down: float) -> Vector:
        """`down` is 1 where y points down the screen, and -1 where it points up."""
        raise NotImplementedError


class PairForce(BodyForce):
    """A force between every two of its bodies."""

    strength = NumberKey(_AMOUNT, "The constant of its law.", "1")
    softening = NumberKey(_LENGTH, "Distances count as sqrt(r² + softening²), which tames near misses.", "0")

    def pull(self, body: PointMass, other: PointMass, strength: Node) -> Node:
        """The body's acceleration towards the other at distance 1."""
        raise NotImplementedError

    def acceleration_of(self, body: PointMass, other: PointMass, values: Values) -> Vector:
        offset = _from_to(body.at, other.at)
        squared = dot(offset, offset) + values[PairForce.softening] * values[PairForce.softening]
        return _scaled(
            offset, self.pull(body, other, values[PairForce.strength]) / (squared * squared.apply("sqrt"))
        )


class Gravity(FieldForce):
    """The same acceleration for every body."""

    moves_groups_whole = True

    acceleration = ValueKey(
        SignalForm(Kind.ANY, follows_t=True),
        "A vector, or a number for straight down: along -z in a view with `z`.",
        "9.81",
    )

    def acceleration_of(self, body: PointMass, values: Values, down: float) -> Vector:
        given = values[Gravity.acceleration]
        if not isinstance(given, Node):
            return _for_body(given, body)
        zero = given.graph.number(0)
        return (zero, zero, -given) if len(body.at) == 3 else (zero, given * down)


class Drag(FieldForce):
    """A force against the motion, of size linear·v + quadratic·v²."""

    linear = NumberKey(_AMOUNT, "Force per speed.", "0")
    quadratic = NumberKey(_AMOUNT, "Force per speed squared.", "0")

    def problems(self) -> Iterator[Problem]:
        if not (self.has(Drag.linear) or self.has(Drag.quadratic)):
            yield Problem(None, 'drag needs "linear" or "quadratic"')

    def acceleration_of(self, body: PointMass, values: Values, down: float) -> Vector:
        quadratic = values[Drag.quadratic]
        resistance = values[Drag.linear] + (
            0 if quadratic.constant == 0 else quadratic * length(body.velocity)
        )
        return _scaled(body.velocity, -resistance / body.mass)


class Push(FieldForce):
    """A force of a given size and direction."""

    force = PairKey(_VECTOR, "`[fx, fy]` or `polar(size, angle)`; it may depend on `t`.", required=True)
    at = PairKey(
        SignalForm(Kind.POINT, follows_t=True),
        "Where it acts on a rigid body, in the body's own coordinates; by default at the centre of mass.",
    )

    def acceleration_of(self, body: PointMass, values: Values, down: float) -> Vector:
        return tuple(part / body.mass for part in _for_body(values[Push.force], body))


class ChargeForce(FieldForce):
    """A force on each charge from a `field`, which sees the charge's `x` and `y`."""

    on_charges = True
    references = ("field",)  # it is bound anew for each body


class Electric(ChargeForce):
    """The force q·E on every charge."""

    field = PairKey(_VECTOR, "A vector, which may depend on `x`, `y`, `z` and `t`.", required=True)

    def acceleration_of(self, body: PointMass, values: Values, down: float) -> Vector:
        return _scaled(_for_body(values[Electric.field], body), body.charge / body.mass)


class Magnetic(ChargeForce):
    """The force q·v×B on every charge."""

    field = ValueKey(
        _NORMAL_FIELD,
        "Out of the screen, or in a view with `z` a vector. It may depend on `x`, `y`, `z` and `t`.",
        required=True,
    )

    def acceleration_of(self, body: PointMass, values: Values, down: float) -> Vector:
        """`down` is here 1 where the turn from +x to +y is clockwise."""
        field = values[Magnetic.field]
        if len(body.at) == 3:
            along_z = (field.graph.number(0),) * 2 + (field,) if isinstance(field, Node) else field
            return _scaled(cross(body.velocity, as_triple(along_z)), body.charge / body.mass)
        vx, vy = body.velocity
        return _scaled((vy, -vx), -down * field * (body.charge / body.mass))


class SpringForce(Force):
    """Hooke's law between two ends."""

    references = ("between",)

    id = Key[Word | None](Name(), "The name that formulas read its `tension` by.")
    between = BETWEEN
    stiffness = NumberKey(_AMOUNT, "Force per extension.", required=True)
    length = NumberKey(_LENGTH, "The length at rest.", "0")
    damping = NumberKey(_AMOUNT, "Force per speed of extension.", "0")

    def problems(self) -> Iterator[Problem]:
        if self.was_read(SpringForce.between) and len(self.between) != 2:
            yield Problem(SpringForce.between, "a spring has two ends", "for example between: [ball, [0, 2]]")

    def force_on(self, end: PointMass, other: PointMass, values: Values) -> Vector:
        return _scaled(unit(_from_to(end.at, other.at)), self.tension(end, other, values))

    def tension(self, end: PointMass, other: PointMass, values: Values) -> Node:
        offset = _from_to(end.at, other.at)
        along = unit(offset)
        tension = values[SpringForce.stiffness] * (length(offset) - values[SpringForce.length])
        if values[SpringForce.damping].constant != 0:
            tension += values[SpringForce.damping] * dot(_from_to(end.velocity, other.velocity), along)
        return tension


class Attraction(PairForce):
    """Newton's inverse square between masses."""

    strength = NumberKey(_AMOUNT, "The gravitational constant.", "1")

    def pull(self, body: PointMass, other: PointMass, strength: Node) -> Node:
        return strength * other.mass


class Coulomb(PairForce):
    """The inverse square between charges. An object with a `charge` that is not a body stays in place."""

    on_charges = True

    strength = NumberKey(_AMOUNT, "Coulomb's constant.", "1")

    def pull(self, body: PointMass, other: PointMass, strength: Node) -> Node:
        return -strength * body.charge / body.mass * other.charge


FORCE_TYPES: dict[str, type[Spec]] = {
    "gravity": Gravity,
    "drag": Drag,
    "spring": SpringForce,
    "attraction": Attraction,
    "coulomb": Coulomb,
    "push": Push,
    "electric": Electric,
    "magnetic": Magnetic,
}
