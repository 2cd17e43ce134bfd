"""Draws captions, and tells how much room they take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from animc.bind.entity import Entity
from animc.bind.plan import Plan
from animc.evaluate.text_colors import cluster_colors
from animc.expr.values import Text
from animc.geometry.outlines import rounded_rect
from animc.geometry.path import Affine
from animc.layout.text_fit import fitted
from animc.layout.text_placement import placed
from animc.layout.text_size import largest_size, longest_variant
from animc.scenegraph.display_list import DisplayList
from animc.scenegraph.emitter import emit
from animc.scenegraph.memo import Memo
from animc.scenegraph.nodes import ClusterColors, GroupNode, PathNode, SceneNode
from animc.scenegraph.viewport import centered
from animc.schema.document import Document
from animc.schema.lesson import CaptionSpec
from animc.schema.steps import SaySpec, StepSpec
from animc.schema.theme import legible_on
from animc.text.pieces import Maths, Words

if TYPE_CHECKING:
    from animc.compose.cues import Cue
    from animc.text.layout import TextBlock

# White on this plate keeps a contrast above 10:1, whatever lies behind it.
_INK = (255.0, 255.0, 255.0, 1.0)
_PLATE = (16.0, 20.0, 28.0, 0.86)
_LIGHTEST_PLATE = (49.0, 53.0, 60.0, 1.0)  # over white
_SHRINKING = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)  # tried in turn on a caption that is too large
# In em.
_PADDING = 0.55, 0.25
_MARGIN = 0.6
_CORNER = 0.3
_WIDEST, _HIGHEST = 0.86, 1 / 3  # of the frame
_LONGEST_SAID = 24  # sentences that are measured; letters differ in width, so one would not do


def _caption_texts(scene: Entity[Document]) -> Iterator[Text]:
    """Those that may be the tallest. Of what steps say in plain words, only the longest can be."""
    yield from (caption.values[CaptionSpec.text] for caption in scene.parts(Document.captions))
    lengths: dict[Text, int] = {}
    for say in filter(None, (step.part(StepSpec.say) for step in scene.parts(Document.steps))):
        text = say.values[SaySpec.text]
        pieces = longest_variant(scene.binding, text)[1]
        if any(isinstance(piece, Maths) or "\n" in piece.text for piece in pieces):
            yield text
        else:
            lengths[text] = sum(len(piece.text) for piece in pieces if isinstance(piece, Words))
    yield from sorted(lengths, key=lengths.__getitem__)[-_LONGEST_SAID:]


def caption_room(shown: Plan, scene: Plan, speaking: Iterable[Plan]) -> float:
    """The height that the tallest caption of those `speaking` covers in a scene, in its own design px.

    The scene plays in the film that is `shown`, which sets the size of all captions.
    """
    (width, height), em = shown.settings.size, shown.binding.theme.get().font_size
    heights = [
        largest_size(plan.binding, text, em, max_width=_WIDEST * width)[1]
        for plan in speaking
        for text in _caption_texts(plan.scene)
    ]
    if not heights:
        return 0.0
    covered = min(max(heights), _HIGHEST * height) + (2 * _PADDING[1] + _MARGIN) * em
    zoom = min(width / scene.settings.size[0], height / scene.settings.size[1])
    return max(covered - (height - zoom * scene.settings.size[1]) / 2, 0.0) / zoom


class CaptionOverlay:
    """Draws captions at the foot of a scene's frame, the earliest lowest."""

    def __init__(self, plan: Plan, size: tuple[int, int]) -> None:
        self._width, self._height = plan.settings.size
        self._em = plan.binding.theme.get().font_size
        self._screen = centered(plan.settings.size, (0, 0, *size))
        self._memo = Memo()

    def over(self, frame: DisplayList, cues: Sequence[Cue]) -> DisplayList:
        node = self._memo.keep("captions", tuple(cues), lambda: GroupNode(tuple(self._stacked(cues))))
        return replace(frame, items=frame.items + emit(node))

    def _stacked(self, cues: Sequence[Cue]) -> Iterator[SceneNode]:
        x, bottom, screen = self._width / 2, self._height - _MARGIN * self._em, self._screen
        em, box = self._em, (_WIDEST * self._width, _HIGHEST * self._height)
        for cue in cues:
            block = fitted(cue.filler, cue.template, cue.pieces, [share * em for share in _SHRINKING], box)
            width, height = block.width + 2 * _PADDING[0] * em, block.height + 2 * _PADDING[1] * em
            y = bottom - height / 2
            plate = rounded_rect(width, height, _CORNER * em, _CORNER * em, 0.02 / screen.xx)
            yield PathNode(plate, _PLATE, None, screen.after(Affine(dx=x, dy=y)))
            yield placed(block, (x, y), _INK, "center", screen, colors=_colors_on_plate(cue.scene, block))
            bottom -= height + _PADDING[1] * em


def _colors_on_plate(scene: Entity, block: TextBlock) -> ClusterColors | None:
    """The plate is dark in any theme, so colours are lightened until they can be read on it."""
    colors = cluster_colors(scene, block)
    legible = {color: legible_on(_LIGHTEST_PLATE, color) for color in set(colors or ()) if color}
    return colors and tuple(color and legible[color] for color in colors)
