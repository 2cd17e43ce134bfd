"""Loads the previewed scene and draws its frames. It runs inside a RenderProcess."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from animc.diagnostics import AnimcError, Diagnostic
from animc.pipeline.loaded_scene import LoadedScene
from animc.preview.inspector import Inspector
from animc.preview.sliders import Slider, sliders_of
from animc.preview.watch import Fingerprints, WatchedFiles, current_fingerprints
from animc.render.renderable import DrawFrame

Moved = Mapping[Slider, float]

_MOST_PIXELS = 2560 * 1440


class LoadResult(NamedTuple):
    fingerprints: Fingerprints
    error: str | None = None
    info: dict[str, Any] | None = None  # title, size, fps, frame count and warnings, for the page
    sliders: list[Slider] | None = None  # None if the scene is too broken to tell


class PreviewFrame(NamedTuple):
    info: dict[str, Any]  # with an "error" in place of all else if it could not be drawn
    pixels: bytes = b""  # RGBA


class FrameRenderer:
    def __init__(self, path: Path, overrides: Mapping[str, str]) -> None:
        self._path, self._overrides = path, dict(overrides)
        self._sliders: tuple[Fingerprints, list[Slider]] | None = None
        self._scene: LoadedScene | None = None
        self._pipeline: tuple[tuple[int, int], DrawFrame] | None = None
        self._inspectors: dict[LoadedScene, Inspector] = {}

    def dispatch(self, request: tuple[Any, ...], advance: object) -> Any:
        """The worker's task function. A request is one of the methods below, then its arguments."""
        method, *arguments = request
        return method(self, *arguments)

    def load(self, moved: Moved, last_request: tuple[int, int] | None) -> LoadResult:
        """Loads and simulates the scene. A moved slider applies until the file changes that param."""
        self._scene, self._pipeline, self._inspectors = None, None, {}
        files, loaded, sliders = WatchedFiles(), None, None
        try:
            if self._sliders is None or current_fingerprints(self._sliders[0]) != self._sliders[0]:
                loaded = LoadedScene(self._path, self._overrides, files)
                self._sliders = dict(files.fingerprints), sliders_of(loaded.plan)
            files.fingerprints.update(self._sliders[0])
            sliders = self._sliders[1]
            changes = {each.name: each.override(value) for each, value in moved.items() if each in sliders}
            if changes or loaded is None:
                loaded = LoadedScene(self._path, self._overrides | changes, files)
            loaded.simulate()
            hidden = [slider.name for slider in sliders]
            self._inspectors = {
                scene: Inspector(scene, hidden * (scene is loaded)) for scene in loaded.scenes
            }
            self._scene = loaded
            # Plots and trails prepare at their first frame, and the old version can play till then.
            if last_request:
                self.frame(*last_request)
        except Exception as error:
            return LoadResult(files.fingerprints, _explained(error), sliders=sliders)
        info = {
            "title": loaded.title,
            "size": loaded.size,
            "fps": float(loaded.fps),
            "frames": math.ceil((loaded.duration + loaded.hold) * loaded.fps),
            "warnings": "\n\n".join(map(str, loaded.warnings)),
        }
        return LoadResult(files.fingerprints, None, info, sliders)

    def frame(self, number: int, width: int) -> PreviewFrame:
        loaded = self._scene
        assert loaded
        time = min(Fraction(number) / loaded.fps, loaded.duration)
        zoom = min(width / loaded.size[0], math.sqrt(_MOST_PIXELS / (loaded.size[0] * loaded.size[1])))
        size = max(1, round(loaded.size[0] * zoom)), max(1, round(loaded.size[1] * zoom))
        try:
            if self._pipeline is None or self._pipeline[0] != size:
                self._pipeline = size, loaded.frame_pipeline(size, False)
            pixels = self._pipeline[1](time).tobytes()
            showing = _scene_at(loaded, time)
            inspected = self._inspectors[showing[0]].read(showing[1], size) if showing else {}
            return PreviewFrame(
                {"width": size[0], "height": size[1], "values": [], "views": []} | inspected, pixels
            )
        except Exception as error:
            self._pipeline = None  # It may have stopped halfway through a frame.
            return PreviewFrame({"error": _explained(error)})


def _scene_at(loaded: LoadedScene, time: Fraction) -> tuple[LoadedScene, float] | None:
    """The plain scene on screen, and its own time. None during a title card."""
    time = min(time, loaded.plan.settings.duration)
    if not loaded.parts:
        return loaded, float(time)
    part = next(part for part in reversed(loaded.parts) if part.card_start <= time)
    return _scene_at(part.scene, time - part.start) if time >= part.start else None


def _explained(error: Exception) -> str:
    if isinstance(error, AnimcError):
        return str(error)
    hint = "this is a fault in animc; run animc render with --debug, and report what that prints"
    return str(Diagnostic(f"unexpected {type(error).__name__}: {error}"[:500], hint=hint))
