"""Measures the targets of each `zoom`, and works out what the camera then shows."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind.drawn_keys import measured_keys
from animc.bind.steps.storyboard import JUST_BEFORE, StepTarget, Zoom
from animc.compose.steps.frames import TargetFrame
from animc.compose.steps.trees import StepTreeBuilder
from animc.diagnostics import InputError
from animc.expr.values import nodes_of
from animc.geometry.boxes import union
from animc.geometry.path import Box
from animc.layout.camera import Ranges
from animc.layout.scene_layout import SceneLayout
from animc.scenegraph.nodes import IDENTITY, GroupNode, SceneNode, enclosing
from animc.scenegraph.parts import selection
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import inset, size_of
from animc.simulate.run import Run

_FILLED = 0.7  # the share of the room that the targets take
_MOST_MAGNIFIED = 6.0
_FOR_A_DOT = 4.0  # how far a view closes in on what has no size in its units


def zoomed_ranges(run: Run, layout: SceneLayout) -> Iterator[tuple[int, Ranges]]:
    """By step, for the zooms of this take. No zoom may be in force while they are measured."""
    trees = StepTreeBuilder(run, layout)
    trees.labels = None  # their sides depend on the zooms
    for zoom in trees.story.zooms:
        if zoom.targets and zoom.when.step in trees.story.take:
            yield zoom.when.step, _ranges(trees, zoom)


def _ranges(trees: StepTreeBuilder, zoom: Zoom) -> Ranges:
    state, boxes, outer = trees.run.shown_at(max(zoom.when.end - JUST_BEFORE, zoom.when.start)), [], None
    drawn: list[SceneNode] = []
    for target in zoom.targets:
        frame = TargetFrame(trees, trees.effects, state, None, target)
        nodes = frame.built(IDENTITY)
        if target.part:
            nodes = [selected.outline for node in nodes for selected in selection(node, target.part)]
        if not (box := enclosing(node.bounds() for node in nodes)):
            message = f"{target.text} is not drawn in this step, so there is nothing to zoom to"
            raise InputError(message, target.span, "check that it exists, and is visible, by then")
        boxes.append(box)
        drawn += nodes
        outer = frame.outer
    assert outer
    if zoom.space is None:
        return _of_picture(trees, union(*boxes))
    stage = Transform.inside(outer.viewport, outer.screen)
    if stage.space:
        from animc.layout.space.box_view import ZoomAnchor
        from animc.scenegraph.silhouettes import middle_of

        anchor = stage.space.unprojected(middle_of(GroupNode(tuple(drawn))))
        trees.layout.zoom_anchors[zoom.when.step] = ZoomAnchor(anchor, stage.space.projection)
    return _of_view(trees, zoom, union(*boxes), stage)


def _fitted(box: Box, room: Box, most: float) -> tuple[float, float, float]:
    """The factor, and the shift after it, that take the box to the middle of the room."""
    (width, height), (across, down) = size_of(box), size_of(room)
    largest = max(width / across, height / down)
    factor = min(_FILLED / largest, most) if largest > 0 else _FOR_A_DOT
    x, y = ((room[axis] + room[axis + 2] - factor * (box[axis] + box[axis + 2])) / 2 for axis in (0, 1))
    return factor, x, y


def _of_picture(trees: StepTreeBuilder, box: Box) -> Ranges:
    """In design px. It never shows what lies outside the picture."""
    width, height = trees.run.plan.settings.size
    room = 0.0, 0.0, width, height - trees.layout.margins.caption_height(trees.scene)
    factor, x, y = _fitted(box, room, _MOST_MAGNIFIED)
    factor = max(factor, 1.0)
    left, top = (
        min(max(-shift / factor, 0.0), side - side / factor) for shift, side in ((x, width), (y, height))
    )
    return (left, left + width / factor), (top, top + height / factor)


def _of_view(trees: StepTreeBuilder, zoom: Zoom, box: Box, stage: Transform) -> Ranges:
    assert zoom.space
    window = room = stage.window
    if stage.space or not zoom.space.stage.spec.has_axes:  # whose margins make room already
        room = inset(window, trees.layout.margins.reserved(zoom.space.stage))
    is_dot = len(zoom.targets) == 1 and _is_sized_in_px(zoom.targets[0])
    factor, x, y = _fitted(box, room, _FOR_A_DOT if is_dot else 1e12)
    to_view = stage.affine.inverse()
    left, top = to_view.point((window[0] - x) / factor, (window[1] - y) / factor)
    right, bottom = to_view.point((window[2] - x) / factor, (window[3] - y) / factor)
    return (left, right), (bottom, top)


def _is_sized_in_px(target: StepTarget) -> bool:
    entity = target.entity
    if entity.own_copies and target.copy is None:
        return False
    sizes = entity.values.only(*(key for key in measured_keys(entity) if key != "at"))
    return any(node.reads.intersection(entity.space.px_slots) for node in nodes_of(tuple(sizes.values())))
