"""Searches for the best render settings whose file fits in `--max-size`.

Settings are ranked on a quality ladder, each rung giving up a little more. A model of their sizes only picks
the next rung to try: what fits is always decided by a real, whole file. As the tries decide which rung is
settled on, the model uses portable arithmetic.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from animc.encode.codecs import H264, X264_CRF
from animc.portable_math import ln, power
from animc.render.formats import GIF
from animc.render.humanize import format_size
from animc.render.settings import RenderSettings

_SMALLEST_SIDE = 160  # px, the longer one; below it no label can be read
_SHRINK = 0.95  # of a side, from one rung to the next
_RATES = (30, 25, 20, 15, 12, 10, 8, 6, 5)
_AIM = 0.93  # of the budget
_GOOD_ENOUGH = 0.8

Measure = Callable[[RenderSettings], int]


def fit(best: RenderSettings, budget: int, measure: Measure) -> tuple[RenderSettings, int]:
    """The chosen settings and their file's bytes, which exceed the budget only if the last rung's do.

    `measure` renders with some settings and gives the bytes; for a file that is too large, an estimate will
    do.
    """
    sizes: dict[RenderSettings, int] = {}

    def size_of(settings: RenderSettings) -> int:
        if settings not in sizes:
            sizes[settings] = measure(settings)
        return sizes[settings]

    if size_of(best) <= budget:
        return best, sizes[best]
    ladder = list(dict.fromkeys(_ladder(best)))
    rung = _search(ladder, budget, size_of)
    chosen = ladder[rung]
    if sizes[chosen] < budget / 2:
        # One step gave up far more than it had to, as dropping the dither can. Shrink in its place.
        above = ladder[rung - 1]
        finer = [above, *_shrinking(above, _SMALLEST_SIDE)]
        other = finer[_search(finer, budget, size_of)]
        if sizes[chosen] < sizes[other] <= budget:
            chosen = other
    return chosen, sizes[chosen]


def _search(ladder: Sequence[RenderSettings], budget: int, size_of: Measure) -> int:
    """The rung to settle on. The first is known to be too large."""
    costs = [ln(_relative_size(settings)) for settings in ladder]
    too_large, fits = 0, len(ladder)
    while fits - too_large > 1:
        above = ln(float(size_of(ladder[too_large])))
        # The model's slope is corrected by the two nearest measurements, once there are two.
        other = fits if fits < len(ladder) else 0
        slope = 1.0
        if costs[other] != costs[too_large]:
            slope = max(0.1, (ln(float(size_of(ladder[other]))) - above) / (costs[other] - costs[too_large]))
        wanted = costs[too_large] + (ln(budget * _AIM) - above) / slope
        margin = (fits - too_large) // 5 if fits < len(ladder) else 0  # so that a bad model still converges
        candidates = range(too_large + 1 + margin, fits - margin)
        rung = next((each for each in candidates if costs[each] <= wanted), candidates[-1])
        size = size_of(ladder[rung])
        if size > budget:
            too_large = rung
        elif size >= budget * _GOOD_ENOUGH:
            return rung
        else:
            fits = rung
    return min(fits, len(ladder) - 1)


def _relative_size(settings: RenderSettings) -> float:
    area, frames = float(math.prod(settings.size)), settings.count
    if settings.format.codec is H264:
        return power(area, 0.65) * math.sqrt(frames) * power(0.9, float(_crf(settings)))
    return power(area, 0.6) * frames * ln(float(settings.colors)) * (1 if settings.dither else 0.9)


def _crf(settings: RenderSettings) -> float:
    return X264_CRF[settings.quality] if settings.crf is None else settings.crf


def _ladder(settings: RenderSettings) -> Iterator[RenderSettings]:
    """Settings from the best to the worst. What viewers miss least is given up first."""
    yield settings
    side = max(settings.size)
    # Each stage goes down to: a CRF or a number of colours, then a frame rate, then a share of the side.
    if settings.format.codec is H264:
        stages = [(28, 30, 1), (30, 30, 2 / 3), (32, 25, 1 / 2), (36, 15, 1 / 3), (42, 10, 0)]
    elif settings.format is GIF:
        stages = [(128, 25, 3 / 4), (128, 15, 1 / 2), (64, 10, 1 / 3), (32, 5, 0)]
    else:
        stages = [(0, 0, 0)]
    best = settings
    for level, fps, share in stages:
        if settings.format.codec is H264:
            for crf in range(int(_crf(settings)) + 1, level + 1):
                yield (settings := replace(settings, crf=crf))
        elif settings.format is GIF and level < settings.colors:
            yield (settings := replace(settings, colors=level, dither=settings.dither and level > 64))
        for rate in _RATES:
            if 0 < fps <= rate < settings.fps:
                yield (settings := settings.at_most(rate))
        for smaller in _shrinking(settings, max(_SMALLEST_SIDE, round(side * share))):
            # From the first size each time, so that rounding does not bend the aspect ratio.
            yield (settings := replace(settings, size=best.within(max(smaller.size)).size))


def _shrinking(settings: RenderSettings, least: int) -> Iterator[RenderSettings]:
    side = max(settings.size)
    while side > least:
        side = max(least, int(side * _SHRINK))
        yield settings.within(side)


def what_was_given_up(best: RenderSettings, settings: RenderSettings) -> str:
    losses = []
    if settings.size != best.size:
        losses.append(f"size {format_size(best.size)} to {format_size(settings.size)}")
    if settings.fps != best.fps:
        losses.append(f"frame rate {float(best.fps):.3g} to {float(settings.fps):.3g} fps")
    if settings.colors != best.colors:
        losses.append(
            f"colours {best.colors} to {settings.colors}{'' if settings.dither else ' with no dither'}"
        )
    if settings.crf != best.crf:
        losses.append(f"picture quality CRF {_crf(best)} to {_crf(settings)}")
    return ", ".join(losses)
