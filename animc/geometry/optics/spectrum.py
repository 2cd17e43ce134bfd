"""The colour of a wavelength, dark enough for white paper and light enough for a dark one."""

from __future__ import annotations

import numpy as np

from animc.geometry.measure import interpolated
from animc.portable_math import Values

VISIBLE = 380.0, 780.0  # nm

# The wavelength in nm, then red, green and blue.
_COLORS = np.array(
    [
        (380, 130, 50, 190),
        (410, 135, 50, 235),
        (445, 70, 80, 255),
        (470, 20, 120, 255),
        (492, 0, 185, 215),
        (515, 0, 195, 90),
        (540, 60, 200, 20),
        (565, 185, 210, 0),
        (580, 245, 205, 0),
        (600, 255, 145, 0),
        (625, 255, 65, 10),
        (650, 240, 20, 20),
        (780, 185, 25, 35),
    ],
    float,
).T


def spectral_channel(channel: int, wavelength: Values) -> Values:
    levels = interpolated(np.clip(np.ravel(wavelength), *VISIBLE), _COLORS[0], _COLORS[1 + channel])
    return levels.reshape(wavelength.shape) if isinstance(wavelength, np.ndarray) else float(levels[0])
