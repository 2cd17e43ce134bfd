"""Reads the lines that a scene draws, and compares them with exact curves. Distances are in px at 720p."""

import numpy as np

from animc.compose.tree_builder import TreeBuilder
from animc.geometry.path import Affine
from animc.scenegraph.nodes import GroupNode, PathNode
from tests.scenes import load

VIEW = "view: {x: [-8, 8], y: [-4.5, 4.5]}"
SCALE = 80  # px for a unit of that view


class Drawing:
    def __init__(self, *objects, top=VIEW):
        self.scene = load(f"{top}\nobjects:\n" + "".join(f"  - {{{one}}}\n" for one in objects))
        self._trees = TreeBuilder(self.scene._scene.run, self.scene._scene.layout)

    def nodes(self, time=0.0, name=None):
        return [
            node
            for node in _leaves(self._trees.tree(time, Affine())[1])
            if isinstance(node, PathNode) and (node.name == name if name else node.pen)
        ]

    def lines(self, time=0.0, name=None):
        """From the middle of the picture, with y up. A loop ends with its first point again."""
        contours = (part for node in self.nodes(time, name) for part in node.output_path.contours())
        return [(np.vstack([line, line[:closed]]) - (640, 360)) * (1, -1) for line, closed in contours]

    def label(self, time=0.0):
        return np.array(self._trees.tree(time, Affine())[1].part("label").bounds())


def _leaves(node):
    if isinstance(node, GroupNode):
        for child in node.children if node.name not in ("label", "axes") else ():
            yield from _leaves(child)
    else:
        yield node


def exact(x, y):
    return np.stack(np.broadcast_arrays(x, y), axis=1) * SCALE


def farthest(points, lines):
    """The greatest distance from a point in view to the nearest of the lines."""
    points = points[(np.abs(points) < (638, 358)).all(axis=1)]
    a = np.vstack([line[:-1] for line in lines]) @ (1, 1j)
    step = np.vstack([np.diff(line, axis=0) for line in lines]) @ (1, 1j)
    off = (points @ (1, 1j))[:, None] - a
    along = ((off * step.conj()).real / (np.abs(step) ** 2 + 1e-30)).clip(0, 1)
    return np.abs(off - along * step).min(axis=1).max(initial=0)


def with_middles(lines):
    return np.vstack([part for line in lines for part in (line, (line[1:] + line[:-1]) / 2)])


def mismatch(lines, curves):
    """Hausdorff's distance: large if a line is missing, or is drawn where there is none."""
    return max(farthest(with_middles(lines), curves), farthest(np.vstack(curves), lines))


def length(lines):
    return sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines)


def area(ring):
    x, y = ring.T
    return abs(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2
