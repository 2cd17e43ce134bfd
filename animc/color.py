"""Colours: CSS names, hex, HSL, colour maps and WCAG contrast.

A colour is (red, green, blue, alpha), with sRGB channels from 0 to 255 and alpha from 0 to 1.
"""

from __future__ import annotations

import re
from functools import cache

import numpy as np

from animc.color_tables import COLORMAP_SAMPLES, CSS_NAMES
from animc.portable_math import Values, clamp, power

Rgba = tuple[float, float, float, float]

_HEX = re.compile(r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


def _from_digits(digits: str) -> Rgba:
    red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
    return float(red), float(green), float(blue), alpha / 255


NAMED: dict[str, Rgba] = {
    name: _from_digits(digits) for name, digits in (entry.split("=") for entry in CSS_NAMES.split())
} | {"transparent": (0.0, 0.0, 0.0, 0.0)}

COLORMAPS = tuple(COLORMAP_SAMPLES)


def parse_hex(text: str) -> Rgba | None:
    """The colour written as #rgb, #rgba, #rrggbb or #rrggbbaa; None for any other text."""
    if not _HEX.fullmatch(text):
        return None
    digits = text[1:]
    return _from_digits(digits if len(digits) > 4 else "".join(digit * 2 for digit in digits))


def hsl_channel(channel: int, hue_degrees: Values, saturation: Values, lightness: Values) -> Values:
    """Red (0), green (1) or blue (2) of CSS's hsl(). Saturation and lightness are clamped to 0..1."""
    saturation, lightness = clamp(saturation, 0.0, 1.0), clamp(lightness, 0.0, 1.0)
    with np.errstate(invalid="ignore"):
        from_opposite = abs((hue_degrees - 120.0 * channel) % 360.0 - 180.0)
    swing = saturation * (0.5 - abs(lightness - 0.5))
    return 255.0 * (lightness + swing * clamp(from_opposite / 30.0 - 3.0, -1.0, 1.0))


@cache
def _ramp(name: str, channel: int) -> tuple[np.ndarray, np.ndarray]:
    """A channel's samples, and the rise from each to the next."""
    levels = np.array([_from_digits(digits)[channel] for digits in COLORMAP_SAMPLES[name].split()])
    return levels, np.diff(levels, append=levels[-1])


def colormap_channel(name: str, channel: int, p: Values) -> Values:
    """Red (0), green (1) or blue (2) of a colour map at p, which is clamped to 0..1."""
    levels, rises = _ramp(name, channel)
    if isinstance(p, np.ndarray):
        place = p.clip(0.0, 1.0) * (len(levels) - 1)  # the sign of a zero is lost in the sum
        rows = np.fmax(place, 0.0).astype(np.intp)  # fmax gives nan a row
        return levels.take(rows) + (place - rows) * rises.take(rows)
    place = clamp(p, 0.0, 1.0) * (len(levels) - 1)
    row = int(place) if place == place else 0
    return levels.item(row) + (place - row) * rises.item(row)


def mix(a: Rgba, b: Rgba, p: float) -> Rgba:
    """Linear interpolation of each channel, from a at p = 0 to b at p = 1. p is clamped."""
    p = clamp(p, 0.0, 1.0)
    red, green, blue, alpha = (y if p == 1.0 else x + (y - x) * p for x, y in zip(a, b, strict=True))
    return red, green, blue, alpha


def luminance(rgba: Rgba) -> float:
    """WCAG's relative luminance, from 0 for black to 1 for white. Alpha plays no part."""
    red, green, blue = (_linear_light(level / 255) for level in rgba[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(a: Rgba, b: Rgba) -> float:
    """WCAG's contrast ratio, from 1 to 21."""
    darker, lighter = sorted((luminance(a), luminance(b)))
    return (lighter + 0.05) / (darker + 0.05)


def _linear_light(level: float) -> float:
    return level / 12.92 if level <= 0.04045 else power((level + 0.055) / 1.055, 2.4)
