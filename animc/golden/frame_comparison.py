"""Compares frames with a golden's: by checksum, and where that differs, by picture or else by sketch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc.golden.fingerprint import ChangedArea, Sketcher, on_edges, premultiplied
from animc.golden.outcome import CHANGED, SAME, TOLERATED, Finding, FrameDiff, in_seconds
from animc.golden.pictures import difference_picture, from_png, to_png
from animc.golden.storage import Golden
from animc.golden.tolerances import SLIGHT_LEVELS, Tolerances
from animc.render.humanize import counted

_MOST_FRAME_DIFFS = 8
_QUICK = 3  # zlib's level, for pictures that are not kept


class _Change(NamedTuple):
    frame: int
    region: ChangedArea | None  # none if it is too faint to find
    pixels: int = 0  # known only from a picture
    levels: int = 0

    def __str__(self) -> str:
        if self.pixels:
            amount = f"{counted(self.pixels, 'pixel')} changed by up to {counted(self.levels, 'level')}"
            return f"{amount}, at {self.region}"
        return f"the change shows within {self.region}" if self.region else "the change is too faint to place"


class FrameComparison:
    """Give it each frame in order with `add_frame`, then read its findings."""

    def __init__(self, golden: Golden, tolerances: Tolerances, sketcher: Sketcher, keep_diffs: bool) -> None:
        self._golden, self._tolerances, self._sketcher, self._keep_diffs = (
            golden,
            tolerances,
            sketcher,
            keep_diffs,
        )
        self._exact = tolerances.edge_levels == 0
        self.timeline = bytearray()
        self.frame_diffs: list[FrameDiff] = []
        self._first: _Change | None = None
        self._first_pictured: _Change | None = None
        self._worst_levels = 0  # in any picture
        self._only_edges = True
        self._last_pair = -1, -1

    def add_frame(self, pixels: np.ndarray, checksum: int) -> None:
        frame = len(self.timeline)
        pair = self._golden.fingerprints[frame].checksum, checksum
        unpictured = frame not in self._golden.pictures
        if pair[0] == pair[1]:
            self.timeline.append(SAME)
        elif unpictured and pair == self._last_pair:
            self.timeline.append(self.timeline[-1])
        elif unpictured and self._exact and self._first and not self._only_edges:
            self.timeline.append(CHANGED)  # A closer look could teach nothing more.
        else:
            png = self._golden.picture_like(frame)
            changed = self._by_picture(frame, pixels, png) if png else self._by_sketch(frame, pixels)
            self.timeline.append(CHANGED if changed else TOLERATED)
        self._last_pair = pair

    def _allowed(self, edges: np.ndarray) -> np.ndarray:
        levels, edge_levels = self._tolerances[:2]
        return edges * np.uint8(edge_levels - levels) + np.uint8(levels)

    def _by_picture(self, frame: int, pixels: np.ndarray, png: bytes) -> bool:
        expected = from_png(png, self._golden.size)
        old, new = premultiplied(expected), premultiplied(pixels)
        levels = np.maximum.reduce(list(np.moveaxis(np.maximum(old, new) - np.minimum(old, new), -1, 0)))
        levels |= (levels == 0) & (expected.view(np.uint32) != pixels.view(np.uint32))[..., 0]
        edges = on_edges(expected) | on_edges(pixels)
        self._worst_levels = max(self._worst_levels, int(levels.max()))
        self._only_edges &= not (levels > edges * np.uint8(SLIGHT_LEVELS)).any()
        changed = levels > self._allowed(edges)
        if not changed.any():
            return False
        xs, ys = (np.flatnonzero(changed.any(axis=axis)).tolist() for axis in (0, 1))
        region = ChangedArea(xs[0], ys[0], xs[-1] + 1, ys[-1] + 1)
        change = _Change(frame, region, int(np.count_nonzero(changed)), int(levels[changed].max()))
        self._first, self._first_pictured = self._first or change, self._first_pictured or change
        is_informative = change is self._first_pictured or frame in self._golden.pictures
        if self._keep_diffs and is_informative and len(self.frame_diffs) < _MOST_FRAME_DIFFS:
            difference = to_png(difference_picture(expected, changed, levels > 0), _QUICK)
            self.frame_diffs.append(
                FrameDiff(frame, str(change), region, to_png(pixels, _QUICK), png, difference)
            )
        return True

    def _by_sketch(self, frame: int, pixels: np.ndarray) -> bool:
        sketches = self._golden.fingerprints[frame].sketch, self._sketcher.sketch(pixels)
        edges = on_edges(pixels)
        strips = self._sketcher.changed_strips(*sketches, self._allowed(edges))
        if not (self._exact or strips.any()):
            return False
        if self._only_edges:
            slight = edges * np.uint8(SLIGHT_LEVELS)
            self._only_edges = not self._sketcher.changed_strips(*sketches, slight).any()
        if self._first is None:
            self._first = change = _Change(frame, self._sketcher.region(strips) if strips.any() else None)
            if self._keep_diffs:
                self.frame_diffs.append(FrameDiff(frame, str(change), change.region, to_png(pixels, _QUICK)))
        return True

    def findings(self) -> Iterator[Finding]:
        if self._first is None:
            return
        share = f"{self.timeline.count(CHANGED):,} of {counted(len(self.timeline), 'frame')}"
        lines = [f"{share} changed, first at {self._when(self._first)}", str(self._first)]
        if self._first_pictured and self._first_pictured is not self._first:
            lines.append(f"in the picture at {self._when(self._first_pictured)}, {self._first_pictured}")
        if self._only_edges and self._worst_levels:
            lines.append(
                f"only edges differ, by at most {counted(self._worst_levels, 'level')} in the pictures"
            )
        yield Finding("drawing", "\n".join([*lines, f"tolerance: {self._tolerances.of_drawing}"]))

    def notes(self) -> Iterator[str]:
        if self._first is None and TOLERATED in self.timeline:
            frames, levels = counted(self.timeline.count(TOLERATED), "frame"), self._worst_levels
            amount = f", by at most {counted(levels, 'level')} in the pictures" if levels else ""
            yield f"{frames} changed within the tolerance ({self._tolerances.of_drawing}){amount}"

    def _when(self, change: _Change) -> str:
        return f"{in_seconds(float(change.frame / self._golden.fps))} (frame {change.frame})"
