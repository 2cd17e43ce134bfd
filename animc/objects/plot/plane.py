"""What implicit curves, contours and field lines share: formulas as functions of px, and their strokes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from animc.bind.entity import Entity
from animc.bind.group_matrices import matrix_of
from animc.color import Rgba
from animc.evaluate.field_sampler import FieldSampler
from animc.evaluate.properties import Evaluator, of_rows, row_around
from animc.evaluate.value_ranges import sampled_states
from animc.expr.state import State
from animc.frame.builder import BuildContext
from animc.frame.context import FrameContext
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.nodes import SceneNode
from animc.scenegraph.paints import rgba
from animc.scenegraph.transform import Transform
from animc.schema.objects import ObjectSpec

_CELL = 10.0  # px at 720p between the lines of the grid that is searched
_SURVEYED_TIMES, _SURVEYED_COPIES = 10, 4
_COLOR_STEPS = (6.0, 6.0, 6.0, 0.025)  # in which a colour changes along a line
_COLOR_SPACING = 8.0  # px between its samples


class Plane(NamedTuple):
    """One copy of a curve or a field at one instant, as it lies on the screen."""

    state: State
    row: int
    affine: Affine  # from its own coordinates to px
    window: Box
    cell: float  # px

    @staticmethod
    def seen(entity: Entity, state: State, transform: Transform) -> Plane:
        cell = _CELL * entity.binding.theme.get().unit * transform.screen.xx
        left, top, right, bottom = window = transform.window
        side = max(right - left, bottom - top)
        return Plane(state, transform.row, transform.affine, window, min(max(cell, side / 400), side / 24))

    @staticmethod
    def of(context: BuildContext) -> Plane:
        return Plane.seen(context.entity, context.frame.state, context.transform)

    def magnified(self, factor: float) -> Plane:
        """The same in px that are this many times finer."""
        larger = Affine(factor, 0, 0, factor)
        return Plane(
            self.state, self.row, larger.after(self.affine), larger.box(self.window), self.cell * factor
        )

    def values(self, sampler: FieldSampler, points: np.ndarray) -> np.ndarray:
        """A row for each of the sampler's nodes, with its values at these px; nan where it is not finite."""
        x, y = self.affine.inverse().points(points.reshape(-1, 2)).T
        values = sampler(self.state, self.row, x=x, y=y)
        values[np.isinf(values)] = np.nan
        return values.reshape(len(values), *points.shape[:-1])


def surveyed_planes(entity: Entity, frame: FrameContext, changing: bool) -> Iterator[Plane]:
    """It at instants from all over the run, in design px, for what must be chosen once.

    While a matrix flattens the plane, far more of it shows than ever matters, so those instants are left out.
    """
    found = list(_seen_over_run(entity, frame, changing))
    least = min((shrinkage for shrinkage, _ in found), default=1.0)
    return (plane for shrinkage, plane in found if shrinkage <= 2 * max(least, 1.0))


def _seen_over_run(entity: Entity, frame: FrameContext, changing: bool) -> Iterator[tuple[float, Plane]]:
    """Each with about the most by which matrices shorten a length."""
    chain = [*reversed(list(entity.groups_around())), entity]
    keys = ObjectSpec.at, ObjectSpec.rotation, ObjectSpec.scale
    own = {str(n): (*one.values.only(*keys).values(), *(matrix_of(one) or ())) for n, one in enumerate(chain)}
    places = Evaluator(own, entity.copies)
    seen = set()
    for state in sampled_states(frame.run, _SURVEYED_TIMES):
        count = entity.copies.size(state) if entity.copies else 1
        for row in range(0, count, max(1, count // _SURVEYED_COPIES)):
            stage_row = row_around(entity.copies, entity.space.stage.copies, state, row)
            transform = Transform.inside(frame.layout.enter(entity.space, state, stage_row), Affine(), row)
            for at, rotation, scale, *matrix in of_rows(places(state, False), row).values():
                transform = transform.moved(at, rotation, scale)
                transform = transform.through(matrix) if matrix else transform
            left, top, right, bottom = transform.window
            if (
                transform.zoom > 0
                and min(right - left, bottom - top) >= 1
                and (changing or transform not in seen)
            ):
                seen.add(transform)
                undone = transform.rigid.inverse().after(transform.level)
                yield max(map(abs, undone[:4])), Plane.seen(entity, list(state), transform)


def kept_while_still(
    owner: object,
    context: BuildContext,
    make: Callable[[], Iterable[SceneNode]],
    *samplers: FieldSampler | None,
) -> Iterable[SceneNode]:
    """Nodes made from samplers that never change last until a property or the view does."""
    if any(sampler and sampler.changing for sampler in samplers):
        return make()
    return context.frame.memo.keep(
        (owner, context.row), (context.props, context.outer), lambda: tuple(make())
    )


def path_of(points: np.ndarray, untangled: bool = False) -> Path:
    """A line, which is a loop if it ends with its first point again."""
    is_loop = len(points) > 3 and (points[0] == points[-1]).all()
    points = points[:-1] if is_loop else points
    return Path(points, (len(points),), (bool(is_loop),), untangled=untangled)


def colored(
    context: BuildContext, lines: Sequence[Path], colors: FieldSampler | None, usual: Rgba
) -> dict[Rgba, list[Path]]:
    """The lines by colour. One whose colour changes along it is cut into pieces."""
    if colors is None or not lines:
        return {usual: list(lines)}
    plane, found = Plane.of(context), dict[Rgba, list[Path]]()
    if colors.is_uniform:
        color = plane.values(colors, np.zeros((1, 2)))[:, 0]
        return {} if np.isnan(color).any() else {rgba(color.tolist()): list(lines)}
    for line in lines:
        points = _divided(np.concatenate([line.points, line.points[: line.closed[0]]]))
        channels = np.nan_to_num(plane.values(colors, (points[:-1] + points[1:]) / 2).T)
        if (np.ptp(channels, axis=0) < _COLOR_STEPS).all():
            found.setdefault(rgba(channels[len(channels) // 2].tolist()), []).append(line)
            continue
        channels = np.round(channels / _COLOR_STEPS) * _COLOR_STEPS
        cuts = (np.diff(channels, axis=0).any(axis=1).nonzero()[0] + 1).tolist()
        for a, b in pairwise([0, *cuts, len(channels)]):
            found.setdefault(rgba(channels[a].tolist()), []).append(Path.polyline(points[a : b + 1]))
    return found


def _divided(points: np.ndarray) -> np.ndarray:
    steps = np.diff(points, axis=0)
    counts = np.ceil(np.abs(steps).max(axis=1) / _COLOR_SPACING).clip(1, 64).astype(np.intp)
    at = np.arange(len(steps)).repeat(counts)
    shares = (np.arange(len(at)) - (counts.cumsum() - counts)[at]) / counts[at]
    return np.concatenate([points[at] + steps[at] * shares[:, None], points[-1:]])
