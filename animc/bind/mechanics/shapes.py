"""Records in numbers: the values of formulas for each copy, and the shapes of outlines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from animc.bind.mechanics.records import OutlineRecord
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.program import program_for
from animc.expr.sampling import PointSampler
from animc.expr.state import Population, Slot, State
from animc.geometry.collision.convex import NotSimple
from animc.geometry.collision.shapes import CollisionShape
from animc.geometry.collision.spline_fitting import TooRough, Tracer
from animc.geometry.path import Affine


def rows_of(nodes: Sequence[Node], copies: Population | None, state: State) -> list[Sequence[float]]:
    """The nodes' values, for each copy."""
    values = program_for(tuple(node.graph.lift(node, copies) for node in nodes)).checked(state)
    if copies is None:
        return [values]
    size = copies.size(state)
    return list(zip(*(np.broadcast_to(value, size).tolist() for value in values), strict=True))


def slots_read(outlines: Sequence[OutlineRecord]) -> set[Slot]:
    found = {slot for one in outlines for node in (*one.numbers, *one.affine) for slot in node.reads}
    found.update(one.of.copies.roster for one in outlines if one.of.copies)
    return found.union(*(one.source.reads for one in outlines if isinstance(one.source, PointSampler)))


def shapes_of(outline: OutlineRecord, state: State) -> list[CollisionShape]:
    shapes = []
    for row, values in enumerate(rows_of((*outline.affine, *outline.numbers), outline.of.copies, state)):
        source = outline.source
        traced = _tracer(source, state, row) if isinstance(source, PointSampler) else source
        shapes.append(CollisionShape(outline.kind, tuple(values[6:]), Affine(*values[:6]), traced))
    return shapes


def _tracer(sampler: PointSampler, state: State, row: int) -> Tracer:
    return lambda along: sampler(state, row, x=along, u=along)


@contextmanager
def blaming(outline: OutlineRecord) -> Iterator[None]:
    """Turns what is wrong with a shape into an error at its object."""
    name, span = outline.of.name, outline.of.span
    try:
        yield
    except NotSimple:
        hint = "a body needs a size above 0, and an outline that does not cross itself"
        raise InputError(f'"{name}" has no inside', span, hint) from None
    except TooRough:
        hint = 'give it a shorter "range", or a smoother formula'
        raise InputError(f'"{name}" has too many kinks or waves for a body to follow', span, hint) from None
