"""Inline scenes, opened far enough to look at their layout and their display lists."""

import tempfile
import textwrap
from fractions import Fraction
from pathlib import Path

import numpy as np

from animc.compose.composer import Composer
from animc.pipeline.loaded_scene import load_scene
from animc.scenegraph.display_list import Group, Shape


class Staged:
    def __init__(self, text, **files):
        with tempfile.TemporaryDirectory() as folder:
            for name, content in {"scene_yaml": textwrap.dedent(text), **files}.items():
                Path(folder, name.replace("_", ".")).write_text(content, encoding="utf-8")
            self.loaded = loaded = load_scene(Path(folder, "scene.yaml"), {})
        self.run, self.layout = loaded.run, loaded.layout
        self.composer = Composer(self.run, self.layout, loaded.size)

    def viewport(self, time=0.0, space=-1):
        return self.layout.enter(self.layout.spaces[space], self.run.shown_at(time))

    def items(self, time=0.0):
        return list(leaves(self.composer.display_list(float(time)).items))

    def lines(self, time):
        """The stroked paths."""
        return [
            item.path for item in self.items(time) if isinstance(item, Shape) and item.pen and not item.fill
        ]

    def points(self, time):
        return np.concatenate([path.points for path in self.lines(time)])

    def frame(self, time=0.0):
        return self.loaded.frame_pipeline(self.loaded.size, True)(Fraction(time))[..., :3].astype(int)

    def in_view(self, points, time=0.0):
        """Output px to the coordinates of the last space, which must lie in the scene itself."""
        affine = self.viewport(time).affine
        return (np.asarray(points) - (affine.dx, affine.dy)) / (affine.xx, affine.yy)


def leaves(items):
    for item in items:
        yield from leaves(item.items) if isinstance(item, Group) else [item]


def words(items):
    """The shapes that are text: filled, with more points than boxes have."""
    shapes = [item for item in items if isinstance(item, Shape) and item.fill and not item.pen]
    return [shape for shape in shapes if len(shape.path.points) > 4 * len(shape.path.ends)]


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
