"""Reads free-body diagrams back from the scene tree."""

from typing import NamedTuple

import numpy as np

from animc.compose.composer import Composer
from animc.scenegraph.nodes import GroupNode, TextNode
from tests.scenes import load

VIEW = "view: {x: [0, 8], y: [0, 4.5]}"
GRAVITY = "forces: [{type: gravity}]"
FLOOR = "type: ground, id: floor, from: [0, 1.5], to: [8, 1.5]"
RAMP = "type: ground, id: ramp, from: [0, 4], to: [8, 0]"
BOX = "type: rect, id: b, at: [2, 4], size: [0.8, 0.5], mass: 2, rigid: true"
INCLINE = (RAMP, f"{BOX}, rest_on: ramp, friction: 0.3")
DIAGRAM = "type: free_body, id: fbd, of: b"


class Arrow(NamedTuple):
    kind: str
    tail: np.ndarray
    vector: np.ndarray  # in output px, with y down
    color: tuple

    @property
    def length(self):
        return float(np.hypot(*self.vector))


class Label(NamedTuple):
    text: str
    box: tuple
    opacity: float


def text_of(*objects, top=(VIEW, GRAVITY)):
    return "\n".join([*top, "objects:", *(f"  - {{{one}}}" for one in objects)])


def walk(node):
    yield node
    for child in node.children if isinstance(node, GroupNode) else ():
        yield from walk(child)


class Drawing:
    def __init__(self, *objects, top=(VIEW, GRAVITY), size=None):
        self.scene = load(text_of(*objects, top=top))
        loaded, self._composers = self.scene._scene, []
        for take in loaded.takes:
            earlier = [one.trees for one in self._composers]
            self._composers.append(Composer(take.run, take.layout, size or loaded.size, earlier=earlier))

    def nodes(self, time, name="fbd"):
        tree = self._composers[self.scene._scene.lazy_run.take_number(time)].tree(time)[1]
        roots = [node for node in walk(tree) if node.name == name] if name else [tree]
        return [node for root in roots for node in walk(root)]

    def arrows(self, time=0.0, name="fbd"):
        found = []
        for node in self.nodes(time, name):
            if isinstance(node, GroupNode) and node.children and node.children[0].name == "halo":
                corners, ink = node.children[0].output_path.points, node.children[1]
                tail = (corners[3] + corners[4]) / 2
                found.append(Arrow(node.name, tail, corners[0] - tail, ink.fill or ink.pen.paint))
        return found

    def by_kind(self, time=0.0, name="fbd"):
        return {arrow.kind: arrow for arrow in self.arrows(time, name)}

    def labels(self, time=0.0, name="fbd"):
        return [
            Label("".join(getattr(p, "latex", None) or p.text for p in text.block.pieces), text.ink_bounds(), node.opacity)
            for node in self.nodes(time, name)
            if node.name == "label"
            for text in node.children
            if isinstance(text, TextNode)
        ]  # fmt: skip

    def words(self, time=0.0, name="fbd"):
        return [label.text for label in self.labels(time, name)]
