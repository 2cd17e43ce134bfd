"""Measures what a small scene draws."""

import numpy as np

from animc.compose.composer import Composer
from animc.evaluate.text_templates import TextFiller
from tests.scenes import load


def scene_of(*objects, top=""):
    """On white, 400 by 200, with the default sizes of 720p."""
    lines = "".join(f"  - {{{line}}}\n" for line in objects)
    return load(
        f"size: 400x200\ntheme: {{font_size: 30, stroke_width: 3, ink: black}}\n{top}\nobjects:\n{lines}"
    )


def ink(scene, time=0):
    """From 0 for white to 1 for black, by the green channel."""
    return 1 - scene.frame(time)[..., 1] / 255


def drawn(*objects, top="", time=0):
    return ink(scene_of(*objects, top=top), time)


def box(cover):
    """Left, top, right and bottom of the ink."""
    rows, columns = (cover > 0.1).nonzero()
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def centroid(cover):
    rows, columns = np.indices(cover.shape) + 0.5
    return (cover * columns).sum() / cover.sum(), (cover * rows).sum() / cover.sum()


def items(scene, *times):
    loaded = scene._scene
    composer = Composer(loaded.run, loaded.layout, loaded.size)
    return [composer.display_list(time).items for time in times]


def says(scene, time=0, row=0):
    """What the first object's text reads, with _ for padding."""
    run, label = scene._scene.run, scene._scene.plan.scene.children[0]
    filler = TextFiller(label.binding, label.copies)
    filler.stabilize_numbers(run)
    pieces = filler.pieces(label.values["text"].number.data, run.shown_at(time), row)
    return "".join(getattr(piece, "text", None) or f"${piece.latex}$" for piece in pieces).replace(
        "\u2007", "_"
    )
