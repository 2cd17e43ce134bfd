"""Brings strokes and dots in front of the faces that they lie on.

A fixed lead in depth is too little where a face is seen at a grazing angle, and too much where it is thin. So
what counts is how far the middle of the stroke is from the face's plane, at a right angle to that.
"""

from __future__ import annotations

import numpy as np

from animc.raster.depth.faces import FaceTable
from animc.raster.depth.fragments import DepthFragments, Marks
from animc.raster.depth.ordering import front_to_back
from animc.raster.depth.scanning import Band, counted

_ON = 0.3  # px from a flat face within which a stroke lies on it
_FADE = 0.7  # px beyond that over which it sinks in, so that it ends smoothly
_LEAD = 0.01  # px
_STEEPEST = 40  # px of depth that a stroke may gain for each px of its reach
_MOST_FACES = 24  # the nearest in a pixel that a mark may lie on, so that a heap stays quick
_DOUBT = -2.0, 1.4  # between these shares, the face next to the one in a pixel's middle may give another


def settled(
    marks: Marks, beneath: DepthFragments, face: np.ndarray, cover: np.ndarray, faces: FaceTable, band: Band
) -> tuple[DepthFragments, np.ndarray]:
    """The marks at their new depths, and the pixels in which one may be sinking in.

    `beneath` are the fragments of faces in the same pixels, each with its `face` and `cover`.
    """
    z, across, down = beneath.planes
    front = z - (abs(across) + abs(down)) / 2  # of the face, anywhere in the pixel
    front = np.maximum(front, faces.nearest.take(face)) - _LEAD
    order = front_to_back(beneath.pixel, front, band.size)
    pixels = beneath.pixel.take(order)
    first = pixels.searchsorted(marks.pixel)
    mark, other = counted(first, np.minimum(pixels.searchsorted(marks.pixel, "right") - first, _MOST_FACES))
    other = order.take(other)
    front = front.take(other)
    covered = (front < marks.z.take(mark)).nonzero()[0]
    if not len(covered):
        return marks.fragments(), covered
    mark, front, other = mark.take(covered), front.take(covered), other.take(covered)
    share, cover = _lying_on(marks.take(mark), front, face.take(other), faces), cover.take(other)
    doubtful = marks.pixel.take(mark[(share > _DOUBT[0]) & (share < _DOUBT[1])])

    depth = marks.z.copy()
    surely = (share >= 1) & (cover >= 1)
    np.minimum.at(depth, mark[surely], front[surely])
    raised = depth.copy()
    np.minimum.at(raised, mark[share > 0], front[share > 0])
    # The faces that a mark would pass have a say by their area.
    cover = cover * ((front >= raised.take(mark)) & (front < depth.take(mark)))
    votes, voters = (np.bincount(mark, each, len(depth)) for each in (cover * share.clip(0, 1), cover))
    depth = np.where(votes >= voters, raised, depth)
    # One that sinks is split in two, which together look like the whole.
    split = (votes < voters).nonzero()[0]
    whole, share = marks._replace(z=depth, color=marks.color.copy()).fragments(), votes[split] / voters[split]
    above = whole.take(split)
    whole.color[:, split] *= (1 - share) / (1 - share * above.color[3])
    return DepthFragments.joined(
        [whole, above._replace(z=raised.take(split), color=above.color * share)]
    ), doubtful


def _lying_on(marks: Marks, front: np.ndarray, face: np.ndarray, faces: FaceTable) -> np.ndarray:
    """For pairs of a mark and a face: from 1 up if it lies on it, and from 0 down if behind it."""
    z, across, down = faces.planes(face, marks.x, marks.y)
    facing = 1 / (1 + across * across + down * down)  # the square of the cosine
    sag, radius = (each.take(face) for each in faces.curvature)
    # Near an outline, the faces under the side of a stroke have turned away from its middle.
    allowed = _ON + sag + marks.reach * (1 - facing)
    near_plane = 1 + (allowed - (marks.z - z) * np.sqrt(facing)) / _FADE
    # The plane of a face that is seen edge on also passes through what is far behind it.
    reach = marks.reach + 1
    most = np.minimum(_STEEPEST * reach, 2 * np.sqrt(radius * (reach + sag))) + allowed + _FADE
    return np.asarray(np.minimum(near_plane, 4 - 3 * (marks.z - front) / most))
