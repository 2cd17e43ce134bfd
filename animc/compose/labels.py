"""Adds labels to the objects of a frame, each at the spot that a survey of the whole video has chosen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from animc.bind.entity import Entity
from animc.color import Rgba
from animc.diagnostics import AnimcError
from animc.evaluate.value_ranges import uneven_times
from animc.expr.state import State
from animc.frame.builder import BuildContext, Builder
from animc.frame.context import FrameContext
from animc.geometry.path import Affine
from animc.layout.scene_layout import SceneLayout
from animc.objects.labels.builder import Label, LabelBuilder
from animc.objects.labels.choice import Candidates, Sighting, best_spots, candidates
from animc.objects.labels.obstacles import TEXT, Obstacles, leaves
from animc.scenegraph.nodes import GroupNode, SceneNode
from animc.schema.objects import ObjectSpec
from animc.simulate.run import Run

_INSTANTS = 16  # that are drawn, evenly spread
_MOST_INSTANTS = 48  # with those for labels that show briefly
_ENOUGH = 3  # sightings of one label
_PROBES, _MOST_PROBES = 240, 12_000  # instants at which it is asked whether a label shows; and such questions
_CELL = 4.0  # px at 720p

LabelKey = tuple[int, int]  # the number of the label, and the key of the copy
_chosen: WeakKeyDictionary[SceneLayout, tuple[object, dict[int, dict[LabelKey, int]]]] = WeakKeyDictionary()


class Trees(Protocol):
    """A TreeBuilder."""

    run: Run
    layout: SceneLayout
    labels: Labels | None

    @property
    def earlier(self) -> Sequence[Trees]: ...
    @property
    def period(self) -> tuple[float, float]: ...
    def twin(self) -> Trees: ...
    def frame(self, state: State) -> FrameContext: ...
    def tree(
        self, time: float, screen: Affine, clip: bool = ..., opaque: bool = ...
    ) -> tuple[Rgba, GroupNode]: ...


class Labels:
    """The labels of one TreeBuilder."""

    def __init__(self, builders: Mapping[Entity, Builder[Any]]) -> None:
        labelled = (one for one in builders if one.spec.label_side and ObjectSpec.label in one.values)
        self.builders = {one: LabelBuilder(builders[one]) for one in labelled}
        self.numbers = {one: number for number, one in enumerate(self.builders)}
        for entity, label in self.builders.items():
            builders[entity].live = builders[entity].live or label.live
        # The labelled objects, and all around them.
        self.holders = {outer for one in self.builders for outer in one.outwards()}
        self.markers: dict[SceneNode, tuple[LabelKey, Label]] | None = None  # only in a survey

    def changes(self, entity: Entity) -> bool:
        return entity in self.builders and self.builders[entity].live

    def added(
        self, trees: Trees, context: BuildContext, parts: tuple[SceneNode, ...], strobe: bool
    ) -> tuple[SceneNode, ...]:
        """An object's parts, with its label if it has one."""
        builder = self.builders.get(context.entity)
        if builder is None or (strobe and (self.markers is not None or not builder.repeats)):
            return parts
        if (label := builder.label(context, parts)) is None:
            return parts
        key = self.numbers[context.entity], builder.copy_key(context.row)
        if self.markers is not None:
            self.markers[marker := GroupNode((), decoration=True)] = key, label
            return (*parts, marker)
        spots = _choices(trees) if len(builder.spots) > 1 else {}
        spot = builder.spots[spots.get(key, 0)]
        return (*parts, builder.node(context, parts, label, spot))

    def measured(self, context: BuildContext, parts: tuple[SceneNode, ...]) -> tuple[SceneNode, ...]:
        """The same for a box that includes the label, whose side must then be written."""
        builder = self.builders.get(context.entity)
        if builder and len(builder.spots) == 1 and (label := builder.label(context, parts, whole=True)):
            return (*parts, builder.node(context, parts, label, builder.spots[0]))
        return parts


def _choices(trees: Trees) -> dict[LabelKey, int]:
    """The number of each label's spot. In a rerun, those that showed before keep theirs."""
    known, take = _chosen.get(trees.layout), len(trees.earlier)
    if known is None or known[0] is not trees.run.record:
        known = _chosen[trees.layout] = trees.run.record, {}
    if take not in known[1]:
        kept = {key: spot for earlier in trees.earlier for key, spot in _choices(earlier).items()}
        known[1][take] = _Survey(trees.twin()).choices(kept)
    return known[1][take]


class _Survey:
    """Draws some instants at the design size, with a marker for each label, and notes what lies where."""

    def __init__(self, trees: Trees) -> None:
        assert trees.labels
        self._trees, self._builders, plan = trees, list(trees.labels.builders.values()), trees.run.plan
        self._markers = trees.labels.markers = {}
        self._size, (self._start, self._end) = plan.settings.size, trees.period
        self._cell = max(_CELL * plan.binding.theme.get().unit, max(self._size) / 640)
        self._captions = trees.layout.margins.caption_height(plan.scene)
        self._sightings: dict[LabelKey, list[Sighting]] = defaultdict(list)
        self._spots: dict[SceneNode, Candidates] = {}
        self._latest: tuple[list[Any], list[tuple[LabelKey, Sighting]]] = [], []
        self._count = 0

    def choices(self, kept: dict[LabelKey, int]) -> dict[LabelKey, int]:
        for time in uneven_times(self._start, self._end, _INSTANTS):
            self._look(time)
        for time in sorted(self._further_times()):
            self._look(time)
        return kept | best_spots(self._sightings, kept, self._cell)

    def _look(self, time: float) -> None:
        try:
            paper, tree = self._trees.tree(time, Affine(), opaque=True)
        except AnimcError:  # the frames near that time report it
            return
        drawn = list(leaves(tree, (0.0, 0.0, *self._size)))
        if drawn != self._latest[0]:
            self._latest = drawn, list(self._seen(drawn, paper))
        for key, sighting in self._latest[1]:
            self._sightings[key].append(sighting._replace(instant=self._count))
        self._count += 1

    def _seen(
        self, drawn: Sequence[tuple[SceneNode, Any, float]], paper: Rgba
    ) -> Iterator[tuple[LabelKey, Sighting]]:
        markers = [node for node, _, _ in drawn if node in self._markers]
        if not markers:
            return
        obstacles, (width, height) = Obstacles(self._size, self._cell, paper), self._size
        obstacles.add_box((width / 8, height - self._captions, width * 7 / 8, height), TEXT // 2)
        for leaf in drawn:
            obstacles.add(*leaf)
        for marker in markers:
            if marker not in self._spots:
                (number, _), label = self._markers[marker]
                self._spots[marker] = candidates(label, self._builders[number].spots, self._cell)
        covered = obstacles.costs(np.concatenate([self._spots[marker].boxes for marker in markers]))
        for marker in markers:
            count = len(self._spots[marker].costs)
            yield self._markers[marker][0], self._spots[marker].sighting(covered[:count])
            covered = covered[count:]

    def _further_times(self) -> set[float]:
        """For the labels that were hardly seen: times at which they show, shared where that can be."""
        seen: dict[int, set[int]] = defaultdict(set)
        for (number, _), sightings in self._sightings.items():
            seen[number].update(one.instant for one in sightings)
        rare = [
            one.entity
            for n, one in enumerate(self._builders)
            if len(one.spots) > 1 and len(seen[n]) < _ENOUGH
        ]
        if not rare:
            return set()
        probes = {
            *uneven_times(self._start, self._end, min(max(_MOST_PROBES // len(rare), _INSTANTS), _PROBES))
        }
        probes.update(self._written_times(rare)[:_PROBES])
        shown: dict[Entity, list[float]] = {one: [] for one in rare}
        for time in sorted(probes):
            with suppress(AnimcError):
                frame = self._trees.frame(self._trees.run.shown_at(time))
                frame.layout.enter_all(frame.state)
                for entity in [one for one in rare if _shows(frame, one)]:
                    shown[entity].append(time)
        times: set[float] = set()
        for wanted, share in enumerate((0.5, 0.85, 0.15), 1):
            for own in shown.values():
                if own and len(times.intersection(own)) < wanted and len(times) < _MOST_INSTANTS - _INSTANTS:
                    times.add(own[int(share * len(own))])
        return times

    def _written_times(self, entities: list[Entity]) -> list[float]:
        """The middle of each one's time on screen, where `start` and `end` tell."""
        times = []
        for entity in entities:
            start, end = (
                [node.constant for one in entity.outwards() if (node := one.values.get(key)) is not None]
                for key in (ObjectSpec.start, ObjectSpec.end)
            )
            first, last = max([self._start, *filter(None, start)]), min([self._end, *filter(None, end)])
            times += [(first + last) / 2] if first < last else []
        return times


def _shows(frame: FrameContext, entity: Entity) -> bool:
    for one in (entity, *entity.groups_around()):
        pose = frame.pose(one)
        if not (pose.props and np.any(pose.props[ObjectSpec.reveal] > 0.5)):
            return False
    return True
