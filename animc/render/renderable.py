"""The Renderable protocol: what rendering needs of a scene, which is its timing and a way to draw frames."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np

    from animc.compose.frame_times import FrameTimes
    from animc.lesson.narration import Narration
    from animc.lesson.outline import Section
    from animc.lesson.parts import DisplayLists

Rgb = tuple[int, int, int]

# Video time in seconds to a contiguous (height, width, 4) uint8 frame with straight alpha. The next
# call overwrites the array. Times past `duration` show the picture at `duration`. It may have
# `changed`: boxes around all that differs from the frame before; and `expect`, to be told the next times.
DrawFrame = Callable[[Fraction], "np.ndarray"]


class Renderable(Protocol):
    """A scene to render. It pickles with its input files, so that a worker can draw any of its frames."""

    @property
    def name(self) -> str:
        """The scene file's name without its extension."""

    @property
    def title(self) -> str | None: ...

    @property
    def size(self) -> tuple[int, int]:
        """The design size in px."""

    @property
    def fps(self) -> Fraction: ...

    @property
    def duration(self) -> Fraction:
        """Seconds of video, without the hold."""

    @property
    def hold(self) -> Fraction: ...

    @property
    def transparent(self) -> bool: ...

    @property
    def narration(self) -> Narration:
        """Its captions, sound and chapters."""

    @property
    def has_steps(self) -> bool:
        """Whether it or any of its parts is a storyboard."""

    @property
    def has_depth(self) -> bool:
        """Whether it or any of its parts has a view with `z`."""

    def outline(self, worded: bool = True) -> list[Section]:
        """Its cards, parts and steps. Their titles and words need the simulation."""

    def simulate(self) -> None:
        """Runs all its simulations now, so that a pickled copy has none left to run."""

    def flat_colors(self) -> Sequence[Rgb]:
        """The constant colours that the scene names, which a palette should keep exact."""

    def changes(self, times: FrameTimes) -> np.ndarray:
        """For each of these frames, whether it may differ from the one before. It draws none of them."""

    def display_lists(self, size: tuple[int, int], opaque: bool) -> DisplayLists:
        """Its pictures without captions."""

    def frame_pipeline(self, size: tuple[int, int], opaque: bool) -> DrawFrame:
        """Draws at `size`, with margins for another aspect ratio; `opaque` puts the theme's paper behind."""
