"""Colour arithmetic in whole numbers, on premultiplied pixels.

A *word* is a uint32 of R, G, B, A bytes. *Lanes* are the same four values as 16 bits each of a
uint64, so that one multiplication scales all four.
"""

from __future__ import annotations

import numpy as np

from animc.geometry.measure import interpolated
from animc.scenegraph.display_list import Gradient

GRADIENT_STEPS = 1024
BAND = 1 << 15  # pixels worked on at a time, so that the steps in between stay in the CPU's cache


def levels(fractions: np.ndarray) -> np.ndarray:
    """Numbers from 0 to 1 as whole numbers from 0 to 255."""
    return (np.fmin(np.fmax(fractions, 0.0), 1.0) * 255 + 0.5).astype(np.int32)


def premultiplied(colors: np.ndarray) -> np.ndarray:
    """Rows of Rgba as words."""
    return _rounded(_weighted(colors))


def lanes(words: np.ndarray) -> np.ndarray:
    return words.view(np.uint8).astype(np.uint16).view(np.uint64)


def alphas(words: np.ndarray) -> np.ndarray:
    return words.view(np.uint8)[..., 3::4]


def divided(products: np.ndarray) -> np.ndarray:
    """Divides lanes that were multiplied by levels by 255, and packs them as words. Overwrites `products`."""
    channels = products.view(np.uint16)
    channels += 127
    channels //= 255
    return channels.astype(np.uint8).view(np.uint32)


def faded(words: np.ndarray, level: int | np.ndarray) -> np.ndarray:
    """A row of words times a level: one for all, or one for each."""
    result = np.empty_like(words)
    for start in range(0, len(words), BAND):
        band = slice(start, start + BAND)
        products = lanes(words[band])
        if isinstance(level, int):
            products.view(np.uint16)[:] *= level
        else:
            products *= level[band].astype(np.uint64)
        result[band] = divided(products)
    return result


def shades(word: np.uint32) -> np.ndarray:
    """The word faded to each level."""
    return faded(np.full(256, word), np.arange(256))


def shaded(
    fill: np.ndarray,
    fill_cover: np.ndarray,
    stroke: np.ndarray | None,
    stroke_cover: np.ndarray,
    opacity: int | np.ndarray,
) -> np.ndarray:
    """Words for a stroke over a fill, faded as a whole. Colours are lanes, and the rest levels."""
    fill_weight = (fill_cover.astype(np.int32) * opacity + 127) // 255
    if stroke is None:
        return divided(fill * fill_weight.astype(np.uint64))
    stroke_cover = stroke_cover.astype(np.int32)
    fill_weight *= 255 * 255 - stroke_cover * stroke.view(np.uint16)[3::4]
    fill_weight += 255 * 255 // 2
    fill_weight //= 255 * 255
    products = fill * fill_weight.astype(np.uint64)
    products += stroke * ((stroke_cover * opacity + 127) // 255).astype(np.uint64)
    return divided(products)


def straighten(pixels: np.ndarray) -> None:
    """Undoes premultiplication, which only partly covered pixels show."""
    words = pixels.reshape(-1)
    alpha = alphas(words)
    for start in range(0, len(words), 8 * BAND):
        # Subtracting one wraps 0 round to 255, so one comparison excludes both extremes.
        partial = (alpha[start : start + 8 * BAND] - np.uint8(1) < 254).nonzero()[0] + start
        channels = words[partial].view(np.uint8).reshape(-1, 4)
        cover = channels[:, 3].astype(np.uint16)
        for channel in channels.T[:3]:
            channel[:] = np.minimum((channel * np.uint16(255) + cover // 2) // cover, 255)
        words[partial] = channels.view(np.uint32)[:, 0]


def gradient_ramp(gradient: Gradient) -> np.ndarray:
    """The words along a gradient. Mixing premultiplied colours keeps a fade to nothing from greying."""
    stops = _weighted(np.array(gradient.colors, float))
    places = np.arange(GRADIENT_STEPS + 1) * ((len(stops) - 1) / GRADIENT_STEPS)
    channels = [interpolated(places, np.arange(float(len(stops))), channel) for channel in stops.T]
    return _rounded(np.stack(channels, axis=1))


def gradient_steps(gradient: Gradient, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Where on its ramp a gradient is at the centres of pixels. `x` and `y` broadcast together."""
    xx, xy, yx, yy, dx, dy = gradient.placement
    with np.errstate(all="ignore"):
        scale = np.float64(GRADIENT_STEPS) / (xx * yy - xy * yx)
        x, y = x + (0.5 - dx), y + (0.5 - dy)
        place = x * (yy * scale) - y * (xy * scale)
        if gradient.radial:
            across = y * (xx * scale) - x * (yx * scale)
            place = np.sqrt(place * place + across * across)
    # A gradient with no extent gives NaN, and so its last colour.
    return np.maximum(np.fmin(place + 0.5, GRADIENT_STEPS), 0).astype(np.intp)


def _weighted(colors: np.ndarray) -> np.ndarray:
    alpha = np.fmin(np.fmax(colors[:, 3:], 0.0), 1.0)
    channels = np.fmin(np.fmax(colors, 0.0), 255.0)
    channels[:, 3] = 255.0
    return channels * alpha


def _rounded(channels: np.ndarray) -> np.ndarray:
    return (channels + 0.5).astype(np.uint8, order="C").view(np.uint32)[:, 0]
