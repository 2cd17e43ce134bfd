"""The `brace` object: a curly brace with a label. It is shaped in output px, so that no view stretches it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from animc import portable_math
from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.values import Point, Value
from animc.frame.builder import BuildContext
from animc.geometry import outlines
from animc.geometry.path import Path
from animc.objects.annotations.segment import segment_of
from animc.objects.text.label import LabelledBuilder, LabelledSpec, extent_along
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.common_forms import TARGET
from animc.schema.forms import Choice
from animc.schema.keys import AnyKey, Key, NumberKey, SignalKey, TargetKey, TextKey, Values
from animc.schema.objects import BESIDE_KEYS, LABEL, SegmentSpec
from animc.schema.spec import Problem

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_SIDES = {"bottom": (0, 1), "top": (0, -1), "left": (-1, 0), "right": (1, 0)}  # on the screen, y down
SIDE = Choice(*_SIDES, synonyms={"below": "bottom", "above": "top"})  # as a label's side takes them
_LENGTH = NumberKey.named("length")  # for formulas to read
_DEPTH = 12.0  # px at 720p from its ends to its tip, to which twice its thickness is added
_CURL = 1.3  # how long each of its four curves is, for its height
_HAIRLINE = 0.35  # its thickness at the ends and the tip, for that of its arms
_FLATNESS = 0.02  # output px


class BraceSpec(SegmentSpec, LabelledSpec):
    """A curly brace between two points, or along one side of an object. Formulas read its `.length`."""

    takes_log_axes = True
    noun = "a brace"
    refused = (SegmentSpec.dash,)
    stroke_weight = 4 / 3
    has_inside = False
    passes_axes = True

    of = TargetKey(TARGET, "In place of `from` and `to`: it spans that object.")
    side = Key[str | None](
        SIDE,
        "Where its tip points. By default down, or to the right of the way from `from` to `to`.",
    )
    label = TextKey(LABEL, "Words beyond its tip.")

    @property
    def label_side(self) -> str | None:
        """Its tip is the only place that needs no saying."""
        return None if super().label_side == "auto" else super().label_side

    def problems(self) -> Iterator[Problem]:
        # Unlike other types, it can keep a gap from two points.
        yield from (problem for problem in super().problems() if problem.key is not BraceSpec.gap)
        beside = next(filter(self.has, BESIDE_KEYS), None)
        if beside and not (self.has(BraceSpec.to) or self.has(BraceSpec.of)):
            hint = f'write "of" in its place, and add "side: {beside.removesuffix("_of")}"'
            yield Problem(beside, f'"{beside}" does not say how long {self.noun} is', hint)
        else:
            yield from self.one_of(self.noun, BraceSpec.to, BraceSpec.of)
        yield from self.one_of(self.noun, BraceSpec.of, BraceSpec.from_, needed=False)
        yield from self.one_of(self.noun, BraceSpec.stroke, BraceSpec.fill, needed=False)
        if self.has(BraceSpec.dash):
            yield Problem(BraceSpec.dash, f"{self.noun} cannot be dashed", 'remove "dash"')

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        ends = (BraceSpec.at, BraceSpec.from_, BraceSpec.to) if self.was_read(BraceSpec.of) else ()
        return (*ends, _LENGTH) if ends or self.was_read(BraceSpec.to) else ()

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        """It runs anticlockwise along a side of the box, so that its tip points outwards."""
        if key is _LENGTH:
            (x0, y0), (x1, y1) = self.corners(values)
            return length((x1 - x0, y1 - y0))
        left, top, right, bottom = values[BraceSpec.of][:4]
        corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        first = ("bottom", "right", "top", "left").index(self.side or "bottom")
        (x0, y0), (x1, y1) = corners[first : first + 2]
        if key is BraceSpec.at:
            return (x0 + x1) / 2, (y0 + y1) / 2
        half = 0.5 if key is BraceSpec.to else -0.5
        return (x1 - x0) * half, (y1 - y0) * half

    def label_point(self, values: Values) -> Point:
        (x0, y0), (x1, y1) = self.corners(values)
        return (x0 + x1) / 2, (y0 + y1) / 2


class BraceBuilder(LabelledBuilder[BraceSpec]):
    """Its parts are "brace" and "label"."""

    spec_type = BraceSpec

    def build_from(self, context: BuildContext, reading: TextBlock | None) -> Iterable[SceneNode]:
        if (segment := segment_of(context)) is None:
            return ()
        props, transform, (start, end, span) = context.props, context.transform, segment
        along, length = (end - start) / span, span * context.reveal  # it opens from the middle
        outwards = self._outwards(context, along)
        middle = (start + end) / 2 + outwards * self._gap(context, outwards)

        thickness = props[BraceSpec.stroke_width] * transform.zoom
        depth = min(_DEPTH * self.theme.unit * transform.zoom + 2 * thickness, length / (2.5 * _CURL))
        x, y = _outline(length, depth, min(thickness, depth / 3)).T
        points = middle + x[:, None] * along + y[:, None] * outwards
        color = context.paint_over(BraceSpec.stroke, points)
        if color is None:
            return ()
        nodes: list[SceneNode] = (
            [PathNode(Path.polygon(points, simple=True), color, name="brace")] if thickness > 0 else []
        )
        if reading:
            beyond = depth + extent_along(self.clearance(context, reading), tuple(outwards.tolist()))
            # Where there is hardly a brace, its label would leap from side to side.
            opacity = min(1.0, span / (8 * transform.zoom), max(0.0, 2 * context.reveal - 1))
            position = tuple((middle + outwards * beyond).tolist())
            nodes.append(self.label_node(context, reading, position, color, opacity))
        return nodes

    def _outwards(self, context: BuildContext, along: np.ndarray) -> np.ndarray:
        """The unit vector towards its tip."""
        right = np.array([-along[1], along[0]])
        if self.spec.side and not self.spec.has(BraceSpec.of):
            x, y = _SIDES[self.spec.side]
            return -right if right[0] * x + right[1] * y < -1e-9 else right
        affine, (across, down) = context.transform.affine, context.transform.directions
        mirrored = (affine.xx * affine.yy - affine.xy * affine.yx) * across * down < 0
        return -right if mirrored else right

    def _gap(self, context: BuildContext, outwards: np.ndarray) -> float:
        """In output px. Where `below` or its kin places the brace, the gap is theirs."""
        if BraceSpec.gap not in context.props or any(map(self.spec.has, BESIDE_KEYS)):
            return 0.0
        (across, down), affine = context.props[BraceSpec.gap], context.transform.affine
        x, y = outwards.tolist()
        px = across * (affine.xx * x + affine.yx * y), down * (affine.xy * x + affine.yy * y)
        return math.copysign(portable_math.hypot(*px), across if abs(px[0]) > abs(px[1]) else down)


def _outline(length: float, depth: float, thickness: float) -> np.ndarray:
    """A brace that lies along x about the origin, with its ends at y = 0 and its tip at y = `depth`."""
    curl, hair = _CURL * depth / 2, _HAIRLINE * thickness
    near, far, end = (depth - thickness) / 2, (depth + thickness) / 2, length / 2
    unit = outlines.arc(curl, curl, 0.0, math.pi / 2, _FLATNESS) / curl

    def quarter(x: float, y: float, width: float, height: float) -> np.ndarray:
        """Of an ellipse about (x, y), from (x + width, y) to (x, y + height)."""
        return (x, y) + unit * (width, height)

    half = np.concatenate(
        [
            quarter(curl + hair / 2, depth, -curl, far - depth),
            quarter(end - curl, 0.0, curl, far)[::-1],
            quarter(end - curl - hair, 0.0, curl, near),
            quarter(curl, depth - hair, -curl, near + hair - depth)[::-1],
        ]
    )
    return np.concatenate([half, half[-2::-1] * (-1, 1)])
