"""The light in space. It stands above the viewer's left shoulder, so nothing that is seen is dark."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

# Unit vectors in the eye's coordinates: right, down and away.
_LIGHT = (-0.48, -0.64, -0.6)
_HALFWAY = (-0.268328, -0.357771, -0.894427)  # between the light and the viewer
_AMBIENT, _DIFFUSE, _FACING = 0.54, 0.38, 0.13
_WRAP = 0.4  # how far the light reaches round into the shadow
_DEEPENING = 0.5
_SHEEN, _GLOSS = 0.16, 0.2


def lit(
    channels: Iterable[Any], x: np.ndarray, y: np.ndarray, z: np.ndarray, strength: float = 1.0
) -> list[np.ndarray]:
    """Red, green and blue from 0 to 1, where the unit normals have these parts.

    With less `strength` they stay nearer to what they were.
    """
    light = np.maximum(x * _LIGHT[0] + y * _LIGHT[1] + z * _LIGHT[2] + _WRAP, 0.0) / (1 + _WRAP)
    gloss = np.maximum(x * _HALFWAY[0] + y * _HALFWAY[1] + z * _HALFWAY[2], 0.0)
    for _ in range(4):
        gloss = gloss * gloss
    white = (_SHEEN * light * light + _GLOSS * gloss) * strength
    shadow = np.maximum(1 - _AMBIENT - _DIFFUSE * light - _FACING * np.abs(z), 0.0) * strength
    # A shadow takes more from weak channels, so that it is a deeper colour and not a greyer one.
    return [one * (1 - shadow * (1.3 - _DEEPENING * one)) * (1 - white) + white for one in channels]


def shaded(colors: np.ndarray, normals: np.ndarray, strength: float = 1.0) -> np.ndarray:
    """The same for arrays with RGBA and with x, y and z on their last axis."""
    x, y, z = (normals[..., n] for n in range(3))
    channels = lit([colors[..., n] for n in range(3)], x, y, z, strength)
    return np.stack([*channels, np.broadcast_to(colors[..., 3], channels[0].shape)], axis=-1)
