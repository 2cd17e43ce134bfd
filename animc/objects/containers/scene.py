"""Runs and draws the scenes inside a scene."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from animc.bind.embedded import EmbeddedScene, embedded_scenes
from animc.bind.entity import Entity
from animc.bind.plan import Plan
from animc.compose.composer import Composer
from animc.diagnostics import Diagnostic
from animc.evaluate.aliasing import aliased_series
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.text_templates import check_texts
from animc.expr.state import TIME
from animc.frame.builder import Painter, Sketch, faded
from animc.geometry.path import Box, Path
from animc.layout.scene_layout import SceneLayout
from animc.scenegraph.display_list import Group, Item, Rgba, Shape
from animc.scenegraph.memo import Kept
from animc.scenegraph.viewport import centered
from animc.simulate.accuracy.guard import simulate
from animc.simulate.run import Run


class Started(NamedTuple):
    run: Run
    layout: SceneLayout


def start_insets(plan: Plan, note: Callable[[list[Diagnostic]], None]) -> None:
    """Lets each inner scene simulate itself when it is first read or drawn, and checks its texts.

    `note` gets what the simulations find.
    """
    for inset in embedded_scenes(plan.scene):
        inner = inset.plan.get()
        inset.start = partial(_start, inner, note)
        start_insets(inner, note)
        check_texts(inner)
        plan.binding.report.extend(inner.binding.report.diagnostics)


def _start(plan: Plan, note: Callable[[list[Diagnostic]], None]) -> Started:
    layout = SceneLayout(plan)
    run = simulate(plan, layout.given())
    note([*run.record.findings, *aliased_series(run)])
    return Started(run, layout)


class InsetPainter(Painter):
    """The inner scene in the middle of its area. A flat background fills all of the area."""

    live = True

    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        assert isinstance(entity, EmbeddedScene)
        self._inset, self._size = entity, entity.plan.get().settings.size
        self._around = Evaluator({"height": entity.space.size[1]}, entity.copies)
        self._composer: Composer | None = None
        self._kept = Kept()

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        outer, moment, written = sketch.outer, sketch.moment, sketch.values["area"]
        if min(written[2:]) <= 0:
            return []
        around = of_rows(self._around(moment.state), outer.row)["height"]
        left, top, right, bottom = moment.layout.headings.area(self.entity, written, around)
        x, y = outer.viewport.area[:2]
        area = outer.on_screen((x + left, y + top, x + right, y + bottom))
        screen = centered(self._size, area)
        if self._composer is None:
            run, layout = self._inset.started
            self._composer = Composer(run, layout, self._size)
        self._composer.screen = screen
        picture = self._composer.picture(self._inset.own_time(moment.state[TIME]))

        # Whatever has not changed stays the same item, so that it can join the outer static layer.
        items = [self._kept.get("ground", _ground, area, picture.color)] if picture.color[3] else []
        clip = screen.box((0, 0, *self._size))
        for name, layer in enumerate((picture.backdrop, picture.items)):
            if layer:
                items.append(self._kept.get(name, Group, layer, 1.0, clip))
        return faded(items, sketch.reveal)


def _ground(area: Box, color: Rgba) -> Item:
    left, top, right, bottom = map(round, area)  # so that neighbours leave no seam
    return Shape(Path.boxes((left, top, right, bottom)), color)
