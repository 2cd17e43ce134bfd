"""Resolves an Output against a scene into RenderSettings: frame range, size, frame rate and limits."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import field, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from animc import limits
from animc.diagnostics import InputError, Report
from animc.encode.codecs import H264, Encoding, Quality
from animc.encode.video.h264_levels import MOST_FPS, H264Level
from animc.immutable import immutable
from animc.render.formats import (
    DECK,
    GIF,
    PNG,
    SEQUENCE,
    SHEET,
    SRT,
    STEP_DECK,
    TARGETS,
    VTT,
    WEB_DECK,
    Format,
    TargetLimits,
)
from animc.render.humanize import format_size
from animc.render.moments import stretch_of, times_of
from animc.render.outputs import FLAGS, Output, check_outputs
from animc.render.renderable import Renderable

if TYPE_CHECKING:
    from animc.render.slides import SlideSpan

_DRAFT_SIDE = 640  # px, the longer one
_DRAFT_FPS = 15
_SMOOTH_RATES = (120, 60, 30)  # fps that screens show evenly; below the last, the size is reduced instead


@immutable()
class RenderSettings:
    """Every choice that decides a file's bytes. Frame k shows the time `start + k / fps`, but in a deck."""

    format: Format
    size: tuple[int, int]
    start: Fraction
    fps: Fraction
    count: int
    seconds: Fraction
    """The playing time. Another frame rate leaves it as it is."""
    transparent: bool
    quality: Quality = "normal"
    plays: int = 0
    colors: int = 256
    dither: bool = True
    crf: int | None = None
    slides: tuple[SlideSpan, ...] = field(default=(), hash=False)
    """Of a deck of videos. Its frames are those of their clips, one after another."""

    @cached_property
    def clips(self) -> list[range]:
        """The frames of each slide."""
        ends = accumulate((slide.count(self.fps) for slide in self.slides), initial=0)
        return [range(start, end) for start, end in pairwise(ends)]

    def time_of(self, frame: int) -> Fraction:
        if not self.slides:
            return self.start + frame / self.fps
        number = bisect_right(self.clips, frame, key=lambda clip: clip.start) - 1
        return self.slides[number].time_of(frame - self.clips[number].start, self.fps)

    def with_slides(self, slides: tuple[SlideSpan, ...], fps: Fraction) -> RenderSettings:
        return replace(self, slides=slides, fps=fps, count=sum(slide.count(fps) for slide in slides))

    @property
    def encoding(self) -> Encoding:
        """Of a video."""
        assert self.format.codec
        return Encoding(self.format.codec, self.size, self.fps, self.transparent, self.quality, self.crf)

    @property
    def stored_size(self) -> tuple[int, int]:
        width, height = self.size
        if self.format.codec and self.format.codec.needs_even_size:
            return width + width % 2, height + height % 2
        return self.size

    def at_most(self, fps: Fraction | int) -> RenderSettings:
        """The same time range at no more than this frame rate."""
        if self.fps <= fps:
            return self
        if self.slides:
            return self.with_slides(self.slides, Fraction(fps))
        count = math.ceil(self.seconds * fps)
        # A video cannot cut its last frame short, so its rate bends a little to keep the playing time.
        return replace(self, count=count, fps=count / self.seconds if self.format.codec else Fraction(fps))

    def within(self, side: int) -> RenderSettings:
        """The same picture with its longer side no more than this."""
        scale = Fraction(side, max(self.size))
        if scale >= 1:
            return self
        width, height = (_rounded(each * scale, self.format) for each in self.size)
        return replace(self, size=(width, height))


@immutable()
class RenderPlan:
    """One output's settings before any size budget is applied."""

    path: Path
    settings: RenderSettings
    budget: int | None
    """Bytes."""
    notices: tuple[str, ...]


def plan_outputs(scene: Renderable, outputs: Sequence[Output]) -> list[RenderPlan]:
    """Raises one InputError with all that is wrong. It neither simulates nor draws."""
    check_outputs(outputs)
    report, plans = Report(), []
    for output in outputs:
        with report.collecting():
            plans.append(_plan(scene, output))
    report.raise_errors()
    return plans


def _plan(scene: Renderable, output: Output) -> RenderPlan:
    form = output.format_for(scene)
    notices = []
    start, end = _stretch(scene, output)
    count = max(1, math.ceil((end - start) * scene.fps))
    quality = output.quality or ("low" if output.draft else "normal")
    settings = RenderSettings(
        form,
        _size(scene, output),
        start,
        scene.fps,
        count,
        count / scene.fps,
        transparent=scene.transparent and form.alpha,
        quality=quality,
        plays=output.loop or 0,
    )
    if form in (SRT, VTT):
        if not scene.narration.has_captions:
            hint = 'add them to the scene, as in: captions: [{start: 0, end: 3, text: "Watch the ball."}]'
            raise InputError(f'there are no captions to write to "{output.file}"', hint=hint)
        return RenderPlan(output.file, settings, None, ())
    if form is SHEET:
        return RenderPlan(output.file, replace(settings, count=1, seconds=end - start), None, ())
    if form in (STEP_DECK, WEB_DECK):
        from animc.render.slides import shared_slides, slide_spans

        settings = settings.with_slides(slide_spans(scene, start, end), scene.fps)
        notices += shared_slides(scene, settings.slides)
        if output.loop is not None:
            notices.append("a step plays once and rests on its last frame, so the deck does not loop")
    if form is not PNG:
        notices += _what_is_left_out(scene, form)
    if form in (GIF, DECK) and quality == "low":
        settings = replace(settings, colors=64, dither=False)
    if output.draft and output.size is None:
        settings = settings.within(_DRAFT_SIDE)
    if output.draft and form not in (PNG, SEQUENCE):
        settings = settings.at_most(_DRAFT_FPS)
    if form.max_fps and settings.fps > form.max_fps:
        notices.append(
            f"sampled at {form.max_fps} fps, not {float(settings.fps):g}: {form.name} plays no faster"
        )
        settings = settings.at_most(form.max_fps)
    if scene.transparent and not form.alpha:
        notices.append(
            f"{form.name} has no transparency, so the scene is on the theme's paper; .webm and .mov keep it"
        )

    allowed = TARGETS[output.target][form.name] if output.target else TargetLimits()
    if allowed.frames and settings.count > allowed.frames:
        fps = allowed.frames / settings.seconds
        settings = settings.at_most(math.floor(fps) or fps)
        notices.append(
            f"sampled at {float(settings.fps):.3g} fps: {output.target} takes {allowed.frames:,} frames"
        )
    if allowed.pixels and math.prod(settings.size) > allowed.pixels:
        settings = settings.within(math.isqrt(allowed.pixels * max(settings.size) // min(settings.size)) - 2)
        notices.append(
            f"drawn at {format_size(settings.size)}: {output.target} takes {allowed.pixels:,} pixels"
        )
    if allowed.level:
        asked, settings = settings, _within_level(settings, allowed.level)
        reason = f"{output.target} takes H.264 up to level {allowed.level.name}"
        if settings.fps != asked.fps:
            remedy = "; a smaller --size keeps the rate" if asked.fps <= MOST_FPS else ""
            notices.append(
                f"sampled at {float(settings.fps):.3g} fps, not {float(asked.fps):g}: {reason}{remedy}"
            )
        if settings.size != asked.size:
            notices.append(f"drawn at {format_size(settings.size)}, not {format_size(asked.size)}: {reason}")
    limits.require_within(
        settings.count, limits.FRAMES, "frames", None, "lower --fps, or use --from and --to"
    )
    budget = min(filter(None, [output.max_size, allowed.bytes]), default=None)
    return RenderPlan(output.file, settings, budget, tuple(notices))


def _within_level(settings: RenderSettings, level: H264Level) -> RenderSettings:
    highest = level.highest_fps(settings.size)
    rate = next((rate for rate in _SMOOTH_RATES if rate <= highest), _SMOOTH_RATES[-1])
    if settings.fps > highest and settings.slides:
        settings = settings.at_most(rate)
    elif settings.fps > highest and settings.fps > rate:
        count = max(1, math.floor(settings.seconds * rate))  # rounded down, as the rate must not bend upwards
        settings = replace(settings, count=count, fps=count / settings.seconds)
    smaller = map(settings.within, range(max(settings.size), 0, -1))
    return next(each for each in smaller if level.highest_fps(each.size) >= min(settings.fps, MOST_FPS))


def _what_is_left_out(scene: Renderable, form: Format) -> list[str]:
    narration = scene.narration
    if form.codec:
        return [
            f'the captions in "{language}" are not spoken, as "voice" has no voice for that language'
            for language in narration.unspoken_languages
        ]
    notices = []
    if narration.has_sound:
        notices.append(f"{form.name} has no sound; .mp4, .webm and .mov keep it")
    if narration.has_captions and not narration.draws_captions:
        notices.append(f'{form.name} has no subtitle track; "subtitles: drawn" puts captions in the picture')
    return notices


def _stretch(scene: Renderable, output: Output) -> tuple[Fraction, Fraction]:
    """The times at which it starts and ends."""
    length = scene.duration + scene.hold
    (at,) = times_of(scene, ("--at", output.at, "at"))
    first, last = stretch_of(scene, output.start, output.end)
    for option, time in (("at", at), ("start", first), ("end", last)):
        if time is not None and (time > length or (time == length and option == "start")):
            raise InputError(
                f"{FLAGS[option]} is not within the video, which ends at {float(length):g} s",
                hint="choose an earlier time, or lengthen the scene with --duration",
            )
    if output.format is PNG:
        return Fraction(at or 0), Fraction(at or 0)
    return Fraction(first or 0), length if last is None else Fraction(last)


def _size(scene: Renderable, output: Output) -> tuple[int, int]:
    size = output.size or scene.size
    if isinstance(size, int):
        size = (size, max(1, round(Fraction(size * scene.size[1], scene.size[0]))))
    limits.require_within(max(size), limits.SIDE_PX, "px a side", None, "use a smaller --size")
    return size


def _rounded(side: Fraction, form: Format) -> int:
    """Rounds a scaled side, to an even number for MP4 so that it needs no padding."""
    step = 2 if form.codec is H264 else 1
    return max(1, round(side / step)) * step
