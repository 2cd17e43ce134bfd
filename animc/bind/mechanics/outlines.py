"""The outlines of bodies and walls as records, and the frames of those walls and anchors that move."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from animc import portable_math
from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.mechanics.members import changes, members_of_space, named
from animc.bind.mechanics.records import DrivenFrame, Mount, OutlineRecord, Owner
from animc.diagnostics import InputError
from animc.expr import stateful_ops
from animc.expr.derivatives import derivative
from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.sampling import PointSampler
from animc.expr.state import Numbers, Slot
from animc.expr.values import Point, WrongKind, nodes_of, rotated
from animc.geometry.path import Affine
from animc.schema.behaviour import CollisionOutline
from animc.schema.objects import BODY_KEYS, ObjectSpec

_SOLID = ("disc", "box", "polygon")
_LENGTH_BITS = 10  # a wall that stretches is rebuilt each time its length changes in so many leading bits
_CURVE_REACH = 20  # a graph counts as far up and down as so many times its width, or the view's height


def _affine(scale: Point, rotation: Node, at: Point) -> Any:
    """An `Affine` of nodes."""
    zero = rotation.graph.number(0)
    (xx, yx), (xy, yy) = rotated((scale[0], zero), rotation), rotated((zero, scale[1]), rotation)
    parts: Any = xx, xy, yx, yy, *at
    return Affine(*parts)


def placement(entity: Entity, within: Entity | None = None) -> Any:
    """The map from the entity's own coordinates to those of its scene or panel, or to a body's frame."""
    zero, one = entity.graph.number(0), entity.graph.number(1)
    result = _affine((one, one), zero, (zero, zero))
    for owner in (entity, *entity.groups_around()):
        values = owner.values
        if owner is within:
            return _affine(values[ObjectSpec.scale], zero, (zero, zero)).after(result)
        own = _affine(values[ObjectSpec.scale], values[ObjectSpec.rotation], values[ObjectSpec.at])
        result = own.after(result)
    return result


def _parts(entity: Entity) -> Iterator[Entity]:
    """It, or what a group is made of."""
    if not entity.spec.is_group:
        yield entity
    for child in entity.children if entity.spec.is_group else ():
        if child.spec.given.get(ObjectSpec.collide, True):
            yield from _parts(child)


def _outline(part: Entity, affine: Any) -> OutlineRecord | None:
    spec, graph = part.spec, part.graph
    outline = _of_curve(part) if spec.is_curve else spec.collision_outline(part.values)
    if outline is None:
        return None
    if spec.keeps_proportions and part.space.stage.spec.stretched:
        raise WrongKind(f'"{part.name}" cannot collide in a stretched view', 'remove "stretch"')
    kind, numbers, source = outline
    scales = [one.values[ObjectSpec.scale] for one in (part, *part.groups_around())]
    if any(x is not y for x, y in scales):
        if kind == "disc":
            kind, numbers = "arc", (*numbers, *numbers, graph.number(0), graph.number(math.tau))
        elif kind == "box" and numbers[2].constant != 0:
            raise WrongKind("round corners cannot collide if they are scaled unevenly", 'write its "size"')
    x, y = affine.point(*outline_formulas.center(part))
    require_known_scale(part, numbers, affine[:4], x, y)
    return OutlineRecord(named(part), kind, numbers, (*affine[:4], x, y), source)


def require_known_scale(entity: Entity, *values: Any) -> None:
    if entity.space.lacks_scale(nodes_of(values)):
        where = "a copied panel with a view" if entity.space.stage.copies else "a moving or automatic view"
        hint = "give its size in the view's units; a size that is left out is in px too"
        raise InputError(f'in {where}, "{entity.name}" cannot be measured in px', entity.spec.span, hint)


def _of_curve(curve: Entity) -> CollisionOutline:
    assert curve.samples
    graph, space = curve.graph, curve.space
    names = {name: graph.read(slot) for name, slot in curve.sample_slots.items()}
    point, ends = curve.spec.curve_extent(curve.values, names)
    across, up = space.extent(0), space.extent(1)
    if ends is None:
        if across is None or changes(curve, across):
            raise WrongKind("with a moving or automatic view, this curve has no ends", 'give it a "range"')
        spare, at = (across[1] - across[0]) / 4, outline_formulas.position(curve)[0]
        at = graph.number(0) if changes(curve, at) else at
        ends = across[0] - spare - at, across[1] + spare - at
    reach = graph.number(1e150)
    if "x" in names:
        height = abs(up[0]) + abs(up[1]) if up and not changes(curve, up) else 0.0
        reach = _CURVE_REACH * (abs(ends[0]) + abs(ends[1]) + height)
    return CollisionOutline("curve", (*ends, reach), PointSampler(point, curve.samples, curve.sample_slots))


def _changes_shape(part: Entity, outline: OutlineRecord) -> bool:
    read = outline.source.reads if isinstance(outline.source, PointSampler) else ()
    return changes(part, outline.numbers, outline.affine, tuple(map(part.graph.read, read)))


def solid_outlines(body: Entity, placed: bool = False) -> list[OutlineRecord]:
    """Those of a body, in its own frame; or `placed` in its scene or panel."""
    if problems := [error.diagnostics[0] for error in _parts_that_move(body)]:
        raise InputError(problems)
    found = []
    for part in _parts(body):
        outline = _outline(part, placement(part, body))
        if outline is None or outline.kind not in _SOLID:
            if part is body or part.spec.has(ObjectSpec.collide) or part.spec.is_wall:
                raise _not_solid(part)
            continue
        if _changes_shape(part, outline):
            if part is body:
                hint = 'keep its size and "scale" constant; to show a change, draw a second object over it'
                raise InputError(
                    f'"{part.name}" is a solid body, so it must keep its shape', part.spec.span, hint
                )
            message = f'"{part.name}" is part of a solid body, so it must keep its size and its place in that'
            raise InputError(message, part.spec.span, 'for a mere decoration, write "collide: false"')
        found.append(_outline(part, placement(part)) if placed else outline)
    if not found:
        raise WrongKind(f'"{body.name}" has no solid outline', "put a circle, a rect or a polygon in it")
    return list(filter(None, found))


def _parts_that_move(body: Entity) -> Iterator[InputError]:
    for part in list(body.subtree())[1:] if body.spec.is_rigid else ():
        for key in filter(part.spec.has, (*BODY_KEYS, ObjectSpec.charge)):
            hint = 'give that to the group; for two that differ, join two bodies with a "rod" or a "hinge"'
            yield InputError(f'a part of a rigid group cannot have "{key}"', part.spec.where(key), hint)


def _not_solid(part: Entity) -> InputError:
    spec = part.spec
    key = next(filter(spec.has, (ObjectSpec.rigid, ObjectSpec.rest_on, *BODY_KEYS)), None)
    hint = "that is a circle, a rect, a polygon, a star, or a group with one; for a stick, use a thin rect"
    return InputError(f'"{part.name}" cannot be a solid body', spec.where(key), hint)


def wall_parts(wall: Entity, role: str = "a wall") -> list[tuple[Entity, OutlineRecord]]:
    """What a wall is made of, with each outline in the coordinates of the scene or panel."""
    found = [(part, _outline(part, placement(part))) for part in _parts(wall) if not part.is_body]
    if parts := [(part, outline) for part, outline in found if outline]:
        return parts
    hint = "that takes a ground, line, circle, ellipse, arc, rect, polygon, star, curve or path"
    raise WrongKind(f'"{wall.name}" cannot be {role}', hint)


def _rounded_length(value: Numbers) -> Numbers:
    share, exponent = np.frexp(value)
    rounded = np.ldexp(np.floor(np.ldexp(share, _LENGTH_BITS) + 0.5), exponent - _LENGTH_BITS)
    return rounded if np.ndim(value) else float(rounded)


class DrivenFrames:
    """Gathers the frames that move by formulas, and finds how fast they do."""

    def __init__(self, stage: Entity) -> None:
        graph, system = stage.graph, stage.binding.system
        self.frames: list[DrivenFrame] = []
        self._rates: dict[Slot, Node] = dict.fromkeys((graph.t.data, graph.time.data), graph.number(1))
        self._rates.update(system.rates)
        for motion in system.motions:
            self._rates |= {
                motion.position: graph.read(motion.velocity),
                motion.velocity: motion.acceleration,
            }

    def rate_of(self, entity: Entity, node: Node) -> Node:
        for body in members_of_space(entity).bodies:
            own = body.values.only(ObjectSpec.at, ObjectSpec.velocity, ObjectSpec.rotation, ObjectSpec.spin)
            if any(part.op == "slot" and part.data in node.reads for part in nodes_of(tuple(own.values()))):
                hint = (
                    f"to join something to it, write {{body: {body.name}, at: [0, 0]}} as an end;"
                    ' to make a wall a part of it, put both in a "rigid" group'
                )
                raise WrongKind(f'this follows "{body.name}", and could not push back on it', hint)
        return derivative(node, self._rates)

    def mount(self, entity: Entity, pose: Sequence[Node]) -> Mount:
        """A new frame, with a copy for each of the entity's."""
        velocity = tuple(self.rate_of(entity, node) for node in pose)
        acceleration = tuple(self.rate_of(entity, node) for node in velocity)
        owner = named(entity)._replace(identity=f"{entity.identity}#{len(self.frames)}")
        self.frames.append(DrivenFrame(owner, tuple(pose), velocity, acceleration))
        return own_mount(owner)

    def mounted(
        self, part: Entity, outline: OutlineRecord, whole: bool
    ) -> Iterator[tuple[OutlineRecord, Mount]]:
        """A wall's outline in a frame in which it stands still. Unless `whole`, it may come in segments."""
        zero = part.graph.number(0)
        if not _changes_shape(part, outline):
            yield outline, Mount(None, zero)
            return
        size, angle = part.values[ObjectSpec.scale], part.values[ObjectSpec.rotation]
        is_even = True
        for group in part.groups_around():
            x, y = group.values[ObjectSpec.scale]
            size, is_even = (size[0] * x, size[1] * y), is_even and x is y
            angle += group.values[ObjectSpec.rotation]
        whole_map = placement(part)
        own = _outline(part, _affine(size, zero, (zero, zero)))
        if own and is_even and not _changes_shape(part, own):
            yield own, self.mount(part, (whole_map.dx, whole_map.dy, angle))
            return
        points = [whole_map._make(outline.affine).point(*corner) for corner in part.spec.wall(part.values)]
        if whole or not points:
            hint = 'move it with "at" and "rotation"; only a straight wall can also stretch'
            raise WrongKind(f'"{part.name}" must keep its shape while bodies touch it', hint)
        for start, end in pairwise(points):
            yield self._segment(part, outline.of, start, end)

    def _segment(self, part: Entity, owner: Owner, start: Any, end: Any) -> tuple[OutlineRecord, Mount]:
        graph, zero = part.graph, part.graph.number(0)
        way = end[0] - start[0], end[1] - start[1]
        numbers = zero, zero, graph.call(_rounded_length, length(way)), zero
        mount = self.mount(part, (*start, graph.call(portable_math.atan2, way[1], way[0])))
        return OutlineRecord(owner, "polyline", numbers, tuple(map(graph.number, Affine()))), mount


def own_mount(owner: Owner) -> Mount:
    graph = owner.present.graph
    return Mount(owner.identity, stateful_ops.row(graph, owner.copies) if owner.copies else graph.number(0))
