"""What the mechanics solver is given: the bodies, walls and joints of one scene or panel, as formulas."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from animc.diagnostics import Span
from animc.expr.graph import Node
from animc.expr.state import Population, Slot
from animc.expr.values import Point

if TYPE_CHECKING:
    from animc.expr.sampling import PointSampler
    from animc.geometry.collision.shapes import ShapeKind
    from animc.geometry.svg_path import SvgPath

NO_FRICTION = -1.0  # the coefficient of what names none, and so leaves it to its partner


class Owner(NamedTuple):
    """The object that a record stands for."""

    identity: str
    name: str
    span: Span
    copies: Population | None
    present: Node


class OutlineRecord(NamedTuple):
    """A `CollisionShape` for each copy of an object."""

    of: Owner
    kind: ShapeKind
    numbers: tuple[Node, ...]
    affine: tuple[Node, ...]
    source: SvgPath | PointSampler | None = None


class BodyRecord(NamedTuple):
    """A body, or a pulley with inertia. Its frame has its origin at `at`."""

    of: Owner
    translation: tuple[Slot, ...]  # x, y, vx, vy; none for a pulley
    rotation: Slot | None
    spin: Slot | None  # only if forces can turn it
    hits: Slot | None
    origin: Point  # of the coordinates that x and y are in
    centre: Point  # of its mass, in its frame
    mass: Node
    inertia: Node
    edges: tuple[Node, ...]  # that it bounces off: least x, most x, least y, most y
    acceleration: tuple[Node, ...]  # from applied forces: along x and y, and angular

    @property
    def variables(self) -> list[Slot]:
        """Those that the solver changes."""
        turning = (self.rotation, self.spin) if self.spin else ()
        return [slot for slot in (*self.translation, *turning, self.hits) if slot]


class DrivenFrame(NamedTuple):
    """The frame of a wall or an anchor that moves by formulas. Each has x, y and an angle."""

    of: Owner
    pose: tuple[Node, ...]
    velocity: tuple[Node, ...]
    acceleration: tuple[Node, ...]


class Mount(NamedTuple):
    """The frame that something is fixed in."""

    identity: str | None  # of a body or a driven frame; None for the world
    row: Node  # which of its copies


class ColliderRecord(NamedTuple):
    outline: OutlineRecord  # in the frame of its mount
    mount: Mount
    is_wall: bool
    meets_others: bool  # if not, it only bounces off its edges
    layer: Node  # the copy of the panel that it is in
    friction: Point  # static and kinetic
    restitution: Node


class Attachment(NamedTuple):
    mount: Mount
    point: Point  # in that frame


class JointRecord(NamedTuple):
    """The first attachment is on a body, unless it is a rod or a rope. A rope has its pulleys between."""

    of: Owner
    kind: Literal["rod", "rope", "hinge", "track"]
    attachments: tuple[Attachment, ...]
    # Of a rod, its length. Of a track, the row of its outline, the bead's friction and its own. Of a rope,
    # its length, and then for each attachment its signed radius, its x and y at the start, and a pulley's
    # rotation then, or the room that an end needs.
    numbers: tuple[Node, ...] = ()
    motor: tuple[Node, ...] = ()  # its spin, and the rate of that
    outline: OutlineRecord | None = None  # of a track
    restitution: Node | None = None  # at the ends of a track


class Mechanism(NamedTuple):
    span: Span
    solution: Slot  # holds a `Solution`
    bodies: tuple[BodyRecord, ...]
    driven: tuple[DrivenFrame, ...]
    colliders: tuple[ColliderRecord, ...]
    joints: tuple[JointRecord, ...]
    rosters: tuple[Slot, ...]  # of all the copies among those

    def owned_records(self) -> list[tuple[Owner, tuple]]:
        """Each record, with the object that it stands for."""
        found: list[tuple[Owner, tuple]] = [(one.outline.of, one) for one in self.colliders]
        return found + [
            (one.of, one) for records in (self.bodies, self.driven, self.joints) for one in records
        ]
