"""Margins for captions, and for text that is pinned to an edge of the scene or a panel."""

from __future__ import annotations

import math
from collections.abc import Iterator

from animc.bind.entity import Entity, Space
from animc.bind.text_choices import ROW_TEXTS
from animc.geometry.path import Box
from animc.layout.memoized import memoized
from animc.layout.text_size import text_size
from animc.scenegraph.viewport import Range, Size
from animc.schema.common_forms import ANCHORS
from animc.schema.objects import AreaKeys

MARGIN = 28.0  # px at 720p between pinned text and the edge
_GAP = 6.0  # px at 720p between it and what lies beyond
_MOST_RESERVED = 0.3  # of the width or the height, at each side
_MOST_FOR_ROWS = 0.5  # of the width, for a derivation or a table, which cannot wrap


def objects_in(stage: Entity) -> Iterator[Entity]:
    """What is drawn in the stage's own coordinates, with the panels in it but not their contents."""
    for child in stage.children:
        yield child
        if not child.inside:
            yield from objects_in(child)


class PinnedTextMargins:
    """`caption_height` is the height, in design px, that captions take at the bottom of the scene."""

    def __init__(self, caption_height: float = 0.0) -> None:
        self._caption_height = caption_height

    def caption_height(self, stage: Entity) -> float:
        return 0.0 if stage.parent else self._caption_height

    def area(self, entity: Entity, written: Box, around: float) -> Box:
        """The box of a panel or an inner scene, from its `area` and the height of the stage around it."""
        left, right = self._ends(entity, 0, written[0], written[2], entity.space.size[0].constant)
        top, bottom = self._ends(entity, 1, written[1], written[3], around)
        return left, top, right, bottom

    def _ends(self, entity: Entity, axis: int, low: float, length: float, around: float | None) -> Range:
        """An area along one axis. Named areas divide the room that text leaves, and others are trimmed."""
        high = low + length
        if around is not None and _can_shrink(entity, axis):
            before, after = self.reserved(entity.space.stage)[axis::2]
            start, stop = before, around - self._shrinkage(entity.space.stage, axis) - after
            if _is_named(entity) and (start, stop) != (0, around):
                low, high = (start + side / max(around, 1e-3) * (stop - start) for side in (low, high))
            elif min(high, stop) - max(low, start) > length / 2:
                low, high = max(low, start) if before else low, min(high, stop) if after else high
        return low, max(high, low + 1e-3)

    def _shrinkage(self, stage: Entity, axis: int) -> float:
        """By how much the stage is narrower or lower than the file says."""
        if not _can_shrink(stage, axis):
            return 0.0
        low, length = (node.constant for node in stage.values[AreaKeys.area][axis::2])
        if low is None or length is None:
            return 0.0
        start, stop = self._ends(stage, axis, low, length, stage.space.size[axis].constant)
        return length - (stop - start)

    @memoized
    def column_width(self, stage: Entity, side: int) -> float | None:
        """The width open to text at the left (0) or the right (1), if there is a plot to keep off."""
        assert stage.inside
        width, plots = stage.inside.size[0].constant, list(_plot_ranges(stage))
        if width is None or not plots:
            return None
        pins = (one.spec.pin for one in objects_in(stage) if ROW_TEXTS in one.values)
        share = _MOST_FOR_ROWS if any(pin and ANCHORS[pin][0] == side for pin in pins) else _MOST_RESERVED
        return max(share * (width - self._shrinkage(stage, 0)), _free_width(plots, side, width))

    @memoized
    def takes_column(self, label: Entity) -> bool:
        """Whether it stands beside the plots. In a corner, a group does if it is too high for a margin."""
        stage, (across, down) = label.space.stage, ANCHORS[label.spec.pin or "center"]
        if across == 0.5 or self.column_width(stage, int(across)) is None:
            return False
        if down == 0.5 or not label.spec.is_group:
            return down == 0.5 or ROW_TEXTS in label.values
        (width, height), unit = (side.constant for side in label.space.size), stage.binding.theme.get().unit
        high = _size(label, width and width - 2 * MARGIN * unit)[1]
        return height is not None and high + (MARGIN + _GAP) * unit > _MOST_RESERVED * height

    def band_height(self, label: Entity) -> float | None:
        """The most that plots leave to what is pinned over or under them, if there is one to keep off."""
        stage, height = label.space.stage, label.space.size[1].constant
        across, down = ANCHORS[label.spec.pin or "center"]
        if down == 0.5 or height is None or self.takes_column(label) or not any(_plot_ranges(stage)):
            return None
        taken = self.reserved(stage)[1 + 2 * int(down)] - self.caption_height(stage) * down
        return _MOST_RESERVED * height if across == 0.5 or taken > 0 else None

    def _corner_size(self, label: Entity) -> Size | None:
        """How far it reaches in from both edges, if it is pinned to a corner and takes no column."""
        width, unit = label.space.size[0].constant, label.binding.theme.get().unit
        anchor = ANCHORS[label.spec.pin or "center"]
        if width is None or 0.5 in anchor or self.takes_column(label):
            return None
        (wide, high), beyond = _size(label, width - 2 * MARGIN * unit), (MARGIN + _GAP) * unit
        return wide + beyond, high + beyond + anchor[1] * self.caption_height(label.space.stage)

    def corners(self, stage: Entity) -> Iterator[tuple[tuple[float, float], Size]]:
        """The anchor and the reach of all that is pinned to a corner."""
        for label in objects_in(stage):
            if size := self._corner_size(label):
                yield ANCHORS[label.spec.pin or "center"], size

    @memoized
    def reserved(self, stage: Entity, with_corners: bool = True) -> Box:
        """What is kept clear at the left, top, right and bottom of a stage, in design px.

        Text at a side or in a corner counts only if there are axes or an automatic view that it could hide.
        """
        assert stage.inside
        unit, taken, plots = stage.binding.theme.get().unit, [0.0] * 4, list(_plot_ranges(stage))
        width, height = (side.constant for side in stage.inside.size)
        margin, beyond = MARGIN * unit, (MARGIN + _GAP) * unit
        for label in objects_in(stage):
            if label.spec.pin is None or not (with_corners or self._corner_size(label) is None):
                continue
            across, down = ANCHORS[label.spec.pin]
            if down != 0.5 and not self.takes_column(label):
                wide, high = _size(label, width and width - 2 * margin)
                if across == 0.5 or width is None or _free_width(plots, int(across), width) < wide + margin:
                    taken[1 + 2 * int(down)] = max(taken[1 + 2 * int(down)], beyond + high)
            elif across != 0.5 and width and (column_width := self.column_width(stage, int(across))):
                needed = min(beyond + _size(label, column_width - beyond)[0], column_width)
                if _free_width(plots, int(across), width) < needed:
                    taken[2 * int(across)] = max(taken[2 * int(across)], needed)
        most = _MOST_RESERVED * height if height else max(taken)
        return taken[0], min(taken[1], most), taken[2], min(taken[3], most) + self.caption_height(stage)


def _is_named(entity: Entity) -> bool:
    return isinstance(entity.spec.get(AreaKeys.area), str | None)


def _can_shrink(entity: Entity, axis: int) -> bool:
    """Whether an area makes room for text. One in pixel coordinates, or moving along this axis, does not."""
    inside = entity.inside
    if entity.parent is None or (inside and inside.in_pixels and not entity.spec.has_axes):
        return False
    moves = any(node.varies for node in (*entity.values[AreaKeys.area][axis::2], entity.space.size[axis]))
    return not moves or (_is_named(entity) and not (inside and inside.fixed))


def _size(label: Entity, room: float | None) -> Size:
    """The most that a pinned text or group takes, if it wraps to this width."""
    if not label.spec.is_group:
        return text_size(label, room)
    from animc.layout.group_size import GroupSizer

    return GroupSizer().size(label, room or math.inf)


def _plot_ranges(stage: Entity) -> Iterator[Range]:
    """From where to where, across the stage, there are axes or an automatic view."""
    assert stage.inside
    if stage.spec.has_axes or is_automatic(stage.inside):
        yield 0.0, math.inf
    for panel in objects_in(stage):
        if panel.inside and (panel.spec.has_axes or panel.spec.has_depth):
            start, _, across, _ = (node.constant for node in panel.values[AreaKeys.area])
            yield (0.0, math.inf) if start is None or across is None else (start, start + across)


def _free_width(plots: list[Range], side: int, width: float) -> float:
    """From the left (0) or the right (1) edge to the nearest plot."""
    return min((width - stop if side else start for start, stop in plots), default=math.inf)


def is_automatic(space: Space) -> bool:
    """Whether a range of its view is left to be fitted. A view with z is always fitted to its room."""
    is_written = space.in_pixels or (space.written_range(0) and space.written_range(1))
    return space.has_depth or not is_written
