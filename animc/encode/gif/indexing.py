"""Maps a GIF's pixels to indices: one global palette, and local ones for colours that it misses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from animc.encode.frame_changes import OPAQUE, PACKED, channels, runs
from animc.encode.gif.palette import GifPalette, choose_colors, dither_thresholds
from animc.encode.gif.palette_survey import ColorSurvey, Histogram
from animc.geometry import ragged

# What is known of a colour, in the top byte of its cached match.
_INEXACT = 1
_POOR = 2  # new, and matched much worse than is usual
_FAR = 4  # new, and matched worse than any colour in the survey
_NAMED = 8  # new, inexact, and named by the scene
_CACHE_BITS = 20
_MATCHED_AT_ONCE = 1 << 16  # pixels; bounds the memory that a frame full of new colours takes
_MATCHED_AHEAD = 8192  # colours; one large batch is quicker than a few in each frame
_POOR_ERRORS = 12 * 12, 48 * 48  # the range of the bounds for _POOR and _FAR
_NOTICEABLE_ERROR = 80 * 80  # summed over the far pixels of a frame
_NOTICEABLE_AREA = 256  # poor pixels
_FLAT_REACH = 3  # px from a pixel to the corners of a square that must match it
_LARGE_FLAT_AREA = 100  # px
_MOST_PROBES = 2048
_MOST_MISSED_FLATS = 48  # more are a crowd of shades, which the shared palette serves better


class Indexed(NamedTuple):
    """Indices count from 1, as 0 is the transparent one."""

    shared: np.ndarray
    """For each pixel, its index in the shared palette, or 0 if it has a colour from outside that."""
    local: np.ndarray | None = None
    local_colors: np.ndarray | None = None


def _pinned_colors(survey: ColorSurvey, named: Histogram, limit: int) -> np.ndarray:
    """The colours to keep exact: named ones that show, then other flat ones, leaving room for edges."""
    seen = survey.everything
    pinned = seen.only(named.count(seen.colors) > 0).commonest(limit - limit // 8)
    others = survey.flat.only(~np.isin(survey.flat.colors, pinned))
    room, large = limit - len(pinned), int(np.count_nonzero(others.counts >= _LARGE_FLAT_AREA))
    return np.append(pinned, others.commonest(large if room // 4 < large <= room * 3 // 4 else room // 4))


class GifColors:
    """An index depends only on a pixel's colour and position, so an uncovered area looks as before."""

    def __init__(
        self,
        survey: ColorSurvey,
        named: Sequence[tuple[int, int, int]],
        size: tuple[int, int],
        limit: int,
        dither: bool,
    ) -> None:
        self._survey, self._limit, self._dither = survey, limit, dither
        packed_names = np.array([r | g << 8 | b << 16 for r, g, b in named], PACKED)
        self._named = Histogram.of_counts(packed_names, np.ones(len(named), np.int64))
        seen = survey.everything
        pinned = _pinned_colors(survey, self._named, limit)
        colors = choose_colors(seen, pinned, limit) if seen.colors.size else np.array([OPAQUE], PACKED)
        self.palette = GifPalette(colors, survey if dither else None)
        self._thresholds = dither_thresholds(size[1], size[0]).ravel()
        errors = self.palette.nearest(channels(seen.colors[:: len(seen.colors) // 16384 + 1]))[1]
        usual, worst = int(errors.sum()) // max(1, len(errors)), int(errors.max(initial=0))
        self._poor_error, self._far_error = np.clip([min(8 * usual, worst), 2 * worst], *_POOR_ERRORS)
        self._start_cache()

    def _start_cache(self) -> None:
        self._cached_colors = np.zeros(1 << _CACHE_BITS, PACKED)
        self._cached_matches = np.zeros(1 << _CACHE_BITS, PACKED)
        self._matches(self._survey.everything.commonest(_MATCHED_AHEAD))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_cached")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_cache()

    def sure_indices(self, frame: np.ndarray) -> np.ndarray:
        """Each opaque pixel's index in the shared palette, or 0 where a local one may serve it better."""
        starts, lengths = runs(frame)
        matches = self._all_matches(frame.take(starts))
        indices = matches.astype(np.uint8) * (matches >> 24 == 0)
        return indices.repeat(lengths).reshape(frame.shape)

    def index(self, frame: np.ndarray, places: np.ndarray) -> Indexed:
        """Indices for the opaque pixels at `places` in the flattened frame."""
        colors = frame.ravel().take(places)
        matches = self._all_matches(colors)
        indices, notes = matches.astype(np.uint8), (matches >> 24).astype(np.uint8)
        if self.palette.dithers:
            second = (matches >> 16).astype(np.uint8) > self._thresholds.take(places)
            indices = np.where(second, (matches >> 8).astype(np.uint8), indices)
        flats = self._missed_flats(frame, places, colors, notes)
        if not flats.size and not self._is_noticeable(colors, notes):
            return Indexed(indices)
        return self._index_locally(frame, places, indices, (notes >= _POOR) | np.isin(colors, flats), flats)

    def _all_matches(self, colors: np.ndarray) -> np.ndarray:
        matches = np.empty_like(colors)
        for start in range(0, len(colors), _MATCHED_AT_ONCE):
            batch = slice(start, start + _MATCHED_AT_ONCE)
            matches[batch] = self._matches(colors[batch])
        return matches

    def _matches(self, colors: np.ndarray) -> np.ndarray:
        slots = (colors * np.uint32(0x9E3779B1) >> np.uint32(32 - _CACHE_BITS)).astype(np.intp)
        matches = self._cached_matches.take(slots)
        unknown = np.flatnonzero(self._cached_colors.take(slots) != colors)
        if unknown.size:
            new, back = np.unique(colors[unknown], return_inverse=True)
            found = self._match(new)
            matches[unknown] = found[back]
            # Where new colours share a slot, one wins it, and only that one may leave its match there.
            self._cached_colors[slots[unknown]] = colors[unknown]
            won = unknown[self._cached_colors[slots[unknown]] == colors[unknown]]
            self._cached_matches[slots[won]] = matches[won]
        return matches

    def _match(self, colors: np.ndarray) -> np.ndarray:
        """For each colour four bytes, from the lowest: two indices to mix, the second's share, and notes."""
        rgb = channels(colors)
        nearest, error = self.palette.nearest(rgb)
        # Colours that the survey saw get no local palette: using one in some frames would leave trails.
        open_case = (error > 0) & (self._survey.flat.count(colors) == 0)
        named = self._named.count(colors) > 0
        trouble = _POOR * (error > self._poor_error) + _FAR * (error > self._far_error) + _NAMED * named
        trouble[trouble > 0] *= self._survey.everything.count(colors[trouble > 0]) == 0
        notes = open_case * (_INEXACT + trouble)
        if not self.palette.dithers:
            return (nearest + 1 | notes << 24).astype(PACKED)
        first, second, share = self.palette.mix(rgb, nearest, open_case & ~named)
        return (first + 1 | second + 1 << 8 | share << 16 | notes << 24).astype(PACKED)

    def _missed_flats(
        self, frame: np.ndarray, places: np.ndarray, colors: np.ndarray, notes: np.ndarray
    ) -> np.ndarray:
        """Flat colours among these pixels that the shared palette lacks."""
        inexact = np.flatnonzero(notes != 0)
        probes = inexact[:: (len(inexact) // _MOST_PROBES) | 1]
        width = frame.shape[1]
        for corner in (width + 1, width - 1, 1 - width, -1 - width, 1):
            if probes.size:
                around = frame.ravel().take(places[probes] + _FLAT_REACH * corner, mode="clip")
                probes = probes[around == colors[probes]]
        flats = colors[probes]
        if flats.size:
            flats = ragged.distinct(flats)
            flats = flats[Histogram.of_pixels(frame[::3, ::3]).stand_out(flats)]
        if flats.size > _MOST_MISSED_FLATS:
            flats = flats[:0]
        named = colors[notes >= _NAMED]
        return ragged.distinct(np.append(flats, named)) if named.size else flats

    def _is_noticeable(self, colors: np.ndarray, notes: np.ndarray) -> bool:
        """Whether badly matched pixels are worth a local palette. Strays on edges or in a crowd are not."""
        if np.count_nonzero(notes >= _POOR) > _NOTICEABLE_AREA + len(colors) // 16:
            return True
        far = colors[notes >= _FAR]
        return bool(far.size) and self.palette.nearest(channels(far))[1].sum() > _NOTICEABLE_ERROR + len(
            colors
        )

    def _index_locally(
        self,
        frame: np.ndarray,
        places: np.ndarray,
        indices: np.ndarray,
        missed: np.ndarray,
        flats: np.ndarray,
    ) -> Indexed:
        """Keeps the shared colours that this frame uses, and fills the rest of a palette with missed ones."""
        colors = frame.ravel().take(places)
        wanted = Histogram.of_pixels(colors[missed])
        flats = flats[np.argsort(-wanted.count(flats), kind="stable")][: self._limit - self._limit // 8]
        uses = np.bincount(indices[~missed], minlength=256)
        fair_share = max(self._limit // 16, self._limit * int(np.count_nonzero(missed)) // len(missed))
        room = min(self._limit, len(flats) + min(fair_share, len(wanted.colors) - len(flats)))
        room = max(room, len(flats), 1)
        # Entries that some pixel matches exactly may be flat colours, so they are the last to make room.
        exact = np.bincount(indices[self.palette.colors[indices - 1] == colors], minlength=256)
        kept = np.argsort(-(uses + 16 * exact), kind="stable")[: self._limit - room]
        kept = kept[uses[kept] > 0]
        renumbered = np.zeros(256, np.uint8)
        renumbered[kept] = np.arange(1, len(kept) + 1)
        local = renumbered[indices]
        missed = missed | (local == 0)

        wanted = Histogram.of_pixels(colors[missed])
        chosen = choose_colors(wanted, np.append(self.palette.colors[kept - 1], flats), self._limit)
        palette = GifPalette(chosen, ColorSurvey.of_frames([frame]) if self._dither else None)
        distinct, back = np.unique(colors[missed], return_inverse=True)
        nearest, error = palette.nearest(channels(distinct))
        first, second, share = palette.mix(channels(distinct), nearest, error > 0)
        local[missed] = (
            np.where(share[back] > self._thresholds[places[missed]], second[back], first[back]) + 1
        )
        return Indexed(indices * ~missed, local, chosen)
