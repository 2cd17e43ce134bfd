"""Locates each coordinate system in a frame: the scene's, its panels' and its embedded scenes'."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from animc.bind.embedded import EmbeddedScene
from animc.bind.entity import Entity
from animc.evaluate.properties import Evaluator, of_rows
from animc.expr.state import TIME, State
from animc.geometry.path import Affine, Box
from animc.layout.scene_layout import SceneLayout
from animc.scenegraph.viewport import Viewport, centered
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.stages import StageKeys
from animc.simulate.run import Run

View = dict[str, Any]

_PLACING_KEYS = (ObjectSpec.visible, ObjectSpec.start, ObjectSpec.end, AreaKeys.area)
_MOST_PANEL_COPIES = 100


class ViewLocator:
    def __init__(self, run: Run, layout: SceneLayout) -> None:
        self._run, self._layout = run, layout
        layout.watch(run)
        self._inner: dict[EmbeddedScene, ViewLocator] = {}
        self._placing = {
            entity: Evaluator(
                entity.values.only(*_PLACING_KEYS) | {"around": entity.space.size[1]},
                entity.copies,
            )
            for entity in run.plan.scene.subtree()
            if entity.parent and any(one.inside or isinstance(one, EmbeddedScene) for one in entity.subtree())
        }

    def within(self, box: Box, state: State) -> list[View]:
        """The views in drawing order, for the scene fitted into a box of output px."""
        screen = centered(self._run.plan.settings.size, box)
        return list(self._views(self._run.plan.scene, state, 0, screen))

    def _views(self, entity: Entity, state: State, row: int, screen: Affine) -> Iterator[View]:
        if entity.inside:
            viewport = self._layout.enter(entity.inside, state, row)
            yield _view(entity, viewport, screen)
            screen = screen.after(Affine(dx=viewport.area[0], dy=viewport.area[1]))
        for child in filter(self._placing.__contains__, entity.children):
            placing = self._placing[child](state, False)
            for own_row in _rows(child, state, row):
                keys = of_rows(placing, own_row)
                start, end = keys.get(ObjectSpec.start, 0), keys.get(ObjectSpec.end, math.inf)
                if not (keys.get(ObjectSpec.visible, 1) and start <= state[TIME] < end):
                    continue
                if isinstance(child, EmbeddedScene):
                    area = self._layout.margins.area(child, keys[AreaKeys.area], keys["around"])
                    yield from self._of_embedded(child, screen.box(area), state[TIME])
                else:
                    yield from self._views(child, state, own_row, screen)

    def _of_embedded(self, embedded: EmbeddedScene, box: Box, time: float) -> list[View]:
        if embedded not in self._inner:
            self._inner[embedded] = ViewLocator(embedded.started.run, embedded.started.layout)
        state = embedded.started.run.shown_at(embedded.own_time(time))
        views = self._inner[embedded].within(box, state)
        return [view | {"name": view["name"] or embedded.id or ""} for view in views]


def _view(stage: Entity, viewport: Viewport, screen: Affine) -> View:
    if projection := viewport.projection:  # a place on the screen is then no one point
        camera = [math.degrees(projection.azimuth), math.degrees(projection.elevation)]
        return {"name": stage.id or "", "window": screen.box(viewport.window), "camera": camera}
    return {
        "name": stage.id or "",
        "unit": "px" if stage.spec.get(StageKeys.view) is None else "",
        "window": screen.box(viewport.window),
        "x": viewport.x,
        "y": viewport.y,
    } | ({"logs": stage.spec.logs} if any(stage.spec.logs) else {})


def _rows(entity: Entity, state: State, outer_row: int) -> list[int]:
    if entity.own_copies is None:
        return [outer_row]
    parents = state[entity.own_copies.roster.index].parent
    return (parents == outer_row).nonzero()[0][:_MOST_PANEL_COPIES].tolist()
