"""The pin that marks an axle, a hinge or the end of a rod or rope."""

from __future__ import annotations

from animc.color import Rgba
from animc.geometry import outlines
from animc.geometry.path import Affine
from animc.scenegraph.display_list import Paint, Pen
from animc.scenegraph.nodes import IDENTITY, PathNode
from animc.scenegraph.transform import tolerance
from animc.schema.keys import Pair

PIN_RADIUS = 5.0  # px at 720p


def pin(at: Pair, radius: float, paint: Paint, paper: Rgba) -> PathNode:
    """A ring around the paper's colour, which shows on a body of any colour. It is in output px."""
    circle = outlines.ellipse(radius, radius, tolerance(IDENTITY))
    return PathNode(circle, paper, Pen(paint, radius / 2), Affine(dx=at[0], dy=at[1]), name="pin")
