"""How to make the tracer's elements from numbers. A recipe names its numbers by their places in one list."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from animc.diagnostics import RunError, Span
from animc.expr.loops.body import LoopBody
from animc.expr.state import Numbers, Population, State
from animc.geometry.optics.shapes import (
    NOTHING,
    Combined,
    ExactOutline,
    PlacedOutline,
    Shape,
    joined,
    of_svg_path,
    rounded_box,
)
from animc.geometry.optics.surfaces import Curved, Elliptic, Surface
from animc.geometry.optics.tracer import Element, Role, Tracer
from animc.geometry.path import Affine

_CURVE_STEPS = 512
_FIGURES = 256  # that are kept for the next frame


class Outline(NamedTuple):
    """One object's shape. Its numbers are whether it is there, its affine map, and those of its kind."""

    kind: str  # as of a CollisionOutline, or "curve", or the mode of a combination
    copies: Population | None
    numbers: slice
    source: Any = None  # path data, or the bodies of curves
    closed: bool = False  # an open kind is closed as its fill is
    parts: tuple[Outline, ...] | None = None  # of a combination


class Recipe(NamedTuple):
    name: str  # the object's identity
    role: Role
    outline: Outline
    numbers: slice  # a lens's focal length, or what a medium's index captures
    index_body: LoopBody | None = None
    disperses: bool = False
    span: Span | None = None


def in_row(numbers: Sequence[Numbers], row: int) -> tuple[float, ...]:
    return tuple(one.item(row) if isinstance(one, np.ndarray) else one for one in numbers)


def fingerprint(numbers: Sequence[Numbers]) -> list[Any]:
    """Equal for equal numbers."""
    return [one.tobytes() if isinstance(one, np.ndarray) else one for one in numbers]


def rows_within(inner: Population | None, outer: Population | None, row: int, state: State) -> Sequence[int]:
    if inner and outer:
        return range(*inner.rows_in(outer, state).searchsorted((row, row + 1)).tolist())
    return range(inner.size(state) if inner else 1)


class Workshop:
    """Makes the tracers of one scene or panel, and keeps them while their numbers stay."""

    def __init__(self, recipes: Sequence[Recipe], stage: Population | None, rosters: Sequence[int]) -> None:
        self.recipes, self.stage, self._rosters = recipes, stage, rosters
        self._figure = lru_cache(_FIGURES)(_figure)
        self._latest: tuple[object, dict[int, Tracer]] = None, {}

    def tracers(
        self, state: State, numbers: Sequence[Numbers], whole: bool = False
    ) -> Callable[[int], Tracer]:
        """By the copy of the panel. With `whole`, what is hidden counts too."""
        key = fingerprint([*numbers, *(state[roster].parent for roster in self._rosters)]), whole
        latest = self._latest
        if latest[0] != key:
            latest = self._latest = key, {}

        def tracer(row: int) -> Tracer:
            if row not in latest[1]:
                latest[1][row] = Tracer(list(self._elements(state, numbers, row, whole)))
            return latest[1][row]

        return tracer

    def _elements(
        self, state: State, numbers: Sequence[Numbers], within: int, whole: bool
    ) -> Iterator[Element]:
        for recipe in self.recipes:
            for row in rows_within(recipe.outline.copies, self.stage, within, state):
                shape, own = self._shape(recipe.outline, state, numbers, row, whole), numbers[recipe.numbers]
                if shape is NOTHING:
                    continue
                element = Element(recipe.role, shape, (recipe.name, row))
                if recipe.index_body:
                    index = partial(_index, recipe, in_row(own, row))
                    yield element._replace(index_at=lru_cache(None)(index), disperses=recipe.disperses)
                else:
                    yield element._replace(focal_length=in_row(own, row)[0]) if own else element

    def _shape(
        self, outline: Outline, state: State, numbers: Sequence[Numbers], row: int, whole: bool
    ) -> Shape:
        is_there, *own = in_row(numbers[outline.numbers], row)
        if not (is_there or whole):
            return NOTHING
        if outline.parts is not None:
            parts = [
                self._shape(part, state, numbers, inner, whole)
                for part in outline.parts
                for inner in rows_within(part.copies, outline.copies, row, state)
            ]
            return Combined(outline.kind, parts)
        affine = Affine(*own[:6])
        if not (all(map(math.isfinite, own)) and 0 < affine.zoom < math.inf):
            return NOTHING  # drawing it reports what has no value
        return PlacedOutline(
            self._figure(outline.kind, _ByIdentity(outline.source), outline.closed, *own[6:]), affine
        )


class _ByIdentity:
    """Spares hashing long path data in every frame."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.value is self.value


def _index(recipe: Recipe, captured: tuple[float, ...], wavelength: float) -> float:
    assert recipe.index_body
    (index,) = recipe.index_body.on_floats(wavelength, *captured)
    if not 0 < index < math.inf:
        message = f"this refractive index is {index:.6g} at a wavelength of {wavelength:g} nm"
        raise RunError(message, recipe.span, 'it must be more than 0, and "wavelength" is in nm')
    return index


def _figure(kind: str, source: _ByIdentity, closed: bool, *numbers: float) -> ExactOutline:
    return ExactOutline(_surfaces(kind, source.value, closed, numbers))


def _surfaces(kind: str, source: Any, closed: bool, numbers: tuple[float, ...]) -> list[Surface]:
    origin = 0.0, 0.0
    match kind:
        case "disc":
            return _surfaces("arc", None, False, (*numbers, *numbers, 0.0, math.tau))
        case "arc":
            across, up, start, end = numbers
            if not (across > 0 and up > 0 and start != end):
                return []
            arc = Elliptic.arc(origin, (across, up), start, min(max(end - start, -math.tau), math.tau))
            first, last = ((x, y) for x, y, *_ in map(arc.at, (0.0, arc.sweep)))
            return [arc, *joined([last, origin, first], False)] if closed and arc.sweep < math.tau else [arc]
        case "box":
            return rounded_box(origin, (numbers[0], numbers[1]), numbers[2])
        case "path":
            return of_svg_path(source, closed)
        case "curve":
            return _curve(source, closed, numbers)
    return joined(list(zip(numbers[::2], numbers[1::2], strict=True)), kind == "polygon")


def _curve(bodies: tuple[LoopBody, ...], closed: bool, numbers: tuple[float, ...]) -> list[Surface]:
    """A second body is the graph that it is filled to. Without one, a fill closes through the origin."""
    start, end, *captured = numbers
    curves = []
    for body in bodies if start != end else ():
        own, captured = captured[: body.inputs - 1], captured[body.inputs - 1 :]
        courses = (partial(_with_captured, run, own) for run in (body.on_floats, body.on_arrays))
        curves.append(Curved(next(courses), next(courses), start, end, _CURVE_STEPS))
        start, end = end, start
    if not closed:
        return list(curves)
    if not (curves and all(one.ends() for one in curves)):
        return []
    (first, last), (other_first, other_last) = curves[0].ends(), curves[-1].ends()
    if len(curves) == 1:
        return [*curves, *joined([last, (0.0, 0.0), first], False)]
    return [*curves, *joined([last, other_first], False), *joined([other_last, first], False)]


def _with_captured(run: Callable[..., Any], captured: Sequence[float], place: Numbers) -> Any:
    return run(place, *captured)
