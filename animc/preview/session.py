"""Keeps the newest good version of a scene on show, while the next one loads beside it."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from animc.diagnostics import Diagnostic
from animc.preview.frame_renderer import Frame, Loaded, Projector
from animc.preview.render_process import Booth, BoothClosed
from animc.preview.sliders import Slider
from animc.preview.watch import Fingerprints, fingerprint, now

_POLL_SECONDS = 0.05
# How long a load that is out of date may still take. A dragged slider waits longer, or nothing would show.
_PATIENCE_AFTER_SAVE, _PATIENCE_AFTER_SLIDE = 0.4, 2.0
_PATIENCE_WITH_FRAME = 0.3
_CRASHED = str(
    Diagnostic("the process that draws the preview has ended", hint="save the scene to start it again")
)


class Show:
    """A context manager. Any thread may call its methods."""

    def __init__(self, path: Path, overrides: Mapping[str, str]) -> None:
        self._path, self._projector = path, Projector(path, overrides)
        self._lock = threading.Condition()
        self._closing = threading.Event()
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._load_all, self._watch)]
        self._fingerprints: Fingerprints = {path: fingerprint(path)}
        self._moved: dict[Slider, float] = {}
        self._patience: float | None = _PATIENCE_AFTER_SAVE  # not None while a load is wanted
        self._loading_since: float | None = None
        self._watched: tuple[int, int] | None = None  # the frame and the width last asked for

        self._version = int.from_bytes(os.urandom(4))  # A page may have outlived an earlier preview.
        self._frames_version = self._version  # changes only when the frames do
        self._info: dict[str, Any] | None = None
        self._sliders: list[Slider] = []
        self._error: str | None = None

    def __enter__(self) -> Show:
        self._front, self._back = Booth(self._projector), Booth(self._projector)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._closing.set()
            self._lock.notify_all()
        self._front.close()
        self._back.close()
        for thread in self._threads:
            thread.join()

    def status(self, known_version: int | None = None, wait: float = 0.0) -> dict[str, Any]:
        """Waits up to so many seconds for a version other than the known one."""
        with self._lock:
            self._lock.wait_for(lambda: self._version != known_version, wait)
            return {
                "version": self._version,
                "frames_version": self._frames_version,
                "file": self._path.name,
                "busy": self._patience is not None or self._loading_since is not None,
                "error": self._error,
                "scene": self._info,
                "sliders": [
                    {**slider._asdict(), "value": self._moved.get(slider, slider.start)}
                    for slider in self._sliders
                ],
            }

    def slide(self, values: Mapping[str, float]) -> None:
        """Raises KeyError, and changes nothing, if a name has no slider."""
        with self._lock:
            by_name = {slider.name: slider for slider in self._sliders}
            moved = self._moved | {by_name[name]: value for name, value in values.items()}
            self._moved = {slider: value for slider, value in moved.items() if value != slider.start}
            self._want_load(_PATIENCE_AFTER_SLIDE)

    def frame(self, number: int, width: int) -> Frame | None:
        """None while no version of the scene has loaded."""
        self._watched = number, width
        while self._info and not self._closing.is_set():
            booth = self._front
            with booth.turn:
                if booth is self._front:  # Or else a new version has taken over meanwhile.
                    try:
                        return booth.ask(Projector.frame, number, width)
                    except BoothClosed:
                        if booth is self._front:
                            return Frame({"error": _CRASHED})
        return None

    def _want_load(self, patience: float) -> None:
        self._patience = min(patience, self._patience or patience)
        self._announce()

    def _announce(self) -> None:
        self._version += 1
        self._lock.notify_all()

    def _watch(self) -> None:
        previous: Fingerprints = {}
        while not self._closing.wait(_POLL_SECONDS):
            known = self._fingerprints
            current = now(known)
            with self._lock:
                # The same twice running, so that a file is not caught halfway through its save.
                if current != known and current == previous and known is self._fingerprints:
                    self._fingerprints = current
                    self._want_load(_PATIENCE_AFTER_SAVE)
                since, patience = self._loading_since, self._patience
                if since and patience and time.monotonic() - since > patience:
                    self._back.stop()
            previous = current

    def _load_all(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._patience or self._closing.is_set())
                if self._closing.is_set():
                    return
                self._replace_closed_booth()
            self._back.wait_until_ready()
            with self._lock:
                moved, self._patience, self._loading_since = dict(self._moved), None, time.monotonic()
            try:
                loaded = self._back.ask(Projector.load, moved, self._watched)
            except BoothClosed:
                loaded = None
            with self._lock:
                self._loading_since = None
                self._accept(loaded)
                self._announce()
            if not self._back.free(_PATIENCE_WITH_FRAME):
                self._back.close()
                with self._lock:
                    self._replace_closed_booth()

    def _replace_closed_booth(self) -> None:
        if self._back.closed and not self._closing.is_set():
            self._back.close()
            self._back = Booth(self._projector)

    def _accept(self, loaded: Loaded | None) -> None:
        if loaded is None or self._back.closed:
            self._error = self._error if self._patience else _CRASHED
            return
        self._error, self._fingerprints = loaded.error, loaded.fingerprints
        if loaded.sliders is not None:
            self._sliders = loaded.sliders
            self._moved = {slider: value for slider, value in self._moved.items() if slider in self._sliders}
        if loaded.info:
            self._front, self._back = self._back, self._front
            self._info, self._frames_version = loaded.info, self._frames_version + 1
