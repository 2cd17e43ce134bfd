"""Moves what has depth across the screen, as `gliding.moved` does with all else."""

from __future__ import annotations

from dataclasses import replace

from animc.geometry.path import Affine
from animc.scenegraph.depth import Balls, Polylines, Primitive
from animc.scenegraph.nodes import DepthNode
from animc.scenegraph.silhouettes import depth_range


def moved_in_depth(node: DepthNode, by: Affine) -> DepthNode:
    """Its middle stays as far away as it is."""
    zoom = by.xx
    near, far = depth_range(node) or (0.0, 0.0)
    shift = by.dx, by.dy, (near + far) / 2 * (1 - zoom)

    def moved(one: Primitive) -> Primitive:
        if isinstance(one, Balls):
            return replace(one, centers=one.centers * zoom + shift, radii=one.radii * zoom)
        if isinstance(one, Polylines):
            one = replace(one, width=one.width * zoom, dash=tuple(length * zoom for length in one.dash))
        return replace(one, points=one.points * zoom + shift)

    return replace(node, primitives=tuple(map(moved, node.primitives)))
