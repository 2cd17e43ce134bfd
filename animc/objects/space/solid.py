"""What the solids have in common: faces that `fill` colours, and edges that `stroke` draws."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from animc.bind.entity import Entity, S
from animc.geometry.solids.shapes import BREAK
from animc.objects.space.builder import DrawnInSpace, SpaceBuilder
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.depth import Mesh, Primitive
from animc.schema.behaviour import DefaultPaint
from animc.schema.objects import ObjectSpec

_OUTLINED_BY = 0.7  # the share of a reveal that its edges take


class SolidSpec(DrawnInSpace):
    usual_paint: ClassVar[DefaultPaint] = ("fill", "accent")
    stroke_weight = 2 / 3


class SolidBuilder(SpaceBuilder[S]):
    """While it is revealed, its edges draw themselves and its faces fade in."""

    @cached_property
    def _is_never_glassy(self) -> bool:
        """Whether no `opacity` lets one see into it."""
        around: list[Entity] = [self.entity, *self.entity.groups_around()]
        return all(one.values[ObjectSpec.opacity].constant == 1 for one in around)

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        """With the coordinates in which it is the shape of unit size. Those of no size are left out."""
        return copies

    def faces(self, copies: PlacedCopies, colors: np.ndarray) -> Iterator[Primitive]:
        raise NotImplementedError

    def edges(self, copies: PlacedCopies) -> np.ndarray:
        """In those coordinates, with breaks: the same for all copies, or a row for each."""
        raise NotImplementedError

    def primitives(self, copies: PlacedCopies) -> Iterator[Primitive]:
        if not (copies := self.shaped(copies)).size:
            return
        fill, stroke = copies.colors(ObjectSpec.fill), copies.colors(ObjectSpec.stroke)
        if fill is not None:
            fill[:, 3] *= copies.reveal if stroke is None else np.maximum(2 * copies.reveal - 1, 0.0)
            is_opaque = self._is_never_glassy and np.all(copies.props[ObjectSpec.fill][3] >= 1)
            for each in self.faces(copies, fill):
                yield _without_back(each) if is_opaque else each
        if stroke is not None:
            drawn = copies if fill is None else copies._replace(reveal=copies.reveal / _OUTLINED_BY)
            yield from drawn.lines(copies.placed(self.edges(copies)), stroke)


def _without_back(faces: Primitive) -> Primitive:
    """So that an opaque solid fades as a whole, which also halves the faces to draw."""
    if isinstance(faces, Mesh) and faces.closed:
        return replace(faces, back_colors=np.zeros_like(faces.colors))
    return faces


def with_outlines(edges: np.ndarray, outlines: list[np.ndarray]) -> np.ndarray:
    """For each copy, the edges that all share and then its own outline."""
    table = np.full((len(outlines), len(edges) + len(BREAK) + max(map(len, outlines)), 3), np.nan)
    table[:, : len(edges)] = edges
    for row, outline in zip(table, outlines, strict=True):
        row[-len(outline) :] = outline
    return table


def sized(copies: PlacedCopies, sizes: np.ndarray) -> PlacedCopies:
    """Scaled by one size or three, without the copies that have a negative one or none at all."""
    sizes = sizes.reshape(copies.size, -1)
    real = (sizes >= 0).all(axis=1) & (sizes > 0).any(axis=1)
    copies = copies.scaled(sizes)
    return copies if real.all() else copies.only(np.flatnonzero(real))
