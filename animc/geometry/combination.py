"""The union, intersection and difference of shapes, in output px."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from animc.geometry import polygon_ops
from animc.geometry.boxes import union
from animc.geometry.clipping import clip_polygons, grown
from animc.geometry.path import Box, Path
from animc.geometry.rings import Rings

_GRID = 2**22  # steps across the part of the plane that can hold the result
_SEAM = 2  # steps by which shapes are grown, so that rounding leaves no slit where two share an edge


def combined(mode: str, shapes: Sequence[Sequence[Path]], within: Box | None = None) -> Path:
    """Each shape is all that its paths cover. Only the part `within` a box need be right."""
    box = _bound(mode, shapes, within)
    if box is None or not 1e-200 < (size := max(box[2] - box[0], box[3] - box[1])) < math.inf:
        return Path.joined([])
    corner, step, around = np.array(box[:2]), size / _GRID, grown(box, size / 8)

    def area(path: Path) -> Rings:
        points, ends = clip_polygons(path.points, np.array(path.ends), around)
        return polygon_ops.union(Rings(np.rint((points - corner) / step).astype(np.int64), ends).contours())

    def covered(paths: Sequence[Path], grow: bool) -> Rings:
        whole = polygon_ops.union([contour for path in paths for contour in area(path).contours()])
        return polygon_ops.thickened(whole, _SEAM) if grow and len(whole.ends) else whole

    if mode == "union":
        result = covered([path for shape in shapes for path in shape], True)
    elif mode == "intersection":
        result = reduce(polygon_ops.intersection, (covered(shape, len(shape) > 1) for shape in shapes))
    else:
        removed = covered([path for shape in shapes[1:] for path in shape], True)
        result = polygon_ops.difference(covered(shapes[0], len(shapes[0]) > 1), removed)
    rings = (ring for ring in np.split(result.points, result.ends[:-1]) if not _is_sliver(ring))
    return Path.joined([Path.polygon(corner + ring * step) for ring in rings], simple=True)


def _bound(mode: str, shapes: Sequence[Sequence[Path]], within: Box | None) -> Box | None:
    """A box around the result, so that a small shape keeps its detail beside a huge one."""
    if mode == "union":
        shapes = [[path for shape in shapes for path in shape]]
    boxes = [within] if within else []
    for shape in shapes if mode == "intersection" else shapes[:1]:
        if not (own := [box for path in shape if (box := path.bounds())]):
            return None
        boxes.append(union(*own))
    if not boxes:
        return None
    (left, top), (right, bottom) = np.max(boxes, axis=0)[:2].tolist(), np.min(boxes, axis=0)[2:].tolist()
    return (left, top, right, bottom) if left < right and top < bottom else None


def _is_sliver(ring: np.ndarray) -> bool:
    """What rounding leaves where two shapes only touch. Its stroke would show."""
    steps = np.roll(ring, -1, axis=0) - ring
    twice_area = int((ring[:, 0] * steps[:, 1] - ring[:, 1] * steps[:, 0]).sum())
    return abs(twice_area) <= 2 * _SEAM * int(np.abs(steps).sum())
