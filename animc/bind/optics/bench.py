"""Gathers what rays can meet in one scene or panel, as recipes and the formulas of their numbers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from animc.bind.entity import Entity, Space
from animc.bind.group_matrices import matrix_of
from animc.bind.groups.pins import is_pinned
from animc.bind.optics.curves import curve_outline
from animc.bind.optics.presence import Presences
from animc.bind.optics.recipes import Outline, Recipe, Workshop
from animc.bind.outline_formulas import center
from animc.bind.records import wavelength_node
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.loops.body import NotPure, close, variable
from animc.expr.state import Slot
from animc.expr.values import WrongKind, rotated
from animc.geometry.optics.tracer import Role
from animc.geometry.path import Affine
from animc.schema.keys import Key, NumberKey
from animc.schema.objects import ObjectSpec
from animc.schema.optics.keys import LensSpec, OpticalKeys

_MODE, _CORNER = Key[str].named("mode"), NumberKey.named("corner")
_LEAST_DISPERSION = 1e-6  # from violet to red; less comes from a formula for other units


def own_map(entity: Entity) -> Any:
    """An Affine of nodes, from its own coordinates to those of its `at`."""
    values, zero = entity.values, entity.graph.number(0)
    (across, up), angle = values[ObjectSpec.scale], values[ObjectSpec.rotation]
    (xx, yx), (xy, yy) = rotated((across, zero), angle), rotated((zero, up), angle)
    return _affine(xx, xy, yx, yy, *values[ObjectSpec.at])


def outer_map(entity: Entity) -> Any:
    """From the coordinates of its `at` to those of its scene, its panel or its pinned group."""
    affine = _affine(*map(entity.graph.number, Affine()))
    for group in entity.groups_around():
        if is_pinned(group):
            break
        if matrix := matrix_of(group):
            affine = _affine(*matrix[0], *matrix[1], *[entity.graph.number(0)] * 2).after(affine)
        affine = own_map(group).after(affine)
    return affine


def _affine(*nodes: Any) -> Any:
    return Affine(*nodes)


class Bench:
    """`inputs` are the numbers that the workshop takes, and `rosters` say which copies there are."""

    def __init__(self, space: Space, presences: Presences) -> None:
        self._presences = presences
        self.inputs: list[Node] = []
        self.rosters: dict[Slot, None] = {}
        members = (one for one in space.stage.subtree() if one.space is space and one.spec.is_optical)
        recipes = [self._recipe(one) for one in members if isinstance(one.spec, OpticalKeys | LensSpec)]
        self.workshop = Workshop(recipes, space.stage.copies, [slot.index for slot in self.rosters])

    def _added(self, entity: Entity, nodes: Iterable[Node]) -> slice:
        first = len(self.inputs)
        self.inputs += (entity.graph.lift(node, entity.copies) for node in nodes)
        self.rosters |= {one.roster: None for one in (entity.copies.lineage() if entity.copies else ())}
        return slice(first, len(self.inputs))

    def _recipe(self, entity: Entity) -> Recipe:
        spec = entity.spec
        if isinstance(spec, LensSpec):
            focus = self._added(entity, [entity.values[LensSpec.focal_length]])
            return Recipe(entity.identity, "lens", self._outline(entity, False), focus)
        role: Role = "mirror" if spec.get(OpticalKeys.mirror) else "stop"
        if OpticalKeys.refractive_index not in entity.values:
            filled = role == "stop" and spec.has(ObjectSpec.fill) and spec.has_inside
            return Recipe(entity.identity, role, self._outline(entity, filled), slice(0))
        where, written = spec.where(OpticalKeys.refractive_index), entity.values[OpticalKeys.refractive_index]
        wavelength = variable(entity.graph, "wavelength")
        index = entity.graph.replace(written, wavelength_node(entity.binding), wavelength)
        try:
            body, captured = close([wavelength], [index])
        except NotPure as error:
            raise error.at(where) from None
        if index is not written and not captured:
            (violet,), (red,) = body.on_floats(400.0), body.on_floats(700.0)
            if abs(violet - red) < _LEAST_DISPERSION and any(one.op == "/" for one in body.instructions):
                hint = '"wavelength" is in nm, as in 1.5 + 4200/wavelength^2'
                entity.binding.report.warn("this index hardly differs from violet to red", where, hint)
        numbers, outline = self._added(entity, captured), self._outline(entity, True)
        return Recipe(entity.identity, "medium", outline, numbers, body, index is not written, where)

    def _outline(self, entity: Entity, closed: bool) -> Outline:
        spec, there = entity.spec, self._presences.of(entity)
        if entity.binding.report.failed and any(spec.problems()):  # which have been reported
            return Outline("union", entity.copies, self._added(entity, [there]), parts=())
        if spec.is_group:
            parts = tuple(self._outline(child, True) for child in entity.children)
            mode = spec.get(_MODE) if spec.merges else "union"
            return Outline(mode, entity.copies, self._added(entity, [there]), parts=parts)
        is_round = spec.keeps_proportions or (_CORNER in spec.keys and spec.has(_CORNER))
        if is_round and entity.space.px[0] is not entity.space.px[1]:
            message = f'"{entity.name}" keeps its shape in a stretched view, so rays cannot meet it there'
            raise InputError(
                message, spec.span, 'remove "stretch" from the view, or use an ellipse or a path'
            )
        x, y = center(entity)
        middle = _affine(*map(entity.graph.number, Affine()))._replace(dx=x, dy=y)
        affine = outer_map(entity).after(own_map(entity).after(middle))
        try:
            kind, numbers, source = curve_outline(entity, affine, closed) if spec.is_curve else _shape(entity)
        except WrongKind as error:
            raise error.at(spec.span) from None
        return Outline(kind, entity.copies, self._added(entity, [there, *affine, *numbers]), source, closed)


def _shape(entity: Entity) -> tuple[str, tuple[Node, ...], Any]:
    spec = entity.spec
    if isinstance(spec, LensSpec):
        return "polyline", tuple(node for end in spec.corners(entity.values)[:2] for node in end), None
    outline = spec.collision_outline(entity.values) if isinstance(spec, OpticalKeys) else None
    if outline is None:
        raise WrongKind(f'rays cannot meet "{entity.name}"', "use a circle, a rect, a polygon or a path")
    return outline
