"""Room for text that is pinned to the top or the bottom of the scene or a panel."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from animc.bind.entity import Entity, Space
from animc.compose.measuring import largest_size
from animc.geometry.path import Box
from animc.scene.annotations import Label
from animc.scene.thing import ANCHORS

MARGIN = 28.0  # px at 720p between pinned text and the edge
_GAP = 6.0  # px at 720p between it and what lies beyond
_MOST = 0.3  # of the height, for each band


def residents(stage: Entity) -> Iterator[Entity]:
    """What is drawn in the stage's own coordinates, with the panels in it but not their contents."""
    for child in stage.children:
        yield child
        if not child.inside:
            yield from residents(child)


class Headings:
    def __init__(self) -> None:
        self.bands = cache(_bands)

    def area(self, entity: Entity, written: Box, around: float) -> Box:
        """The box of a panel or an inner scene, from its `area` and the height of the stage around it.

        Named areas share out what the text leaves. Others are trimmed.
        """
        left, top, width, height = written
        bottom = top + height
        if _gives_way(entity):
            above, below = self.bands(entity.space.stage)
            start, stop = above, around - self._lost(entity.space.stage) - below
            if _is_named(entity) and (start, stop) != (0, around):
                top, bottom = (start + side / max(around, 1e-3) * (stop - start) for side in (top, bottom))
            elif min(bottom, stop) - max(top, start) > height / 2:
                top, bottom = max(top, start) if above else top, min(bottom, stop) if below else bottom
        return left, top, left + max(width, 1e-3), max(bottom, top + 1e-3)

    def _lost(self, stage: Entity) -> float:
        """By how much the stage is lower than the file says."""
        if not _gives_way(stage):
            return 0.0
        top, height, around = (node.constant for node in (*stage.values["area"][1::2], stage.space.size[1]))
        if top is None or height is None or around is None:
            return 0.0
        area = self.area(stage, (0.0, top, 1.0, height), around)
        return height - (area[3] - area[1])


def _is_named(entity: Entity) -> bool:
    return isinstance(entity.spec.area, str | None)


def _gives_way(entity: Entity) -> bool:
    """Pixel coordinates stay as they are written, and so does an area that moves up or down."""
    inside = entity.inside
    if entity.parent is None or (inside and inside.in_pixels and not entity.spec.has_axes):
        return False
    moves = any(node.varies for node in (*entity.values["area"][1::2], entity.space.size[1]))
    return not moves or (_is_named(entity) and not (inside and inside.fixed))


def _bands(stage: Entity) -> tuple[float, float]:
    """The heights, in design px, that pinned text takes at the top and at the bottom of a stage.

    Text in a corner counts only if there are axes or an automatic view that it could hide.
    """
    assert stage.inside
    theme, taken = stage.binding.theme.get(), [0.0, 0.0]
    width, height = (side.constant for side in stage.inside.size)
    margin = MARGIN * theme.unit
    for label in residents(stage):
        spec = label.spec
        if not (isinstance(spec, Label) and isinstance(spec.area, str)):
            continue
        across, down = ANCHORS[spec.area]
        if down == 0.5:
            continue
        size = label.values["font_size"].constant or theme.font_size
        wrap = label.values["max_width"].constant if "max_width" in label.values else None
        room = (wrap if label.space.in_pixels else None) or (width and max(width - 2 * margin, size))
        wide, high = largest_size(
            stage.binding, label.values["text"], size, bold=spec.bold, font=spec.font, max_width=room
        )
        if (
            across == 0.5
            or width is None
            or _hides_graph(stage, across * (width - wide - margin), wide + margin)
        ):
            box = label.part("box")
            padding = box and (box.values["padding"].constant if "padding" in box.values else 0.4 * size)
            magnified = abs(label.values["scale"][1].constant or 1.0)
            taken[int(down)] = max(
                taken[int(down)], (MARGIN + _GAP) * theme.unit + (high + 2 * (padding or 0.0)) * magnified
            )
    most = _MOST * height if height else max(taken)
    return min(taken[0], most), min(taken[1], most)


def _hides_graph(stage: Entity, left: float, width: float) -> bool:
    assert stage.inside
    if stage.spec.has_axes or is_automatic(stage.inside):
        return True
    for panel in residents(stage):
        if panel.inside and panel.spec.has_axes:
            start, _, across, _ = (node.constant for node in panel.values["area"])
            if start is None or across is None or (start < left + width and left < start + across):
                return True
    return False


def is_automatic(space: Space) -> bool:
    """Whether a range of its view is left to be fitted."""
    return not space.in_pixels and not (space.written_range(0) and space.written_range(1))
