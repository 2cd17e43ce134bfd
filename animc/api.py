"""The public `Scene`; import it from `animc`."""

from __future__ import annotations

import copy
import math
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animc.diagnostics import Diagnostic, InputError

if TYPE_CHECKING:
    from fractions import Fraction

    import numpy as np

    from animc.pipeline.loaded_scene import LoadedScene
    from animc.render.renderable import DrawFrame
    from animc.render.result import Rendered

    Time = float | Fraction | str

Size = tuple[int, int] | int | str


def load(
    source: str | os.PathLike[str] | Mapping[str, Any], set: Mapping[str, Any] | None = None, **settings: Any
) -> Scene:
    """Reads a scene from a file, or from a dictionary with the same keys.

    `set` overrides params. The other keywords are size (the design size), dt, fps, duration, seed,
    integrator, theme and language.
    """
    from animc.pipeline.loaded_scene import load_scene
    from animc.read.overrides import DESIGN_SIZE
    from animc.schema.document import SETTINGS

    for name in settings:
        if name not in (*SETTINGS, "size"):
            raise InputError(
                f'load() has no keyword "{name}"', hint=f'for a param, write set={{"{name}": ...}}'
            )
    if not isinstance(source, str | os.PathLike | Mapping):
        raise InputError(f"a scene is a path or a dictionary, not {type(source).__name__}")
    settings[DESIGN_SIZE] = settings.pop("size", None)
    overrides = {**(set or {}), **{name: value for name, value in settings.items() if value is not None}}
    scene = load_scene(copy.deepcopy(source) if isinstance(source, Mapping) else Path(source), overrides)
    for found in scene.warnings:
        _warn(found)
    scene.listen(_warn)
    return Scene(scene)


def _warn(found: Diagnostic) -> None:
    if found.severity == "warning":
        warnings.warn(str(found), stacklevel=3)


class Scene:
    """A scene that has been read. Make one with `animc.load`."""

    def __init__(self, scene: LoadedScene) -> None:
        self._scene = scene
        self._pipeline: tuple[tuple[int, int], DrawFrame] | None = None

    def __repr__(self) -> str:
        return f"<animc.Scene {self._scene.name!r}, {self.size[0]}x{self.size[1]}, {self.duration:g} s>"

    @property
    def size(self) -> tuple[int, int]:
        """The design size: width and height."""
        return self._scene.size

    @property
    def duration(self) -> float:
        """Seconds of video, with the hold."""
        return float(self._scene.duration + self._scene.hold)

    @property
    def fps(self) -> float:
        return float(self._scene.fps)

    @property
    def notices(self) -> list[str]:
        """What the commands would print as notices. Asking simulates the scene."""
        self._scene.simulate()
        return [str(found) for found in self._scene.warnings if found.severity == "notice"]

    def frame(self, time: Time = 0, size: Size | None = None) -> np.ndarray:
        """The picture at a video time, as uint8 (height, width, 3); 4 channels without a background."""
        from animc.render.outputs import Output
        from animc.render.settings import plan_outputs

        at = self._video_time(time)
        (plan,) = plan_outputs(self._scene, [Output(Path("frame.png"), size=_size(size), at=at)])
        return self._draw(at, plan.settings.size)

    def frames(self, size: Size | None = None) -> Iterator[np.ndarray]:
        """Every frame of the video, in order."""
        scene, first = self._scene, self.frame(0, size)
        yield first
        for number in range(1, math.ceil((scene.duration + scene.hold) * scene.fps)):
            yield self._draw(number / scene.fps, (first.shape[1], first.shape[0]))

    def _video_time(self, time: Time) -> Fraction:
        from animc.render.moments import parse_moment, time_of

        return time_of(self._scene, parse_moment(time), "at") if isinstance(time, str) else _seconds(time)

    def _draw(self, time: Fraction, size: tuple[int, int]) -> np.ndarray:
        import numpy as np

        if self._pipeline is None or self._pipeline[0] != size:
            self._pipeline = size, self._scene.frame_pipeline(size, opaque=False)
        pixels = self._pipeline[1](time)
        if self._scene.transparent:
            return pixels.copy()
        rgb = np.empty((*pixels.shape[:2], 3), np.uint8)
        for channel in range(3):  # several times faster than copying all three at once
            rgb[..., channel] = pixels[..., channel]
        return rgb

    def data(
        self, *formulas: str, at: Time | Iterable[Time] | None = None, every: Time | None = None
    ) -> dict[str, np.ndarray]:
        """An array for "t" and each formula (by default, all state), at every frame or the times given."""
        from fractions import Fraction

        from animc.pipeline.sample_times import sample_times
        from animc.simulate.data_columns import DataColumns

        self._scene.require_one_simulation()
        instants = [] if at is None else [at] if isinstance(at, str) or not isinstance(at, Iterable) else at
        columns = DataColumns(self._scene.plan, formulas)
        interval = None if every is None else _seconds(every)
        run = self._scene.run
        times = [_seconds(instant, end=Fraction(run.last_t)) for instant in instants]
        return columns.arrays(run, sample_times(run, times, interval))

    def render(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        size: Size | None = None,
        at: Time | None = None,
        start: Time | None = None,
        end: Time | None = None,
        draft: bool = False,
        quality: Any = None,
        loop: int | None = None,
        max_size: int | str | None = None,
        target: str | None = None,
        jobs: int | None = None,
    ) -> Rendered:
        """Writes a file, as `animc render` does. The result has its `path`, and shows itself in Jupyter.

        `at`, `start` and `end` also take the id of a step.
        """
        from animc.render.moments import parse_moment
        from animc.render.outputs import Output, parse_bytes
        from animc.render.render import render

        at, start, end = (
            None if time is None else parse_moment(time) if isinstance(time, str) else _seconds(time)
            for time in (at, start, end)
        )
        budget = parse_bytes(max_size) if isinstance(max_size, str) else max_size
        path = Path("outputs", f"{self._scene.name}.mp4") if file is None else Path(file)
        output = Output(path, _size(size), at, start, end, draft, quality, loop, budget, target)
        (rendered,) = render(self._scene, [output], jobs=jobs)
        for warning in rendered.warnings:
            warnings.warn(warning, stacklevel=2)
        return rendered


def _seconds(time: Time, end: Fraction | None = None) -> Fraction:
    from fractions import Fraction

    from animc.expr.times import exact, parse_time

    if isinstance(time, str):
        return parse_time(time, end)
    if not math.isfinite(time):
        raise InputError(f"{time} is not a time")
    return time if isinstance(time, Fraction) else exact(float(time))


def _size(size: Size | None) -> tuple[int, int] | int | None:
    from animc.render.outputs import parse_size

    return parse_size(size) if isinstance(size, str) else size
