"""The light in space. It stands above the viewer's left shoulder, so nothing that is seen is dark."""

from __future__ import annotations

import numpy as np

# Unit vectors in the eye's coordinates: right, down and away.
_LIGHT = (-0.48, -0.64, -0.6)
_HALFWAY = (-0.268328, -0.357771, -0.894427)  # between the light and the viewer
_AMBIENT, _DIFFUSE, _FACING = 0.52, 0.38, 0.14
_WRAP = 0.4  # how far the light reaches round into the shadow
_SHEEN, _GLOSS = 0.16, 0.2


def tones(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A colour from 0 to 1 is lit by multiplying by the first and adding the second. Normals are units."""
    lit = np.maximum(x * _LIGHT[0] + y * _LIGHT[1] + z * _LIGHT[2] + _WRAP, 0.0) / (1 + _WRAP)
    gloss = np.maximum(x * _HALFWAY[0] + y * _HALFWAY[1] + z * _HALFWAY[2], 0.0)
    for _ in range(4):
        gloss = gloss * gloss
    white = _SHEEN * lit * lit + _GLOSS * gloss
    return np.minimum(_AMBIENT + _DIFFUSE * lit + _FACING * np.abs(z), 1.0) * (1 - white), white


def shaded(colors: np.ndarray, normals: np.ndarray, strength: float = 1.0) -> np.ndarray:
    """RGBA from 0 to 1, lit. With less `strength` they stay nearer to what they were."""
    gain, white = tones(normals[..., 0], normals[..., 1], normals[..., 2])
    gain, white = 1 + (gain - 1) * strength, white * strength
    result = np.empty((*gain.shape, 4))
    for channel in range(3):
        result[..., channel] = colors[..., channel] * gain + white
    result[..., 3] = colors[..., 3]
    return result
