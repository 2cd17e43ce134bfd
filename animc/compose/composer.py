"""A run and a video time to the picture of that instant."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animc import color
from animc.bind.entity import Entity
from animc.bind.outlines import groups_around
from animc.effects.instancing import crowd_of, is_many
from animc.effects.strobes import Strobe
from animc.effects.trails import Trail
from animc.evaluate.properties import GradientValue
from animc.expr.state import State
from animc.expr.values import Color
from animc.frame.builder import Sketch
from animc.frame.visibility import Actor, Pose
from animc.geometry.path import Affine
from animc.layout.scene_layout import SceneLayout
from animc.objects.containers.panel import StagePainter
from animc.scenegraph.display_list import DisplayList, Item, Rgba
from animc.scenegraph.paints import rgba
from animc.scenegraph.transform import Transform
from animc.simulate.run import Run

_FEW = 4  # copies that are not worth gathering into a crowd


def is_transparent(scene: Entity) -> bool:
    background = scene.values.get("background")
    return isinstance(background, Color) and (background.channels[3] < 1).constant == 1


class Moment:
    """One state being drawn. For a strobe picture, `pictured` is the one object to draw."""

    def __init__(self, composer: Composer, state: State, pictured: Entity | None = None) -> None:
        self._pictured = pictured
        self._way = list(pictured.outwards()) if pictured else []
        self.composer, self.layout, self.state = composer, composer.layout, state
        self._poses: dict[Entity, Pose] = {}

    def actor(self, entity: Entity) -> Actor:
        return self.composer.actors[entity]

    def pose(self, entity: Entity) -> Pose:
        """Inside a copied panel it is not kept, as each copy has its own px."""
        if entity not in self._poses or (entity.space.stage.copies and entity.space.px_slots):
            shown = self.pose(entity.parent).opacity > 0 if entity.parent else True
            if entity.own and isinstance(shown, np.ndarray):
                shown = shown[self.state[entity.own.roster.index].parent]
            pose = self.actor(entity).pose(self.state, shown)
            if entity in self._way[1:] and entity.copies is entity.space.stage.copies:
                pose = pose._replace(opacity=(pose.opacity > 0) * 1.0)  # the picture is drawn inside it
            self._poses[entity] = pose
        return self._poses[entity]

    def rows(self, entity: Entity, place: Transform) -> slice:
        """The entity's rows that lie in the copy being drawn."""
        if entity.own is None:
            return slice(place.row, place.row + 1)
        parents = self.state[entity.own.roster.index].parent
        return slice(*np.searchsorted(parents, (place.row, place.row + 1)).tolist())

    def children(self, parent: Entity) -> list[Entity]:
        return [self._way[self._way.index(parent) - 1]] if parent in self._way[1:] else parent.children

    def trails(self, entity: Entity) -> Sequence[Trail | Strobe]:
        """Those that lie just beneath it."""
        return () if self._pictured else self.composer.trails.get(entity, ())

    def draw_children(self, parent: Entity, place: Transform) -> list[Item]:
        return [item for child in self.children(parent) for item in self.draw(child, place)]

    def draw(self, entity: Entity, place: Transform) -> list[Item]:
        kept = self.composer.steady.get(entity)
        if kept is not None and not self._pictured and place.row == 0:
            if kept[0] != place:
                kept = self.composer.steady[entity] = place, self._draw_copies(entity, place)
            return kept[1]
        beneath = [item for trail in self.trails(entity) for item in trail.draw(self, place)]
        return beneath + self._draw_copies(entity, place)

    def _draw_copies(self, entity: Entity, place: Transform) -> list[Item]:
        pose, actor, rows = self.pose(entity), self.actor(entity), self.rows(entity, place)
        if not pose.values:
            return []
        many = self.composer.many[entity]
        gathered = entity.own and rows.stop - rows.start > (0 if many else _FEW)
        if gathered and (crowd := crowd_of(self, entity, place, rows, stamped=many)):
            return [crowd] if len(crowd.x) else []
        return [
            item
            for row in range(rows.start, rows.stop)
            for item in actor.draw(self, pose, place._replace(row=row))
        ]


class Composer:
    """Draws a run at one output size. With `opaque`, the theme's paper shows through a clear background."""

    def __init__(self, run: Run, layout: SceneLayout, size: tuple[int, int], opaque: bool = False) -> None:
        layout.watch(run)
        self.run, self.layout, self.size = run, layout, size
        self.scene = scene = run.plan.scene
        self.actors = {entity: Actor(entity) for entity in scene.family()}
        self.many = {entity: any(map(is_many, entity.family())) for entity in scene.family()}
        # What never changes, with the place where it was last drawn and its items.
        self.steady: dict[Entity, tuple[Transform | None, list[Item]]] = {
            entity: (None, [])
            for entity in scene.family()
            if all(self.actors[e].steady for e in entity.family())
        }
        self.trails: dict[Entity, list[Trail | Strobe]] = {}
        for entity in scene.family():
            if entity.part("trail"):
                self._add_trail(entity)
        self._paper = (
            None if is_transparent(scene) and not opaque else scene.binding.theme.get().palette.paper
        )
        self._previous: list[Item] = []

        width, height = run.plan.settings.size
        zooms = size[0] / width, size[1] / height
        # An aspect ratio that is off only by rounding gets no hairline of a margin.
        self._has_margins = abs(zooms[0] - zooms[1]) * min(width, height) > 1
        zoom = min(zooms) if self._has_margins else max(zooms)
        self.screen = Affine(zoom, 0, 0, zoom, (size[0] - zoom * width) / 2, (size[1] - zoom * height) / 2)

    def _add_trail(self, entity: Entity) -> None:
        """Strobe pictures, and the trails of a crowd, lie beneath all the copies at once."""
        kind = Strobe if entity.spec.trail.has("every") else Trail
        copied = [group for group in groups_around(entity) if group.own]
        host = copied[-1] if copied and (kind is Strobe or self.many[entity]) else entity
        self.trails.setdefault(host, []).append(kind(entity, host, self))

    def moment(self, state: State, pictured: Entity | None = None) -> Moment:
        return Moment(self, state, pictured)

    def picture(self, time: float) -> DisplayList:
        moment, scene = Moment(self, self.run.shown_at(time)), self.scene
        viewports = [
            self.layout.enter(space, moment.state) for space in self.layout.spaces if not space.stage.copies
        ]
        place, values = Transform.inside(viewports[0], self.screen), moment.pose(scene).values
        background = values.get("background")
        flat = None if background is None or isinstance(background, GradientValue) else rgba(background)
        painter = self.actors[scene].painter
        assert isinstance(painter, StagePainter)
        sketch = Sketch(moment, scene, {} if flat else values, place, place)
        items = painter.contents(
            sketch, place, clip=self._has_margins or place.viewport.window != place.viewport.area
        )

        # What has not changed since the last frame, from the bottom up, is the static layer.
        steady = next(
            (n for n, (new, old) in enumerate(zip(items, self._previous, strict=False)) if new is not old),
            None,
        )
        steady = min(len(items), len(self._previous)) if steady is None else steady
        self._previous = items
        return DisplayList(self.size, self._ground(flat), tuple(items[:steady]), tuple(items[steady:]))

    def _ground(self, background: Rgba | None) -> Rgba:
        if self._paper is None:
            return background or (0.0, 0.0, 0.0, 0.0)
        return (
            *color.mix(self._paper, background or self._paper, background[3] if background else 0.0)[:3],
            1.0,
        )
