"""The colours of faces with their mesh lines: at single places, and quickly along runs of pixels."""

from __future__ import annotations

import numpy as np

from animc.raster import colors
from animc.raster.depth.faces import Faces
from animc.raster.depth.scanning import fractions
from animc.scenegraph.depth import MeshLines

LONGEST_RUN = 64  # px, over which the rounding of a colour's step stays below an eighth of a level
_LANE = 255 * 256  # a full channel, as 16 bits whose upper byte is its level
_SHIFTS = np.arange(0, 64, 16)[:, None]
_CLOSEST, _CLEAR = 1.5, 4.0  # px between mesh lines at which they vanish, and from which on they show in full


class Shader:
    """Gives premultiplied colours."""

    def __init__(self, faces: Faces) -> None:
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
        self._peak, self._fall, self._most, self._across = (
            each.astype(np.float32)
            for each in (
                strength * (width + 1) / 2,
                strength * spacing,
                strength * np.minimum(width, 1),
                ramps.across.clip(-1, 1),
            )
        )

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

    def words(
        self, face: np.ndarray, x: np.ndarray, y: np.ndarray, run: np.ndarray, step: np.ndarray
    ) -> np.ndarray:
        """For runs that start at places in faces, the pixels that are `step` px along their `run`."""
        offsets = self._faces.offsets(face, x, y)
        first = self._faces.colors.at(face, offsets).clip(0, 1)
        first *= _LANE
        first += 128
        lanes = self._steps.take(face).take(run)
        lanes *= step
        lanes += _packed(first).take(run)
        channels = lanes.view(np.uint16)
        channels >>= 8
        words = channels.astype(np.uint8).view(np.uint32)
        if self._lined.take(face).any():
            self._add_lines(words, face, self._coordinates.at(face, offsets), run, step.astype(np.float32))
        return words

    def _add_lines(
        self, words: np.ndarray, face: np.ndarray, coordinates: np.ndarray, run: np.ndarray, step: np.ndarray
    ) -> None:
        first = (coordinates - np.rint(coordinates)).astype(np.float32)
        alphas = []
        for axis in range(2):
            across, fall, peak = (
                each[axis].take(face).take(run) for each in (self._across, self._fall, self._peak)
            )
            across *= step
            across += first[axis].take(run)
            across -= np.rint(across)
            fall *= np.abs(across, out=across)
            peak -= fall
            alphas.append(peak)
        on = (np.maximum(*alphas) > 0).nonzero()[0]
        face = face.take(run.take(on))
        one, other = (np.minimum(alphas[axis].take(on), self._most[axis].take(face)) for axis in range(2))
        level = (np.maximum(one, other) * np.float32(255) + np.float32(0.5)).astype(np.uint64)
        beneath, line = words.take(on), self._line_lanes.take(face).view(np.uint64)
        if (alpha := colors.alphas(beneath)).min(initial=255) < 255:
            line = colors.lanes(colors.divided(line * alpha))
        words[on] = colors.divided(colors.lanes(beneath) * (255 - level) + line * level)


def _packed(channels: np.ndarray) -> np.ndarray:
    """Four channels in one number, so that one addition steps them all. Negative ones borrow from the next."""
    red, green, blue, alpha = channels.astype(np.int64) << _SHIFTS
    return np.asarray(red + green + blue + alpha)
