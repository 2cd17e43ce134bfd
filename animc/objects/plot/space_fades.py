"""Fades the numbers and lines of axes in space, so that none pops as the camera gives or takes its room."""

from __future__ import annotations

import math
from typing import NamedTuple

from animc.bind.entity import Space
from animc.expr.state import TIME
from animc.frame.context import FrameContext
from animc.layout.space.axes import AxisMark
from animc.layout.space.box_view import BoxView
from animc.layout.space.fit import SpaceFit
from animc.schema.stages import AXES_FADE

_RATE = 30  # a second, at which it is asked what shows; not the fps, which must not matter
_REACH = math.ceil(AXES_FADE * _RATE)
_MOST_KEPT = 8 * _REACH


class _Sample(NamedTuple):
    view: BoxView
    marks: frozenset[AxisMark]


class MarkFades:
    """It looks at the camera a little before and after, so a frame is still a function of its time."""

    def __init__(self, space: Space, fit: SpaceFit) -> None:
        self._space, self._fit = space, fit
        self._samples: dict[int, _Sample] = {}

    def opacities(self, frame: FrameContext, view: BoxView, marks: list[AxisMark]) -> tuple[float, ...]:
        """A fade is cut short where the camera rests, so that a still picture has all its numbers."""
        now, last = frame.state[TIME] * _RATE, math.ceil(frame.run.plan.settings.duration * _RATE)
        numbers = range(max(math.floor(now) - _REACH, 0), min(math.ceil(now) + _REACH, last) + 1)
        samples = {number: self._sample(frame, number) for number in numbers}
        rests = [
            number
            for number, sample in samples.items()
            if number in (0, last)
            or any(samples[n].view == sample.view for n in (number - 1, number + 1) if n in samples)
        ]
        if any(abs(number - now) < 1 and samples[number].view == view for number in rests):
            return (1.0,) * len(marks)
        opacities = [1.0] * len(marks)
        for number, sample in samples.items():
            beyond = (abs(rest - number) for rest in rests if (rest - now) * (now - number) > 0)
            length = min([AXES_FADE * _RATE, *beyond]) - 1
            if (share := max(abs(number - now) - 1, 0.0) / max(length, 1e-9)) < 1:
                pairs = zip(marks, opacities, strict=True)
                opacities = [own if mark in sample.marks else min(own, share) for mark, own in pairs]
        return tuple(opacities)

    def _sample(self, frame: FrameContext, number: int) -> _Sample:
        if number not in self._samples:
            assert self._fit.space_axes
            if len(self._samples) >= _MOST_KEPT:
                del self._samples[next(iter(self._samples))]
            time = min(number / _RATE, float(frame.run.plan.settings.duration))
            sample = frame.layout.sample_at(self._space, time)
            view, scale = BoxView.of(self._fit.projection(sample)), self._fit.scale(sample.area)
            marks = self._fit.space_axes.marks(view, scale)
            self._samples[number] = _Sample(view, frozenset(marks))
        return self._samples[number]
