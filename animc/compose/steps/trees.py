"""The scene tree of a storyboard: adds morphs, highlights, magnification and the traces of earlier takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from animc.bind.entity import Entity
from animc.bind.steps.storyboard import JUST_BEFORE, Morph, StepTarget
from animc.color import Rgba
from animc.compose.steps.effects import Mark, StepEffects
from animc.compose.steps.frames import EarlierFrame, StepFrame, TargetFrame
from animc.compose.steps.presence import HIDDEN
from animc.compose.tree_builder import Frame, TreeBuilder
from animc.effects.highlight import framed, marked
from animc.effects.morph.gliding import faded
from animc.effects.morph.transition import morphed
from animc.evaluate.properties import of_rows
from animc.expr.state import TIME, State
from animc.frame.cutting import passes_axes
from animc.geometry.path import Affine
from animc.layout.camera import Camera, CameraStop, Ranges
from animc.layout.scene_layout import SceneLayout
from animc.objects.plot.plot import PlotBuilder
from animc.scenegraph.nodes import IDENTITY, GroupNode, InstancesNode, SceneNode
from animc.scenegraph.parts import selection
from animc.scenegraph.transform import Transform
from animc.schema.keys import Properties
from animc.simulate.run import Run

_PALE = 0.35  # the opacity of what earlier takes have left


class StepTreeBuilder(TreeBuilder):
    """For one take. `earlier` are those of the takes before it."""

    def __init__(self, run: Run, layout: SceneLayout, earlier: Sequence[StepTreeBuilder] = ()) -> None:
        super().__init__(run, layout)
        story = run.plan.storyboard
        assert story
        self.story, self.effects = story, StepEffects(story)
        self.earlier: Sequence[StepTreeBuilder] = earlier
        self.static -= self.effects.touched
        if earlier:
            self.static -= {outer for host in self.trails for outer in host.outwards()}
        self._camera = Camera(story, None)
        self.entities = list(self.scene.subtree())  # every take has them in the same order
        self.places = {entity: place for place, entity in enumerate(self.entities)}

    def frame(self, state: State, screen: Affine = IDENTITY) -> Frame:
        return _WholeFrame(self, state, screen)

    def twin(self) -> TreeBuilder:
        twin = StepTreeBuilder(self.run, self.layout, self.earlier)
        twin.effects.morphs.clear()  # it serves to place labels, which need not avoid what only passes by
        return twin

    @property
    def period(self) -> tuple[float, float]:
        steps, take, end = self.story.steps, self.story.take, super().period[1]
        start = float(steps[take.start].start) if self.earlier else 0.0
        return min(start, end), min(float(steps[take.stop].start), end) if take.stop < len(steps) else end

    def tree(
        self, time: float, screen: Affine, clip: bool = False, opaque: bool = False
    ) -> tuple[Rgba, GroupNode]:
        width, height = self.run.plan.settings.size
        picture = screen.box((0.0, 0.0, width, height))

        def at_rest(stop: CameraStop) -> Ranges:
            return self.layout.zoomed.get(stop.zoom, ((0.0, width), (0.0, height)))

        if ranges := self._camera.ranges(time, at_rest):
            (left, right), (top, _) = ranges
            factor = width / (right - left)
            screen = screen.after(Affine(factor, 0, 0, factor, -factor * left, -factor * top))
        background, tree = super().tree(time, screen, clip, opaque)
        if (morph := self.effects.morph(time)) and not _stays_in_its_layer(morph):
            tree = GroupNode((*tree.children, *self.morph_nodes(morph, self.run.shown_at(time), screen)))
        return background, GroupNode((tree,), picture) if ranges and clip else tree

    def target_node(
        self, target: StepTarget, state: State, shown_at: float | None, screen: Affine
    ) -> SceneNode:
        nodes = TargetFrame(self, self.effects, state, shown_at, target).built(screen)
        if target.part:
            nodes = [selected.node for node in nodes for selected in selection(node, target.part)]
        return nodes[0] if len(nodes) == 1 else GroupNode(tuple(nodes))

    def morph_nodes(self, morph: Morph, state: State, screen: Affine) -> list[SceneNode]:
        source = self.target_node(morph.source, state, morph.when.start - JUST_BEFORE, screen)
        goal = self.target_node(morph.goal, state, morph.when.end, screen)
        return morphed(source, goal, morph.when.share(state[TIME]))

    @cached_property
    def last_state(self) -> State:
        """As its take ends."""
        steps, take = self.story.steps, self.story.take
        return self.run.shown_at(float(steps[take.stop].start if take.stop < len(steps) else steps[-1].end))


def _stays_in_its_layer(morph: Morph) -> bool:
    """Whether it can be drawn where its goal is. Otherwise a group could fade it, or a window cut it."""
    source, goal = morph.source.entity, morph.goal.entity
    is_cut = goal.space.stage.spec.has_axes and not goal.space.has_depth
    is_alike = not is_cut or passes_axes(source) == passes_axes(goal)
    return source.parent is goal.parent and is_alike


class _WholeFrame(StepFrame):
    """A frame as the video shows it."""

    shared: StepTreeBuilder

    def __init__(
        self, shared: StepTreeBuilder, state: State, screen: Affine, only: Entity | None = None
    ) -> None:
        super().__init__(shared, shared.effects, state, state[TIME], only)
        self._screen, self._morph = screen, shared.effects.morph(state[TIME])
        self._marks: dict[Entity, list[Mark]] = {}
        for mark in shared.effects.highlights(state[TIME]):
            self._marks.setdefault(mark.target.entity, []).append(mark)

    def nodes(self, entity: Entity, outer: Transform) -> Sequence[SceneNode]:
        nodes, morph = super().nodes(entity, outer), self._morph
        if morph and morph.goal.entity is entity and _stays_in_its_layer(morph):
            nodes = [*nodes, *self.shared.morph_nodes(morph, self.state, self._screen)]
        if morph and self.has_trail(entity) and self.presence(entity) is HIDDEN:
            nodes = [*self._trails_in_morph(morph, entity, outer), *nodes]
        return nodes

    def _trails_in_morph(self, morph: Morph, host: Entity, outer: Transform) -> list[SceneNode]:
        """Both ends are hidden while they morph. Their trails fade."""
        share = min(max(morph.when.share(self.state[TIME]), 0.0), 1.0)
        for end, opacity in ((morph.source, 1 - share), (morph.goal, share)):
            if end.entity is host and end.is_whole:
                shown = _WholeFrame(self.shared, self.state, self._screen, host)
                return [part for node in shown.trail_nodes(host, outer) for part in faded(node, opacity)]
        return []

    def children(self, parent: Entity) -> Sequence[Entity]:
        return (
            self.effects.children(parent, self.state[TIME])
            if parent in self.effects.touched
            else parent.children
        )

    def needs_nodes(self, entity: Entity) -> bool:
        is_marked = entity in self._marks and (entity not in self.shared.many or not entity.own_copies)
        return is_marked or super().needs_nodes(entity)

    def copies(self, entity: Entity, outer: Transform) -> list[SceneNode]:
        nodes = super().copies(entity, outer)
        if not (entity in self._marks and nodes):
            return nodes
        in_space = outer.space and len(nodes) == 1 and not self.needs_nodes(entity)  # as one group
        if not (in_space or isinstance(nodes[0], InstancesNode)):
            return nodes
        pose, rows = self.pose(entity), self.rows(entity, outer.row)
        for target, strength, _ in self._marks[entity]:
            if target.copy is None:
                nodes[0] = _marked(nodes[0], nodes[0], target, strength, self.unit(outer))
                continue
            assert entity.copies
            indices = self.state[entity.copies.index.index][rows]
            for row in ((indices == target.copy).nonzero()[0] + rows.start).tolist():
                if (opacity := of_rows(pose.opacity, row)) > 0:  # once more, over the crowd
                    nodes.append(self.copy(entity, pose.of_copy(row), opacity, outer._replace(row=row)))
        return nodes

    def copy(self, entity: Entity, props: Properties, opacity: float, outer: Transform) -> SceneNode:
        node = super().copy(entity, props, opacity, outer)
        whole = node
        for number, (target, strength, shown_at) in enumerate(self._marks.get(entity, ())):
            if target.copy not in (None, self.index_of(entity, outer.row)):
                continue
            # The glyphs of a changing text are in no one place, so its mark fades from the old to the new.
            versions = []
            if target.part or entity in self.effects.texts:
                frame = StepFrame(self.shared, self.effects, self.state, shown_at)
                versions = frame.text_versions(entity, props, opacity, outer, at_rest=True)
            for side, (source, share) in enumerate(
                versions if target.part or versions[1:] else [(whole, 1.0)]
            ):
                key, own = (
                    (entity, "highlight", number, side, outer.row),
                    strength * min(max(share, 0.0), 1.0),
                )
                node = self.memo.get(key, _marked, node, source, target, own, self.unit(outer))
        return node

    def trail_nodes(self, host: Entity, outer: Transform) -> list[SceneNode]:
        def trails(frame: Frame, own: Entity) -> list[SceneNode]:
            return frame.trail_nodes(own, outer)

        nodes = self._earlier(host, outer, trails)
        for trail in self.shared.trails[host]:
            if (share := min(self.presence(trail.entity).share, 1.0)) > 0:
                nodes += [part for node in trail.nodes(self, outer) for part in faded(node, share)]
        return nodes

    def earlier_series(self, plot: Entity, inside: Transform) -> list[SceneNode]:
        def series(frame: Frame, own: Entity) -> list[SceneNode]:
            builder = frame.shared.builders[own]
            assert isinstance(builder, PlotBuilder)
            return builder.series_nodes(frame, inside)[0]

        return self._earlier(plot, inside, series)

    def _earlier(
        self, entity: Entity, transform: Transform, build: Callable[[Frame, Entity], list[SceneNode]]
    ) -> list[SceneNode]:
        """What the entity had drawn at the end of each earlier take, as the present camera sees it."""
        if not self.shared.earlier:
            return []
        time, presences = self.state[TIME], self.effects.presences
        copies = [presences[one].copy_progress.at(time) for one in entity.subtree() if one in presences]

        def traces() -> SceneNode:
            nodes: list[SceneNode] = []
            for take in self.shared.earlier:
                own, state = take.entities[self.shared.places[entity]], take.last_state[:]
                take.layout.enter_all(state)
                for slot, present in zip(own.space.px_slots, entity.space.px_slots, strict=True):
                    state[slot.index] = state[slot.index] if slot.copies else self.state[present.index]
                around = own.copies if own.inside else own.parent and own.parent.copies
                if not around or transform.row < around.size(state):
                    nodes += build(EarlierFrame(take, take.effects, state, time), own)
            return GroupNode(tuple(nodes), opacity=_PALE, name="earlier runs", decoration=True)

        node = self.memo.keep((entity, "earlier runs", transform.row), (transform, *copies), traces)
        return faded(node, min(self.presence(entity).share, 1.0))


def _marked(
    node: SceneNode, source: SceneNode, target: StepTarget, strength: float, unit: float
) -> SceneNode:
    paper = target.entity.space.palette.get().paper
    if target.entity.spec.fills_area and not target.part:
        return framed(node, strength, paper, unit)
    return marked(node, source, target.part, strength, paper, unit)
