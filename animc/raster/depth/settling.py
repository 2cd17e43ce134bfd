"""Brings strokes and dots in front of the faces that they lie on.

A fixed lead in depth is too little where a face is seen at a grazing angle, and too much where it is thin. So
what counts is how far the middle of the stroke is from the face's plane, at a right angle to that.
"""

from __future__ import annotations

import numpy as np

from animc.raster.depth.faces import Faces
from animc.raster.depth.fragments import Fragments, Marks
from animc.raster.depth.ordering import sorted_order
from animc.raster.depth.scanning import Band, counted

_ON = 0.3  # px from a flat face within which a stroke lies on it
_FADE = 0.7  # px beyond that over which it sinks in, so that it ends smoothly
_LEAD = 0.01  # px


def settled(marks: Marks, beneath: Fragments, face: np.ndarray, faces: Faces, band: Band) -> Fragments:
    """`beneath` are the fragments of faces in the same pixels, and `face` has the face of each."""
    order = sorted_order(beneath.pixel, band.size)
    pixels = beneath.pixel.take(order)
    first = pixels.searchsorted(marks.pixel)
    mark, other = counted(first, pixels.searchsorted(marks.pixel, "right") - first)
    other = order.take(other)
    z, across, down = beneath.planes.take(other)
    front = z - (abs(across) + abs(down)) / 2 - _LEAD  # of the face, anywhere in the pixel
    covered = (front < marks.z.take(mark)).nonzero()[0]
    if not len(covered):
        return marks.fragments()
    mark, front, face = mark.take(covered), front.take(covered), face.take(other.take(covered))
    z, across, down = faces.planes(face, marks.x.take(mark), marks.y.take(mark))
    facing = 1 / (1 + across * across + down * down)  # the square of the cosine
    # Near an outline, the faces under the side of a stroke have turned away from its middle.
    allowed = _ON + faces.sag.take(face) + marks.reach.take(mark) * (1 - facing)
    share = 1 - ((marks.z.take(mark) - z) * np.sqrt(facing) - allowed) / _FADE

    depth = marks.z.copy()
    np.minimum.at(depth, mark[share >= 1], front[share >= 1])
    sinking = ((share > 0) & (front < depth.take(mark))).nonzero()[0]
    shares, raised = np.zeros(len(depth)), depth.copy()
    np.maximum.at(shares, mark.take(sinking), share.take(sinking))
    np.minimum.at(raised, mark.take(sinking), front.take(sinking))
    # One that sinks is split in two, which together look like the whole.
    split = shares.nonzero()[0]
    whole, share = marks._replace(z=depth, color=marks.color.copy()).fragments(), shares.take(split)
    above = whole.take(split)
    whole.color[:, split] *= (1 - share) / (1 - share * above.color[3])
    return Fragments.joined([whole, above._replace(z=raised.take(split), color=above.color * share)])
