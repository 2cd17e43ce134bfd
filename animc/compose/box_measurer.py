"""Measures `bbox` on the scene tree, for the requests that bind/bounding_boxes.py has made.

Boxes are measured at the design size, so they are the same at every output size.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from animc.bind.bounding_boxes import NO_BASELINE, BoxRequest, has_fixed_label
from animc.bind.drawn_keys import measured_keys
from animc.bind.entity import Entity
from animc.bind.group_matrices import matrix_of
from animc.compose.tree_builder import Frame, TreeBuilder, own_transform
from animc.evaluate.properties import Evaluator, of_rows
from animc.expr.program import program_for
from animc.expr.state import TIME, Numbers, Population, State, T
from animc.expr.values import BoxNodes
from animc.frame.builder import BuildContext
from animc.frame.pose import Pose
from animc.geometry.path import Path
from animc.layout.scene_layout import SceneLayout
from animc.scenegraph.nodes import IDENTITY, GroupNode, PathNode, SceneNode
from animc.scenegraph.parts import selection
from animc.scenegraph.transform import Transform
from animc.schema.keys import AnyKey, Properties
from animc.schema.objects import MATRIX, PINNED_SCALE, ObjectSpec
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.compose.steps.text_changes import ChangingTexts

_OPAQUE = (0.0, 0.0, 0.0, 1.0)
_EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)  # px
_MOST_INSTANTS = 4  # whose boxes are kept; past() and trails look at several in one frame

_EXISTS = BoxNodes._fields.index("exists")

Sides = tuple[float, float, float, float, float, float]  # as in BoxNodes


class BoxMeasurer:
    """Serves the formulas of a run for as long as it is kept."""

    def __init__(self, run: Run, layout: SceneLayout) -> None:
        self._run, self._layout = run, layout
        self._evaluators = _Evaluators()
        self._texts: dict[Entity, ChangingTexts] = {}
        if story := run.plan.storyboard:
            from animc.compose.steps.text_changes import ChangingTexts

            self._texts = {entity: ChangingTexts(entity, own) for entity, own in story.text_changes.items()}
        self._known: dict[tuple[float, float], dict[BoxRequest, tuple[Numbers, ...]]] = {}
        run.plan.binding.measure_box = weakref.WeakMethod(self.measure)

    @cached_property
    def _trees(self) -> TreeBuilder:
        return TreeBuilder(self._run, self._layout)

    def measure(self, request: BoxRequest, state: State) -> tuple[Numbers, ...]:
        """The `Sides`: floats, or arrays with a row for each of the request's copies."""
        instant = state[T], state[TIME]
        if instant not in self._known and len(self._known) >= _MOST_INSTANTS:
            del self._known[next(iter(self._known))]
        known = self._known.setdefault(instant, {})
        if request not in known:
            # In dependency order, so that a long chain of placed objects needs no deep recursion.
            for needed in request.needs:
                if needed not in known and not needed.is_sampled:
                    known[needed] = self._measured(needed, state)
            sides = self._measured(request, state)
            if request.is_sampled:  # its rows differ from call to call
                return sides
            known[request] = sides
        return known[request]

    def _measured(self, request: BoxRequest, state: State) -> tuple[Numbers, ...]:
        self._trees.memo.next_frame()
        texts = {one: self._texts[one] for one in request.target.subtree() if one in self._texts}
        transits = {one: found for one, own in texts.items() if (found := own.in_transit(state))}
        ends = [{one: transit[end] for one, transit in transits.items()} for end in range(1 + bool(transits))]
        frames = [_MeasuringFrame(self._trees, state[:], self._evaluators, request, end) for end in ends]
        share = next((transit.share for transit in transits.values()), 0.0)
        rows = range(request.copies.size(state) if request.copies else 1)
        sides = [_blended(share, *(frame.sides(row) for frame in frames)) for row in rows]
        if request.copies is None:
            return sides[0]
        return tuple(np.array(sides, float).reshape(-1, len(BoxNodes._fields)).T)

    def laid_out(self, entity: Entity, state: State) -> list[SceneNode]:
        """A node for each copy of the entity, whether or not it shows."""
        self._trees.memo.next_frame()
        request = BoxRequest(entity, entity, None, None, None, frozenset(), ())
        return _MeasuringFrame(self._trees, state[:], self._evaluators, request, {}).target_nodes(0)[0]

    def forget(self) -> None:
        """Call it once the cameras know where they zoom to, as boxes may depend on that."""
        self._known.clear()


def _blended(share: float, before: Sides, after: Sides | None = None) -> Sides:
    """While a step changes a text, its box glides. That of a part which only one end has stays there."""
    if after is None:
        return before
    nearer = after if share >= 0.5 else before
    if not (before[_EXISTS] and after[_EXISTS]):
        return (*(before if before[_EXISTS] else after)[:_EXISTS], nearer[_EXISTS])  # type: ignore[return-value]
    sides: Any = (
        a + (b - a) * share if max(a, b) < NO_BASELINE else NO_BASELINE
        for a, b in zip(before, after, strict=True)
    )
    return tuple(sides)


class _Evaluators:
    """Evaluates only what a box depends on. The rest, such as a colour, may itself read that box."""

    def __init__(self) -> None:
        self._made: dict[tuple[Entity, tuple[str, ...]], Evaluator] = {}
        self._keys: dict[Entity, tuple[AnyKey, ...]] = {}

    def of(self, entity: Entity, keys: tuple[AnyKey, ...], state: State) -> dict[str, Any]:
        if (entity, keys) not in self._made:
            self._made[entity, keys] = Evaluator(entity.values.only(*keys), entity.copies)
        return self._made[entity, keys](state)

    def shape(self, entity: Entity, state: State) -> dict[str, Any]:
        """Its properties but for `at`, wholly revealed and in plain paint."""
        if entity not in self._keys:
            self._keys[entity] = tuple(key for key in measured_keys(entity) if key != ObjectSpec.at)
        paints = [key for key in (ObjectSpec.fill, ObjectSpec.stroke) if key in entity.values]
        props = self.of(entity, self._keys[entity], state)
        return {**props, **dict.fromkeys(paints, _OPAQUE), ObjectSpec.reveal: 1.0}


class _MeasuringFrame(Frame):
    """Builds the target of one request as it is laid out: whether or not it shows, and without effects."""

    measuring = True

    def __init__(
        self,
        shared: TreeBuilder,
        state: State,
        evaluators: _Evaluators,
        request: BoxRequest,
        texts: dict[Entity, Any],
    ) -> None:
        """`texts` replaces some properties of some objects."""
        super().__init__(shared, state)
        self._evaluators, self._request, self._texts = evaluators, request, texts
        self._viewport = self.layout.enter_all(state)
        self._rows: dict[tuple[Population, Population], np.ndarray] = {}

    def sides(self, row: int) -> Sides:
        """The box for one of the request's copies, in the coordinates of the reader's `at`."""
        reader, copies = self._request.reader, self._request.copies
        around = reader.parent or reader
        coordinates = self._inside(around, self._row_in(copies, around.copies, row))
        nodes, exists = self.target_nodes(row)
        if part := self._request.part:
            nodes = [selected.outline for node in nodes for selected in selection(node, part)]
            exists = exists and bool(nodes)
        target, to = GroupNode(tuple(nodes)), coordinates.affine.inverse()
        if self._request.center:
            from animc.scenegraph.silhouettes import middle_of

            return *coordinates.placement.unprojected(middle_of(target)), 0.0, NO_BASELINE, float(exists)
        least_x, least_y, most_x, most_y = target.bounds(to) or (0.0, 0.0, 0.0, 0.0)
        across, down = coordinates.directions
        left, right = (least_x, most_x) if across > 0 else (most_x, least_x)
        top, bottom = (least_y, most_y) if down > 0 else (most_y, least_y)
        baseline = target.baseline(to) if self._request.target.spec.has_baseline and not part else None
        return left, top, right, bottom, NO_BASELINE if baseline is None else baseline, float(exists)

    def target_nodes(self, row: int) -> tuple[list[SceneNode], bool]:
        """With whether any of the copies that are asked for exist."""
        request, target = self._request, self._request.target
        assert target.parent
        if request.rows is not None:
            assert target.copies
            chosen = int(of_rows(self._chosen_rows, row))
            return self._one(chosen) if 0 <= chosen < target.copies.size(self.state) else ([], False)
        shared = self._row_in(request.copies, request.shared, row)
        if request.shared is target.copies:
            return self._one(shared)
        nodes: list[SceneNode] = []
        for outer_row in self._rows_within(target.parent.copies, request.shared, shared):
            nodes += self.copies(target, self._inside(target.parent, outer_row))
        return nodes, bool(nodes)

    @cached_property
    def _chosen_rows(self) -> Numbers:
        assert self._request.rows
        return program_for((self._request.rows,))(self.state)[0]

    def _one(self, row: int) -> tuple[list[SceneNode], bool]:
        """What has been removed keeps its last box."""
        target = self._request.target
        assert target.parent
        outer = self._inside(target.parent, self._row_in(target.copies, target.parent.copies, row))
        node = self.copy(target, self.pose(target).of_copy(row), 1.0, outer._replace(row=row))
        rows = ((one, self._row_in(target.copies, one.copies, row)) for one in target.outwards())
        return [node], all(of_rows(self._exists(one), own_row) for one, own_row in rows)

    def _inside(self, entity: Entity, row: int) -> Transform:
        """The coordinates of the children of one copy of a group or a stage."""
        if entity.parent is None:
            return Transform.inside(self._viewport, IDENTITY)
        outer = self._inside(entity.parent, self._row_in(entity.copies, entity.parent.copies, row))._replace(
            row=row
        )
        if entity.inside:
            return outer.entering(self.layout.enter(entity.inside, self.state, row))
        props = self._evaluators.of(
            entity, (ObjectSpec.rotation, ObjectSpec.axis, ObjectSpec.scale), self.state
        ) | self._at(entity)
        inside = own_transform(of_rows(props, row), outer)
        if matrix_of(entity) is None or self._request.skips_matrix_of(entity):
            return inside
        return inside.through(of_rows(self._evaluators.of(entity, (MATRIX,), self.state), row)[MATRIX])

    def _at(self, entity: Entity) -> dict[str, Any]:
        if entity in self._request.at_origin:
            return {ObjectSpec.at: (0.0, 0.0)} | (
                {PINNED_SCALE: 1.0} if PINNED_SCALE in entity.values else {}
            )
        return self._evaluators.of(entity, (ObjectSpec.at, PINNED_SCALE), self.state)

    def _row_in(self, inner: Population | None, outer: Population | None, row: int) -> int:
        """The row of the copy of `outer` that holds this copy of `inner`."""
        return int(self._outer_rows(inner, outer)[row]) if inner and outer else 0

    def _rows_within(self, inner: Population | None, outer: Population | None, row: int) -> range:
        """The rows of `inner` that this copy of `outer` holds."""
        if inner and outer:
            return range(*self._outer_rows(inner, outer).searchsorted((row, row + 1)).tolist())
        return range(inner.size(self.state) if inner else 1)

    def _outer_rows(self, inner: Population, outer: Population) -> np.ndarray:
        if (inner, outer) not in self._rows:
            self._rows[inner, outer] = inner.rows_in(outer, self.state)
        return self._rows[inner, outer]

    def evaluate(self, entity: Entity) -> Pose:
        props: Any = self._evaluators.shape(entity, self.state) | self._at(entity)
        texts = self._texts.get(entity, {})
        if self._request.labelled and has_fixed_label(entity):
            props |= self._evaluators.of(entity, entity.spec.label_keys, self.state) | texts
        else:
            props |= {key: value for key, value in texts.items() if key not in entity.spec.label_keys}
        return Pose(self._exists(entity), props)

    def _exists(self, entity: Entity) -> Numbers:
        """1 for each copy that is not removed, and whose own target exists."""
        exists = 1.0 - self.state[entity.removed.index] if entity.removed else 1.0
        keys = entity.target_keys()
        if keys and entity not in self._request.at_origin:
            for box in self._evaluators.of(entity, keys, self.state).values():
                exists = exists * box[_EXISTS]
        return exists

    def has_trail(self, entity: Entity) -> bool:
        return False

    def nodes(self, entity: Entity, outer: Transform) -> Sequence[SceneNode]:
        return self.copies(entity, outer)

    def instances(self, entity: Entity, outer: Transform, rows: slice) -> list[SceneNode] | None:
        """Prototypes are flattened, and so less exact. They serve only where single nodes would be slow."""
        if entity not in self.shared.many or self._request.part or rows.start == rows.stop:
            return None
        return self.crowd(entity, outer, rows, snapped=False)

    def copy(self, entity: Entity, props: Properties, opacity: float, outer: Transform) -> SceneNode:
        if entity.spec.is_curve and self._request.target in self._request.at_origin:
            # It is not yet where it will be seen, so the window must not cut it.
            outer = outer._replace(viewport=outer.viewport._replace(window=_EVERYWHERE))
        return super().copy(entity, props, opacity, outer)

    def parts(self, entity: Entity, props: Properties, outer: Transform) -> tuple[SceneNode, ...]:
        context = BuildContext(self, entity, props, outer, own_transform(props, outer))
        parts = tuple(self.shared.builders[entity].measure(context)) if context.transform.zoom > 0 else ()
        if parts and self._request.labelled and has_fixed_label(entity):
            parts = self.shared.labels.measured(context, parts) if self.shared.labels else parts
            return tuple(replace(one, decoration=False) if one.name == "label" else one for one in parts)
        if parts:
            return parts
        bare = Path.polyline(np.array(entity.spec.bare_points(props)))
        if context.transform.space:
            return (PathNode(Path.polyline(context.transform.seen(bare.points))),)
        return (PathNode(bare, transform=context.transform.affine),)
