"""Builds a frame's tree with what steps do to each object: entrances, changes of text and highlights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from animc.bind.entity import Entity
from animc.bind.steps.storyboard import StepTarget
from animc.compose.steps.effects import StepEffects
from animc.compose.steps.presence import HIDDEN, SHOWN, Presence, shares_of
from animc.compose.tree_builder import Frame, TreeBuilder, own_transform
from animc.effects.entrances import entering
from animc.effects.morph.transition import morphed
from animc.evaluate.properties import of_rows
from animc.expr.state import TIME, Numbers, State
from animc.frame.pose import Pose
from animc.geometry.path import Affine
from animc.scenegraph.nodes import GroupNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.schema.keys import Properties
from animc.schema.objects import ObjectSpec, SegmentSpec

_NOT_SHOWN = Pose(0.0, {})
_MOVING = ("grow", "slide")  # the effects that are applied to nodes; the others set `opacity` or `reveal`
# The share of its entrance in which a panel fades in, as `reveal` leaves its background out.
_PANEL_FADE = 0.3


class StepFrame(Frame):
    """`shown_at` is the video time that decides what is shown; with None, all is.

    With `only`, that object and those around it are drawn even while steps hide them.
    """

    def __init__(
        self,
        shared: TreeBuilder,
        effects: StepEffects,
        state: State,
        shown_at: float | None,
        only: Entity | None = None,
    ) -> None:
        super().__init__(shared, state, only)
        self.effects, self._time = effects, shown_at

    def presence(self, entity: Entity) -> Presence:
        """Of the object as a whole."""
        return (
            SHOWN if self._time is None or entity in self._path else self.effects.presence(entity, self._time)
        )

    def _of_copies(self, entity: Entity) -> dict[int | None, Presence]:
        own = self.effects.presences.get(entity)
        return own.copies(self._time) if own and own.has_copies and self._time is not None else {}

    def _has_parts(self, entity: Entity) -> bool:
        return (
            self._time is not None
            and entity in self.effects.presences
            and self.effects.presences[entity].has_parts
        )

    def index_of(self, entity: Entity, row: int) -> int | None:
        return int(self.state[entity.copies.index.index][row]) if entity.copies else None

    def unit(self, outer: Transform) -> float:
        """The output px for a px at 720p."""
        return self.shared.root.theme.unit * outer.screen.xx

    def strobe_frame(self, state: State, entity: Entity) -> Frame:
        return StepFrame(self.shared, self.effects, state, None, entity)

    def nodes(self, entity: Entity, outer: Transform) -> Sequence[SceneNode]:
        return () if self.presence(entity) is HIDDEN else super().nodes(entity, outer)

    def evaluate(self, entity: Entity) -> Pose:
        if entity not in self.effects.touched:
            return super().evaluate(entity)
        if self.presence(entity) is HIDDEN:
            return _NOT_SHOWN
        pose = super().evaluate(entity)
        opacity, reveal = self._shares(entity) if pose.props else (1.0, 1.0)
        props: Any = pose.props
        if props and self._is_crowd(entity) and (whole := self.presence(entity)).effect == "grow":
            props = props | {
                ObjectSpec.scale.name: tuple(side * max(whole.share, 0.0) for side in props[ObjectSpec.scale])
            }
        if np.all(opacity == 1) and np.all(reveal == 1):
            return pose._replace(props=props)
        return Pose(
            pose.opacity * opacity, props | {ObjectSpec.reveal.name: props[ObjectSpec.reveal] * reveal}
        )

    def _shares(self, entity: Entity) -> tuple[Numbers, Numbers]:
        """The factors on its opacity and on its reveal."""
        fades = entity in self.shared.many or _is_only_filled(entity)
        fading, revealing = (("fade", "write"), ("draw",)) if fades else (("fade",), ("draw", "write"))
        opacity: Numbers = 1.0
        reveal: Numbers = 1.0
        presences = [] if self._is_applied_to_node(entity) else [self.presence(entity)]
        if entity.spec.is_group and not entity.spec.merges:  # each of its members is written in its own way
            presences = [one for one in presences if one.effect != "write"]
        else:
            groups = (group for group in entity.groups_around() if not self._has_parts(group))
            presences += [one for one in map(self.presence, groups) if one.effect == "write"]
        for share, effect in presences:
            opacity *= min(max(share, 0.0), 1.0) if effect in fading else 1.0
            reveal *= min(max(share, 0.0), 1.0) if effect in revealing else 1.0
            if entity.spec.fills_area and effect in revealing:
                opacity *= min(max(share, 0.0) / _PANEL_FADE, 1.0)
        if (of_copies := self._of_copies(entity)) and entity.copies:
            indices = self.state[entity.copies.index.index]
            opacity = opacity * shares_of(of_copies, indices, ("", *fading))
            reveal = reveal * shares_of(of_copies, indices, revealing)
        return opacity, reveal

    def _is_applied_to_node(self, entity: Entity) -> bool:
        """Parts can be found only in what is wholly revealed."""
        effect = self.presence(entity).effect
        if effect in _MOVING:
            return not self._is_crowd(entity)
        return effect in ("write", "draw") and self._has_parts(entity)

    def _is_crowd(self, entity: Entity) -> bool:
        """Whether it has so many copies that they must stay arrays while it grows or slides."""
        return entity in self.shared.many and entity.own_copies is not None

    def copies(self, entity: Entity, outer: Transform) -> list[SceneNode]:
        nodes = super().copies(entity, outer)
        if nodes and self._is_crowd(entity) and (whole := self.presence(entity)).effect == "slide":
            return entering(GroupNode(tuple(nodes)), whole.share, whole.effect, self.unit(outer))
        return nodes

    def needs_nodes(self, entity: Entity) -> bool:
        """Whether each of its copies needs a node of its own just now."""
        moves = self._is_applied_to_node(entity) or any(
            one.effect in _MOVING for one in self._of_copies(entity).values()
        )
        return moves or self._has_parts(entity) or entity in self.effects.texts

    def instances(self, entity: Entity, outer: Transform, rows: slice) -> list[SceneNode] | None:
        if entity in self.effects.touched and any(map(self.needs_nodes, entity.subtree())):
            return None
        return super().instances(entity, outer, rows)

    def copy(self, entity: Entity, props: Properties, opacity: float, outer: Transform) -> SceneNode:
        if entity not in self.effects.touched:
            return super().copy(entity, props, opacity, outer)
        node = self._with_text(entity, props, opacity, outer)
        whole, of_copies = self.presence(entity), self._of_copies(entity)
        applied = [whole] if self._is_applied_to_node(entity) else []
        if (
            of_copies
            and (own := of_copies.get(self.index_of(entity, outer.row), of_copies[None])).effect in _MOVING
        ):
            applied.append(own)
        for share, effect in applied:
            pivot = None
            if SegmentSpec.from_ in props and SegmentSpec.from_.name in entity.spec.keys:
                inside, start = own_transform(props, outer), props[SegmentSpec.from_]
                pivot = (
                    inside.space.on_screen(np.array(start)).tolist()[:2]
                    if inside.space
                    else inside.affine.point(*start)
                )
            node = GroupNode(tuple(entering(node, share, effect, self.unit(outer), pivot)), name=node.name)
        if entity.spec.is_group and whole.effect == "write" and isinstance(node, GroupNode):
            share = min(max(whole.share, 0.0), 1.0)
            labels = [replace(one, opacity=share) if one.name == "label" else one for one in node.children]
            node = replace(node, children=tuple(labels))
        return node

    def _with_text(self, entity: Entity, props: Properties, opacity: float, outer: Transform) -> SceneNode:
        """With its text on the way to a new one, and its parts as far as they show."""
        versions = self.text_versions(entity, props, opacity, outer)
        if len(versions) == 1:
            return versions[0][0]
        (before, _), (after, share) = versions
        return morphed(before, after, share)[0]

    def text_versions(
        self, entity: Entity, props: Properties, opacity: float, outer: Transform, at_rest: bool = False
    ) -> list[tuple[SceneNode, float]]:
        """Its node, or while its text changes, those before and after. Each comes with its share.

        With `at_rest`, what is coming or going shows in full, so that parts can be found in it.
        """

        def node(own: Any, version: int) -> SceneNode:
            return self._with_parts(
                entity, Frame.copy(self, entity, own, opacity, outer), version, outer, at_rest
            )

        given: Any = props
        if at_rest and props[ObjectSpec.reveal] < 1:
            given = given | {ObjectSpec.reveal.name: 1.0}
        texts = self.effects.texts.get(entity)
        version = texts.version(self.state[TIME]) if texts else 0
        if not (texts and (transit := texts.in_transit(self.state))):
            return [(node(given, version), 1.0)]
        before = node(given | of_rows(transit.before, outer.row), version - ("text" in transit.before))
        after = node(given | of_rows(transit.after, outer.row), version)
        return [(before, 1 - transit.share), (after, transit.share)]

    def _with_parts(
        self, entity: Entity, node: SceneNode, version: int, outer: Transform, at_rest: bool
    ) -> SceneNode:
        if self._time is None or not self._has_parts(entity):
            return node
        own, time = self.effects.presences[entity], self._time
        index, unit = self.index_of(entity, outer.row), self.unit(outer)
        inputs = node, own.part_progress.at(time), version, index, unit
        return self.memo.keep(
            (own, outer.row, at_rest),
            inputs,
            lambda: own.with_parts(node, time, version, index, unit, at_rest),
        )


class TargetFrame(StepFrame):
    """Builds one target alone, where it lies in the picture."""

    def __init__(
        self,
        shared: TreeBuilder,
        effects: StepEffects,
        state: State,
        shown_at: float | None,
        target: StepTarget,
    ) -> None:
        super().__init__(shared, effects, state[:], shown_at, target.entity)
        self._target = target
        self._found: list[SceneNode] = []
        self.outer: Transform | None = None  # the coordinates that it was last built in

    @property
    def is_strobe(self) -> bool:
        return False

    def built(self, screen: Affine) -> list[SceneNode]:
        """A node for each of the target's copies. Parts are not picked out."""
        self.nodes(self._path[-2], Transform.inside(self.layout.enter_all(self.state), screen))
        return self._found

    def evaluate(self, entity: Entity) -> Pose:
        pose = super().evaluate(entity)
        if entity is self._target.entity and self._target.copy is not None and entity.copies:
            return pose._replace(
                opacity=pose.opacity * (self.state[entity.copies.index.index] == self._target.copy)
            )
        return pose

    def instances(self, entity: Entity, outer: Transform, rows: slice) -> list[SceneNode] | None:
        is_crowd = entity in self.shared.many and entity not in self._path[1:] and self._target.copy is None
        return super().instances(entity, outer, rows) if is_crowd else None

    def copies(self, entity: Entity, outer: Transform) -> list[SceneNode]:
        nodes = super().copies(entity, outer)
        if entity is self._target.entity:
            self._found, self.outer = self._found + nodes, outer
        return nodes


class EarlierFrame(StepFrame):
    """The end of an earlier take, without the copies that are hidden by `shown_at`."""

    def presence(self, entity: Entity) -> Presence:
        return SHOWN  # the present take fades what it draws of this one


def _is_only_filled(entity: Entity) -> bool:
    return entity.spec.usual_paint == ("fill", "accent") and ObjectSpec.stroke not in entity.values
