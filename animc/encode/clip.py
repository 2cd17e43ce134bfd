"""Clip, the input of the GIF, WebP and APNG writers: frames on demand, with their size and timing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from animc.immutable import immutable

if TYPE_CHECKING:
    import numpy as np


def _do_nothing(*ignored: object) -> None:
    pass


@immutable()
class Clip:
    """An animation that is drawn as it is written."""

    size: tuple[int, int]
    """Width and height in pixels."""
    fps: Fraction
    count: int
    frame: Callable[[int], np.ndarray]
    """Any frame as contiguous (h, w, 4) uint8, straight alpha. The next call overwrites it."""
    transparent: bool
    """If false, alpha is 255 throughout."""
    flat_colors: Sequence[tuple[int, int, int]] = ()
    """Constant colours that the scene names. Some may never show."""
    advance: Callable[[], None] = _do_nothing
    """Called once for each frame written."""
    seconds: Fraction | None = None
    """The exact playing time, when that is not count / fps."""
    sampled: Callable[[int, bytes], None] = _do_nothing
    """Called with the number and the flash sample of each frame that shows."""
    expect: Callable[[Sequence[int]], None] = _do_nothing
    """Called with the numbers of the frames that will be asked for next."""

    @property
    def duration(self) -> Fraction:
        """The playing time in seconds."""
        return self.count / Fraction(self.fps) if self.seconds is None else self.seconds
