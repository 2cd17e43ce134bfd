"""Measures of paths that the text tests share."""

import numpy as np
import pyclipper


def area(path):
    """Signed area, in which overlaps count twice."""
    total = sum(
        np.sum(c[:, 0] * np.roll(c[:, 1], -1) - c[:, 1] * np.roll(c[:, 0], -1)) for c, _ in path.contours()
    )
    return abs(total) / 2


def covered_area(path):
    contours = [np.round(contour * 1e5).astype(np.int64).tolist() for contour, _ in path.contours()]
    return sum(map(pyclipper.Area, pyclipper.SimplifyPolygons(contours, pyclipper.PFT_NONZERO))) / 1e10


def boxes(block):
    """Left, top, right and bottom of each cluster, in reading order."""
    return [path.bounds() for path in block.clusters()]
