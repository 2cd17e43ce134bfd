"""Small frames, and measurements of their ink."""

import math

import numpy as np

from animc.geometry.outlines import ellipse
from animc.geometry.path import Affine, Path
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Bitmap, Instances, Shape

BLACK, WHITE, CLEAR = (0, 0, 0, 1), (255, 255, 255, 1), (0, 0, 0, 0)
RED, GREEN, BLUE = (255, 0, 0, 1), (0, 255, 0, 1), (0, 0, 255, 1)


def draw(*items, size=(100, 100), color=BLACK):
    return Canvas().draw(LayeredFrame(size, color, (), items)).astype(int)


def ink(*items, size=(100, 100)):
    """The share of each pixel that white things cover."""
    return draw(*items, size=size)[..., 0] / 255


def centroid(plane):
    y, x = np.indices(plane.shape) + 0.5
    return (plane * x).sum() / plane.sum(), (plane * y).sum() / plane.sum()


def placed(x, y, scale=1.0, angle=0.0):
    a, b = scale * math.cos(angle), scale * math.sin(angle)
    return Affine(a, -b, b, a, x, y)


def disc(x, y, radius, fill=WHITE, pen=None, opacity=1.0):
    return Shape(ellipse(radius, radius, 0.05).transformed(placed(x, y)), fill, pen, opacity)


def polygon(*points, simple=False):
    return Path.polygon(np.array(points, float), simple)


def line(*points):
    return Path.polyline(np.array(points, float))


def rect(left, top, right, bottom):
    return polygon((left, top), (right, top), (right, bottom), (left, bottom), simple=True)


def noise_bitmap(width, height, opaque=True):
    pixels = np.random.default_rng(width).integers(0, 256, (height, width, 4), np.uint8)
    if opaque:
        pixels[..., 3] = 255
    return Bitmap(pixels)


def flat_bitmap(width, height):
    return Bitmap(np.full((height, width, 4), 255, np.uint8))


def instances(
    prototypes,
    x,
    y,
    *,
    prototype=0,
    size=1,
    angle=0,
    opacity=1,
    fill=WHITE,
    stroke=CLEAR,
    width=0,
    snapped=False,
):
    count = len(x)
    numbers = [np.broadcast_to(np.array(v, float), count) for v in (x, y, size, angle, opacity)]
    paints = [np.broadcast_to(np.array(v, float), (count, 4)) for v in (fill, stroke)]
    widths = np.broadcast_to(np.array(width, float), count)
    return Instances(tuple(prototypes), np.broadcast_to(prototype, count), *numbers, *paints, widths, snapped)
