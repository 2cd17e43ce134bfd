"""The colours of faces with their mesh lines: at single places, and quickly along runs of pixels."""

from __future__ import annotations

import numpy as np

from animc.raster import colors
from animc.raster.depth.faces import FaceTable
from animc.raster.depth.scanning import counted, fractions
from animc.scenegraph.depth import MeshLines

LONGEST_RUN = 64  # px, over which the rounding of a colour's step stays below an eighth of a level
_LANE = 255 * 256  # a full channel, as 16 bits whose upper byte is its level
_WHOLE, _OPAQUE = 2.0**32, 255 << 24
_CLOSEST, _CLEAR = 1.5, 4.0  # px between mesh lines at which they vanish, and from which on they show in full


class Shader:
    """Gives premultiplied colours."""

    def __init__(self, faces: FaceTable) -> None:
        self._faces = faces
        self._steps = _packed(np.rint(faces.colors.across.clip(-1, 1) * _LANE))
        lines = [
            mesh.lines or MeshLines(np.zeros((len(mesh.points), 2)), (0, 0, 0, 0), 0) for mesh in faces.meshes
        ]
        styles = np.array([(*each.color, each.width) for each in lines], float).T.take(faces.mesh, axis=1)
        self._lined = (styles[3] > 0) & (styles[4] > 0)
        if not self._lined.any():
            return
        coordinates = np.concatenate([each.coordinates for each in lines], dtype=float).T
        coordinates = np.where(abs(coordinates) < 1e12, coordinates, 0.5)
        self._coordinates = ramps = faces.ramps(coordinates.take(faces.indices, axis=1))
        spacing = 1 / np.maximum(np.sqrt(ramps.across * ramps.across + ramps.down * ramps.down), 1e-9)
        strength = fractions((spacing - _CLOSEST) / (_CLEAR - _CLOSEST)) * fractions(styles[3])
        self._line_color, width = fractions(styles[:3]), styles[4]
        self._line_lanes = _packed(np.rint(np.vstack([self._line_color, np.ones(len(faces))]) * 255))
        # A line's alpha is `peak - fall * distance`, with the distance in its coordinate, but at most `most`.
        self._peak, self._fall = strength * (width + 1) / 2, strength * spacing
        self._most = strength * np.minimum(width, 1)
        # Along runs, the fractions of both coordinates are the 32-bit halves of one number, which wrap round.
        self._turns = _fractions_packed(ramps.across)
        reach = np.minimum((width + 1) / 2 / spacing, 0.499) * (strength > 0) * _WHOLE
        self._reach = reach.astype(np.int32).T.copy().view(np.int64)[:, 0]
        self._levels = [
            (each * 255).astype(np.float32).T.reshape(-1)
            for each in (self._peak, self._fall / _WHOLE, self._most)
        ]

    def colors(self, face: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """(4, n) channels from 0 to 1."""
        offsets = self._faces.offsets(face, x, y)
        color = self._faces.colors.at(face, offsets).clip(0, 1)
        if self._lined.take(face).any():
            coordinates = self._coordinates.at(face, offsets)
            peak, fall, most = (each.take(face, axis=1) for each in (self._peak, self._fall, self._most))
            one, other = (peak - fall * abs(coordinates - np.rint(coordinates))).clip(0, most)
            color[:3] += (self._line_color.take(face, axis=1) * color[3] - color[:3]) * np.maximum(one, other)
        return color

    def runs(
        self, face: np.ndarray, x: np.ndarray, y: np.ndarray, start: np.ndarray, length: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The numbers and the words of the pixels in runs, which start at places in faces."""
        offsets = self._faces.offsets(face, x, y)
        first = self._faces.colors.at(face, offsets)
        first.clip(0, 1, out=first)
        first *= _LANE
        first += 128
        run, pixel = counted(start, length)

        def along(first: np.ndarray, step: np.ndarray) -> np.ndarray:
            values = step.take(run)
            values *= pixel
            values += (first - step * start).take(run)  # what overflows here does so above too
            return values

        channels = along(_packed(first), self._steps.take(face)).view(np.uint16)
        channels >>= 8
        levels = channels.astype(np.uint8)
        if not self._faces.opaque.take(face).all():
            # Rounded steps can take a channel past its alpha, and it would wrap round to black when pasted.
            for channel in range(3):
                np.minimum(levels[channel::4], levels[3::4], out=levels[channel::4])
        words = levels.view(np.uint32)
        if self._lined.take(face).any():
            places = along(_fractions_packed(self._coordinates.at(face, offsets)), self._turns.take(face))
            self._add_lines(words, places.view(np.int32), face.take(run))
        return pixel, words

    def _add_lines(self, words: np.ndarray, places: np.ndarray, face: np.ndarray) -> None:
        """`places` has two numbers for each word: how far it is from a line of either kind."""
        distances = np.abs(places, out=places).view(np.uint32)
        on = (distances < self._reach.take(face).view(np.uint32)).nonzero()[0]
        pixel = on >> 1
        face = face.take(pixel)
        line = 2 * face + (on & 1)
        peak, fall, most = (each.take(line) for each in self._levels)
        level = np.minimum(peak - fall * distances.take(on).astype(np.float32), most) + np.float32(0.5)
        crossing = (pixel[1:] == pixel[:-1]).nonzero()[0]
        level[crossing] = level[crossing + 1] = np.maximum(level[crossing], level[crossing + 1])
        level = level.astype(np.uint8).astype(np.uint64)
        beneath, ink = words.take(pixel), self._line_lanes.take(face).view(np.uint64)
        if beneath.min(initial=_OPAQUE) < _OPAQUE:
            ink = colors.lanes(colors.divided(ink * colors.alphas(beneath)))
        words[pixel] = colors.divided(colors.lanes(beneath) * (255 - level) + ink * level)


def _fractions_packed(pairs: np.ndarray) -> np.ndarray:
    low, high = ((pairs - np.rint(pairs)) * _WHOLE).astype(np.int64)
    return np.asarray(low + (high << 32))


def _packed(channels: np.ndarray) -> np.ndarray:
    """Four channels in one number, which one addition steps. A negative one borrows from the next."""
    red, green, blue, alpha = channels.astype(np.int64)
    return np.asarray(red + (green << 16) + (blue << 32) + (alpha << 48))
