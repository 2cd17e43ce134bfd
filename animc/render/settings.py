"""Settles what an Output means for one film: which frames, how large, and within what limits."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from animc import limits
from animc.diagnostics import InputError, Report
from animc.encode.codecs import Quality
from animc.encode.video.h264_levels import MOST_FPS, Level
from animc.render.amounts import show_size
from animc.render.formats import DECK, GIF, MP4, PNG, SEQUENCE, SRT, TARGETS, VTT, Format, Limits
from animc.render.outputs import FLAGS, Output, check_outputs

if TYPE_CHECKING:
    from animc.render.film import Film

_DRAFT_SIDE = 640  # px, the longer one
_DRAFT_FPS = 15
_SMOOTH_RATES = (120, 60, 30)  # fps that screens show evenly; below the last, the size gives way


@dataclass(frozen=True)
class RenderSettings:
    """Every choice that decides a file's bytes. Frame k shows the time `start + k / fps`."""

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

    @property
    def stored_size(self) -> tuple[int, int]:
        width, height = self.size
        if self.format.codec and self.format.codec.needs_even_size:
            return width + width % 2, height + height % 2
        return self.size

    def at_most(self, fps: Fraction | int) -> RenderSettings:
        """The same stretch at no more than this frame rate."""
        if self.fps <= fps:
            return self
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


@dataclass(frozen=True)
class RenderPlan:
    path: Path
    take: RenderSettings
    budget: int | None
    """Bytes."""
    notices: tuple[str, ...]


def plan_outputs(film: Film, outputs: Sequence[Output]) -> list[RenderPlan]:
    """Raises one InputError with all that is wrong. It neither simulates nor draws."""
    check_outputs(outputs)
    report, plans = Report(), []
    for output in outputs:
        with report.collecting():
            plans.append(_plan(film, output))
    report.raise_errors()
    return plans


def _plan(film: Film, output: Output) -> RenderPlan:
    form = output.format
    notices = []
    start, count = _stretch(film, output)
    quality = output.quality or ("low" if output.draft else "normal")
    take = RenderSettings(
        form,
        _size(film, output),
        start,
        film.fps,
        count,
        count / film.fps,
        transparent=film.transparent and form.alpha,
        quality=quality,
        plays=output.loop or 0,
    )
    if form in (SRT, VTT):
        if not film.narration.has_captions:
            hint = 'add them to the scene, as in: captions: [{start: 0, end: 3, text: "Watch the ball."}]'
            raise InputError(f'there are no captions to write to "{output.file}"', hint=hint)
        return RenderPlan(output.file, take, None, ())
    if form is not PNG:
        notices += _what_is_left_out(film, form)
    if form in (GIF, DECK) and quality == "low":
        take = replace(take, colors=64, dither=False)
    if output.draft and output.size is None:
        take = take.within(_DRAFT_SIDE)
    if output.draft and form not in (PNG, SEQUENCE):
        take = take.at_most(_DRAFT_FPS)
    if form.max_fps and take.fps > form.max_fps:
        notices.append(f"sampled at {form.max_fps} fps, not {float(take.fps):g}: {form.name} plays no faster")
        take = take.at_most(form.max_fps)
    if film.transparent and not form.alpha:
        notices.append(
            f"{form.name} has no transparency, so the scene is on the theme's paper; .webm and .mov keep it"
        )

    allowed = TARGETS[output.target][form.name] if output.target else Limits()
    if allowed.frames and take.count > allowed.frames:
        fps = allowed.frames / take.seconds
        take = take.at_most(math.floor(fps) or fps)
        notices.append(
            f"sampled at {float(take.fps):.3g} fps: {output.target} takes {allowed.frames:,} frames"
        )
    if allowed.pixels and math.prod(take.size) > allowed.pixels:
        take = take.within(math.isqrt(allowed.pixels * max(take.size) // min(take.size)) - 2)
        notices.append(f"drawn at {show_size(take.size)}: {output.target} takes {allowed.pixels:,} pixels")
    if allowed.level:
        asked, take = take, _within_level(take, allowed.level)
        reason = f"{output.target} takes H.264 up to level {allowed.level.name}"
        if take.fps != asked.fps:
            remedy = "; a smaller --size keeps the rate" if asked.fps <= MOST_FPS else ""
            notices.append(
                f"sampled at {float(take.fps):.3g} fps, not {float(asked.fps):g}: {reason}{remedy}"
            )
        if take.size != asked.size:
            notices.append(f"drawn at {show_size(take.size)}, not {show_size(asked.size)}: {reason}")
    limits.require_within(take.count, limits.FRAMES, "frames", None, "lower --fps, or use --from and --to")
    budget = min(filter(None, [output.max_size, allowed.bytes]), default=None)
    return RenderPlan(output.file, take, budget, tuple(notices))


def _within_level(take: RenderSettings, level: Level) -> RenderSettings:
    highest = level.highest_fps(take.size)
    rate = next((rate for rate in _SMOOTH_RATES if rate <= highest), _SMOOTH_RATES[-1])
    if take.fps > highest and take.fps > rate:
        count = max(1, math.floor(take.seconds * rate))  # rounded down, as the rate must not bend upwards
        take = replace(take, count=count, fps=count / take.seconds)
    smaller = map(take.within, range(max(take.size), 0, -1))
    return next(each for each in smaller if level.highest_fps(each.size) >= min(take.fps, MOST_FPS))


def _what_is_left_out(film: Film, form: Format) -> list[str]:
    narration = film.narration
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


def _stretch(film: Film, output: Output) -> tuple[Fraction, int]:
    """The first frame's time, and the number of frames."""
    length = film.duration + film.hold
    for option in ("at", "start", "end"):
        time = getattr(output, option)
        if time is not None and (time > length or (time == length and option == "start")):
            raise InputError(
                f"{FLAGS[option]} is not within the video, which ends at {float(length):g} s",
                hint="choose an earlier time, or lengthen the scene with --duration",
            )
    if output.format is PNG:
        return Fraction(output.at or 0), 1
    start = Fraction(output.start or 0)
    end = length if output.end is None else Fraction(output.end)
    return start, max(1, math.ceil((end - start) * film.fps))


def _size(film: Film, output: Output) -> tuple[int, int]:
    size = output.size or film.size
    if isinstance(size, int):
        size = (size, max(1, round(Fraction(size * film.size[1], film.size[0]))))
    limits.require_within(max(size), limits.SIDE_PX, "px a side", None, "use a smaller --size")
    return size


def _rounded(side: Fraction, form: Format) -> int:
    """A side that we choose ourselves needs no padding."""
    step = 2 if form is MP4 else 1
    return max(1, round(side / step)) * step
