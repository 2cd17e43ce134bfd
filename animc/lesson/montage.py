"""A lesson's display list at any time: a title card, a part, or a cross-fade from one to the next."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from animc.bind.plan import Plan
from animc.compose.composer import Composer
from animc.compose.frame_times import FrameTimes
from animc.compose.title_cards import title_card
from animc.geometry.path import Path
from animc.lesson.parts import DisplayLists, PartScene, PlacedPart
from animc.scenegraph.display_list import DisplayList, Group, Shape
from animc.scenegraph.emitter import emit

_FADE_SECONDS = Fraction(1, 2)


class _Segment(NamedTuple):
    """A title card or a part."""

    start: Fraction
    seconds: Fraction
    fades_in: bool
    open: Callable[[], DisplayLists]


class Montage:
    """`composer` draws the lesson's own background, which its title cards use."""

    def __init__(
        self, lesson: Plan, parts: Sequence[PlacedPart[PartScene]], composer: Composer, opaque: bool
    ) -> None:
        self._composer, self._opaque = composer, opaque
        segments: list[_Segment] = []
        for index, (part, spec) in enumerate(zip(parts, lesson.scene.spec.parts, strict=True)):
            fades = spec.transition == "fade"
            if part.card_start < part.start:
                # The video's first frame is its thumbnail, so a card there does not fade in.
                card = partial(_card, composer, opaque, index)
                segments.append(
                    _Segment(part.card_start, part.start - part.card_start, fades and index > 0, card)
                )
            scene = partial(part.scene.display_lists, composer.size, opaque)
            segments.append(_Segment(part.start, part.end - part.start, fades, scene))
        self._segments, self._starts = segments, [segment.start for segment in segments]
        self._opened = lru_cache(maxsize=4)(lambda number: segments[number].open())

    def display_list(self, time: Fraction) -> DisplayList:
        number = max(0, bisect_right(self._starts, time) - 1)
        segment = self._segments[number]
        picture = self._opened(number)(time - segment.start)
        progress = (time - segment.start) / min(_FADE_SECONDS, segment.seconds)
        if not segment.fades_in or progress >= 1:
            return picture
        if number:
            before = self._opened(number - 1)(self._segments[number - 1].seconds)
        else:
            before = _background(self._composer, self._opaque)
        return _cross_fade(before, picture, float(progress * progress * (3 - 2 * progress)))


def montage_changes(parts: Sequence[PlacedPart[PartScene]], times: FrameTimes) -> np.ndarray:
    """The mask of a lesson's frames."""
    mask = np.zeros(times.count, bool)
    for part in parts:
        frames, own = times.between(part.start, part.end)
        if own.count:
            mask[frames] |= part.scene.picture_changes(own)
        for start, seconds in (part.card_start, _FADE_SECONDS), (part.start, _FADE_SECONDS), (part.end, 0):
            mask[times.during(start, start + seconds)] = True
    return mask


def _background(composer: Composer, opaque: bool) -> DisplayList:
    background = composer.display_list(0.0)
    if opaque and background.color[3] < 1:
        background = replace(background, color=composer.run.plan.binding.theme.get().palette.paper)
    return background


def _card(composer: Composer, opaque: bool, index: int) -> DisplayLists:
    background = _background(composer, opaque)
    card = replace(background, items=background.items + emit(title_card(composer, index)))
    return lambda _: card


def _cross_fade(old: DisplayList, new: DisplayList, share: float) -> DisplayList:
    def layer(picture: DisplayList, opacity: float) -> Group:
        background = Shape(Path.boxes((0, 0, *picture.size)), picture.color)
        return Group((background, *picture.items), opacity)

    if old.color[3] == new.color[3] == 1:
        return replace(new, items=(*new.items, layer(old, 1 - share)))
    return DisplayList(new.size, (0.0, 0.0, 0.0, 0.0), (layer(new, share), layer(old, 1 - share)))
