"""A lesson's picture at any time: a title card, a part, or one fading into the next."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from animc.compose.composer import Composer
from animc.compose.title_cards import title_card
from animc.geometry.path import Path
from animc.scenegraph.display_list import DisplayList, Group, Shape

if TYPE_CHECKING:
    from animc.pipeline.scene_film import Pictures, SceneFilm

_FADE_SECONDS = Fraction(1, 2)


class _Shot(NamedTuple):
    start: Fraction
    seconds: Fraction
    fades_in: bool
    open: Callable[[], Pictures]


class Montage:
    """`composer` draws the lesson's own background, which is that of its cards."""

    def __init__(self, lesson: SceneFilm, composer: Composer, opaque: bool) -> None:
        self._composer, self._opaque = composer, opaque
        self._shots: list[_Shot] = []
        for place, (part, spec) in enumerate(zip(lesson.parts, lesson.plan.scene.spec.parts, strict=True)):
            fades = spec.transition == "fade"
            if part.opens < part.start:
                # The video's first frame is its thumbnail, so a card there is whole from the start.
                card = partial(self._card, place)
                self._shots.append(_Shot(part.opens, part.start - part.opens, fades and place > 0, card))
            scene = partial(part.film.pictures, composer.size, opaque)
            self._shots.append(_Shot(part.start, part.end - part.start, fades, scene))
        self._starts = [shot.start for shot in self._shots]
        self._pictures = lru_cache(maxsize=4)(lambda number: self._shots[number].open())

    def picture(self, time: Fraction) -> DisplayList:
        number = max(0, bisect_right(self._starts, time) - 1)
        shot = self._shots[number]
        picture = self._pictures(number)(time - shot.start)
        progress = (time - shot.start) / min(_FADE_SECONDS, shot.seconds)
        if not shot.fades_in or progress >= 1:
            return picture
        before = self._pictures(number - 1)(self._shots[number - 1].seconds) if number else self._ground()
        return _dissolved(before, picture, float(progress * progress * (3 - 2 * progress)))

    def _ground(self) -> DisplayList:
        ground = self._composer.picture(0.0)
        if self._opaque and ground.color[3] < 1:
            ground = replace(ground, color=self._composer.scene.binding.theme.get().palette.paper)
        return replace(ground, backdrop=ground.backdrop + ground.items, items=())

    def _card(self, place: int) -> Pictures:
        ground = self._ground()
        card = replace(ground, backdrop=(*ground.backdrop, *title_card(self._composer, place)))
        return lambda _: card


def _dissolved(old: DisplayList, new: DisplayList, share: float) -> DisplayList:
    def layer(picture: DisplayList, opacity: float) -> Group:
        ground = Shape(Path.boxes((0, 0, *picture.size)), picture.color)
        return Group((ground, *picture.backdrop, *picture.items), opacity)

    if old.color[3] == new.color[3] == 1:
        return replace(new, items=(*new.items, layer(old, 1 - share)))
    return DisplayList(new.size, (0.0, 0.0, 0.0, 0.0), (), (layer(new, share), layer(old, 1 - share)))
