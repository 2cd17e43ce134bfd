"""Builds the scene tree of a frame: evaluates each object, and has its builder make its nodes."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from animc import color
from animc.bind.embedded import EmbeddedScene
from animc.bind.entity import Entity
from animc.color import Rgba
from animc.effects.crowd_size import is_many
from animc.evaluate.properties import of_rows
from animc.expr.state import TIME, State
from animc.expr.values import Color
from animc.frame.builder import MOST_MEMOIZED, BuildContext, Builder
from animc.frame.context import FrameContext, Lens
from animc.frame.cutting import cut_children, cut_to_window, is_plotted_point
from animc.frame.pose import Pose, PoseEvaluator
from animc.geometry.path import Affine
from animc.layout.pinned_groups import screen_coordinates
from animc.layout.scene_layout import SceneLayout
from animc.objects.containers.stage import StageBuilder
from animc.objects.registry import OBJECT_TYPES
from animc.scenegraph.memo import Memo
from animc.scenegraph.nodes import IDENTITY, GroupNode, InstancesNode, SceneNode
from animc.scenegraph.paints import GradientValue, rgba
from animc.scenegraph.transform import Transform
from animc.schema.keys import Properties
from animc.schema.objects import MATRIX, PINNED_SCALE, ObjectSpec, TrailSpec
from animc.schema.optics.keys import OpticalKeys
from animc.schema.stages import StageKeys
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.compose.labels import Labels
    from animc.effects.strobes import Strobe
    from animc.effects.trails import Trail
    from animc.objects.optics.mirrors import MirrorBacks

_FEW = 4  # copies that are not worth instancing


def is_transparent(scene: Entity) -> bool:
    background = scene.values.get(StageKeys.background)
    return isinstance(background, Color) and (background.channels[3] < 1).constant == 1


class TreeBuilder:
    """What all frames of one run share: a builder for each object, the trails, and the memo."""

    earlier: Sequence[TreeBuilder] = ()  # those of a storyboard's earlier takes

    def __init__(self, run: Run, layout: SceneLayout) -> None:
        layout.watch(run)
        self.run, self.layout, self.memo = run, layout, Memo()
        self.scene = scene = run.plan.scene
        self.root = StageBuilder(scene)
        entities = list(scene.subtree())
        self.builders = {one: OBJECT_TYPES.builder_for(one) if one.parent else self.root for one in entities}
        self.labels = _labels(self.builders)
        self.evaluators = {one: PoseEvaluator(one, self.builders[one].drawn_values()) for one in entities}
        self.many = {one for one in entities if any(map(is_many, one.subtree()))}
        cutting = (one for one in entities if one.spec.is_group and cut_children(one))
        self.partly_cut = {group for one in cutting for group in (one, *one.groups_around())}
        # Those that look the same, with all that is in them, whenever they have the same transform.
        self.static = {one for one in entities if not any(map(self._changes, one.subtree()))}
        self.mirrors = {one for one in entities if _is_bare_mirror(one)}
        self.embedded: dict[Entity, TreeBuilder] = {}
        self._lenses: dict[Entity, TreeBuilder] = {}

    def _changes(self, entity: Entity) -> bool:
        reads_frame = self.builders[entity].live and not entity.spec.is_group
        reads_frame = reads_frame or bool(self.labels and self.labels.changes(entity))
        return reads_frame or self.evaluators[entity].changes or bool(entity.part(ObjectSpec.trail))

    @cached_property
    def trails(self) -> dict[Entity, list[Trail | Strobe]]:
        """By the entity that they lie just beneath. With many copies, they lie beneath all at once."""
        trails: dict[Entity, list[Trail | Strobe]] = {}
        for entity in self.scene.subtree():
            if record := entity.part(ObjectSpec.trail):
                is_strobe = record.spec.has(TrailSpec.every)
                copied = [group for group in entity.groups_around() if group.own_copies]
                host = copied[-1] if copied and (is_strobe or entity in self.many) else entity
                trails.setdefault(host, []).append(self._trail(entity, host, is_strobe))
        return trails

    def _trail(self, entity: Entity, host: Entity, is_strobe: bool) -> Trail | Strobe:
        if is_strobe:
            from animc.effects.strobes import Strobe

            return Strobe(entity, self.run)
        return _trail_type(entity)(entity, host, self.run, self.layout)

    @cached_property
    def mirror_backs(self) -> MirrorBacks:
        from animc.objects.optics.mirrors import MirrorBacks

        return MirrorBacks(self.scene)

    def frame(self, state: State, screen: Affine = IDENTITY) -> Frame:
        return Frame(self, state)

    def twin(self) -> TreeBuilder:
        """Another like it, with a memo of its own."""
        return TreeBuilder(self.run, self.layout)

    def behind(self, magnifier: Entity) -> TreeBuilder:
        """The same with caches of its own, which the two scales would otherwise take from each other."""
        if magnifier not in self._lenses:
            own = self._lenses[magnifier] = copy.copy(self)
            own.memo, own.embedded, own._lenses = Memo(), {}, {}
            vars(own).pop("trails", None)
        return self._lenses[magnifier]

    @property
    def period(self) -> tuple[float, float]:
        """The video times between which it draws."""
        return 0.0, float(self.run.plan.settings.duration)

    def tree(
        self, time: float, screen: Affine, clip: bool = False, opaque: bool = False
    ) -> tuple[Rgba, GroupNode]:
        """The background colour and the tree at a video time. `screen` takes design px to output px.

        With `clip` nothing reaches past the design size. With `opaque` paper is behind a clear background.
        """
        self.memo.next_frame()
        frame = self.frame(self.run.shown_at(time), screen)
        inside = Transform.inside(self.layout.enter_all(frame.state), screen)
        props = frame.pose(self.scene).of_copy(0)
        background = props.get(StageKeys.background)
        flat = None if background is None or isinstance(background, GradientValue) else rgba(background)
        context = BuildContext(frame, self.scene, _NO_PROPERTIES if flat else props, inside, inside)
        nodes = self.root.contents(context, inside, clip or inside.viewport.window != inside.viewport.area)
        if is_transparent(self.scene) and not opaque:
            return flat or (0.0, 0.0, 0.0, 0.0), GroupNode(tuple(nodes))
        paper = self.root.theme.palette.paper
        return (*color.mix(paper, flat or paper, flat[3] if flat else 0.0)[:3], 1.0), GroupNode(tuple(nodes))


def _trail_type(entity: Entity) -> type[Trail]:
    if not entity.space.has_depth:
        from animc.effects.trails import Trail

        return Trail
    from animc.effects.space_trails import SpaceTrail

    return SpaceTrail


def _is_bare_mirror(entity: Entity) -> bool:
    """One that is neither filled nor hatched as a ground is."""
    spec = entity.spec
    is_solid = spec.is_wall or ObjectSpec.fill in entity.values
    return spec.is_optical and spec.get(OpticalKeys.mirror) and not is_solid


def _labels(builders: dict[Entity, Builder[Any]]) -> Labels | None:
    if not any(one.spec.label_side for one in builders):
        return None
    from animc.compose.labels import Labels

    return Labels(builders)


_NO_PROPERTIES: Any = {}


class Frame(FrameContext):
    """One state while its tree is built. For a strobe picture, `only` is the one object to draw."""

    def __init__(self, shared: TreeBuilder, state: State, only: Entity | None = None) -> None:
        super().__init__(shared.run, shared.layout, shared.memo, state)
        self.shared, self._only = shared, only
        self._path = list(only.outwards()) if only else []  # from it up to the scene
        self._poses: dict[Entity, Pose] = {}

    def pose(self, entity: Entity) -> Pose:
        # In a copied panel it cannot be kept, as each copy has its own length of a px.
        if entity not in self._poses or (entity.space.px_slots and entity.space.stage.copies):
            self._poses[entity] = self.evaluate(entity)
        return self._poses[entity]

    def evaluate(self, entity: Entity) -> Pose:
        parent = entity.parent
        shown = self.pose(parent).opacity > 0 if parent else True
        if entity.own_copies and isinstance(shown, np.ndarray):
            shown = shown[self.state[entity.own_copies.roster.index].parent]
        pose = self.shared.evaluators[entity](self.state, shown)
        if self._only and entity in self._path[1:] and entity.copies is entity.space.stage.copies:
            return pose._replace(opacity=(pose.opacity > 0) * 1.0)  # the present frame fades it already
        return pose

    def children(self, parent: Entity) -> Sequence[Entity]:
        return [self._path[self._path.index(parent) - 1]] if parent in self._path[1:] else parent.children

    def earlier_runs(self) -> list[Run]:
        return [trees.run for trees in self.shared.earlier]

    def has_trail(self, entity: Entity) -> bool:
        return not self._only and entity in self.shared.trails

    def strobe_frame(self, state: State, entity: Entity) -> Frame:
        return Frame(self.shared, state, entity)

    def embedded_tree(self, entity: EmbeddedScene, screen: Affine) -> tuple[Rgba, GroupNode]:
        if entity not in self.shared.embedded:
            self.shared.embedded[entity] = TreeBuilder(entity.started.run, entity.started.layout)
        return self.shared.embedded[entity].tree(entity.own_time(self.state[TIME]), screen)

    def shapes(self, entity: Entity, outer: Transform) -> list[list[SceneNode]]:
        pose, rows, copies = self.pose(entity), self.rows(entity, outer.row), list[list[SceneNode]]()
        for row in range(rows.start, rows.stop):
            copies.append([])
            if not (pose.props and of_rows(pose.opacity, row) > 0):
                continue
            props, around = pose.of_copy(row), outer._replace(row=row)
            own = own_transform(props, around)
            if entity.spec.is_group and not entity.spec.merges:
                inside = own.through(props[MATRIX]) if MATRIX in props else own
                copies[-1] += (
                    node for one in entity.children for nodes in self.shapes(one, inside) for node in nodes
                )
            else:
                copies[-1] += self.shared.builders[entity].measure(
                    BuildContext(self, entity, props, around, own)
                )
        return copies

    def magnified(self, magnifier: Entity, inside: Transform, lens: Lens) -> list[SceneNode]:
        if self.shared.labels and self.shared.labels.markers is not None:
            return []  # a survey must see each label once
        trees, stage = self.shared.behind(magnifier), magnifier.space.stage
        trees.memo = self.memo.keep((magnifier, "lens"), lens, Memo)  # nodes may depend on the lens
        trees.memo.next_frame()
        frame, builder = trees.frame(self.state[:], inside.screen), trees.builders[stage]
        assert isinstance(builder, StageBuilder)
        frame.lens = lens
        context = BuildContext(frame, stage, frame.pose(stage).of_copy(inside.row), inside, inside)
        return builder.contents(context, inside) if context.props or not stage.parent else []

    def nodes(self, entity: Entity, outer: Transform) -> Sequence[SceneNode]:
        if entity in self.shared.static and not self._only and outer.row == 0:
            return self.memo.keep(entity, outer, lambda: self.copies(entity, outer))
        if not self.has_trail(entity):
            return self.copies(entity, outer)
        return self.trail_nodes(entity, outer) + self.copies(entity, outer)

    def trail_nodes(self, host: Entity, outer: Transform) -> list[SceneNode]:
        from animc.effects.trails import Trail

        trails = self.shared.trails[host]
        nodes = [node for trail in trails for node in trail.nodes(self, outer)]
        is_line = isinstance(trails[0], Trail)  # strobe pictures are points themselves
        return cut_to_window(self, host, outer, nodes) if is_line and is_plotted_point(host) else nodes

    def copies(self, entity: Entity, outer: Transform) -> list[SceneNode]:
        """A node for each copy that shows, or one node of instances for them all."""
        pose = self.pose(entity)
        if not pose.props:
            return []
        rows = self.rows(entity, outer.row)
        if entity.own_copies and (crowd := self.instances(entity, outer, rows)) is not None:
            return crowd
        nodes = []
        for row in range(rows.start, rows.stop):
            if (opacity := of_rows(pose.opacity, row)) > 0:
                props: Any = pose.of_copy(row) if entity.copies else pose.props
                nodes.append(
                    self.copy(entity, props, opacity, outer._replace(row=row) if entity.own_copies else outer)
                )
        return nodes

    def instances(self, entity: Entity, outer: Transform, rows: slice) -> list[SceneNode] | None:
        """One node for all those copies, or none if none shows. None if they must be drawn one by one."""
        many, labels = entity in self.shared.many, self.shared.labels
        if labels and entity in labels.holders and not (many and labels.markers is not None):
            return None  # a survey does not look at the labels of so many
        if not many and not self.shared.mirrors.isdisjoint(entity.subtree()):
            return None
        if rows.stop - rows.start <= (0 if many else _FEW) or entity in self.shared.partly_cut:
            return None
        return self.crowd(entity, outer, rows, snapped=many)

    def crowd(self, entity: Entity, outer: Transform, rows: slice, snapped: bool) -> list[SceneNode] | None:
        if outer.space:
            from animc.objects.space.crowds import crowd_of

            return crowd_of(self, self.shared.builders, entity, outer, rows)
        if (crowd := self.shared.builders[entity].crowd(self, outer, rows)) is not None:
            return crowd
        from animc.effects.instancing import instances_of

        if (instances := instances_of(self, self.shared.builders, entity, outer, rows, snapped)) is None:
            return None
        return [InstancesNode(instances, name=entity.id or "")] if len(instances.x) else []

    def copy(self, entity: Entity, props: Properties, opacity: float, outer: Transform) -> SceneNode:
        """One copy. If nothing about it has changed, it is the same node as in the frame before."""
        key = entity, outer.row
        if outer.row >= MOST_MEMOIZED:
            return _object_node(entity, self.parts(entity, props, outer), opacity)
        if self.shared.builders[entity].live:
            return self.memo.get(key, _object_node, entity, self.parts(entity, props, outer), opacity)
        return self.memo.keep(
            key,
            (props, opacity, outer),
            lambda: _object_node(entity, self.parts(entity, props, outer), opacity),
        )

    def parts(self, entity: Entity, props: Properties, outer: Transform) -> tuple[SceneNode, ...]:
        context = BuildContext(self, entity, props, outer, own_transform(props, outer))
        shows = context.reveal > 0 and context.transform.zoom > 0
        parts = tuple(self.shared.builders[entity].build(context)) if shows else ()
        if entity in self.shared.mirrors:
            parts = (*self.shared.mirror_backs.hatching(context, parts), *parts)
        labels = self.shared.labels
        return labels.added(self.shared, context, parts, self.is_strobe) if labels and shows else parts

    @property
    def is_strobe(self) -> bool:
        return self._only is not None


def own_transform(props: Properties, outer: Transform) -> Transform:
    if PINNED_SCALE in props:
        fit = props[PINNED_SCALE]
        outer = screen_coordinates(outer).moved(props[ObjectSpec.at], 0.0, (fit, fit))
        return outer.moved((0.0, 0.0), props[ObjectSpec.rotation], props[ObjectSpec.scale])
    at, rotation, scale = props[ObjectSpec.at], props[ObjectSpec.rotation], props[ObjectSpec.scale]
    if outer.space and len(at) == 3:  # what is beside a box has its place in the picture
        return outer.placed(at, rotation, props.get(ObjectSpec.axis), scale)
    return outer.moved(at, rotation, scale)


def _object_node(entity: Entity, parts: tuple[SceneNode, ...], opacity: float) -> SceneNode:
    return GroupNode(parts, name=entity.id or "", opacity=opacity)
