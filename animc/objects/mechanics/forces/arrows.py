"""The forces of one diagram as arrows with their words, in design px and before they make way for others."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from animc import portable_math
from animc.bind.entity import Entity
from animc.evaluate.body_forces import ActingForce, FreeBody, Source, serial_of
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.text_templates import TextFiller
from animc.expr.state import State
from animc.geometry.arrowheads import head_length
from animc.geometry.path import Affine, Box, Vector
from animc.layout.force_survey import ForceSurvey
from animc.objects.text.label import clearance
from animc.scenegraph.nodes import enclosing
from animc.schema.mechanics.apparatus import FreeBodySpec
from animc.schema.mechanics.force_kinds import COMPONENTS, FORCE_COLORS, PARALLEL, PERPENDICULAR, newton_in
from animc.simulate.run import Run
from animc.text.numerals import LiveFormat, as_latex, live_format_for
from animc.text.pieces import Maths

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_ORDER = {kind: place for place, kind in enumerate(FORCE_COLORS)}
_OF_CONTACTS = ("normal", "friction")
_MARKS = {PARALLEL: r"\parallel", PERPENDICULAR: r"\perp"}
_SHORTEST, _LONGEST = 1e-3, 1e6  # design px of an arrow: what cannot be seen, and what is far off any screen
_FADING = 6.0  # px at 720p below which a label fades, as it would leap about when its force turns round
_GAP = 0.2  # em above and below the letters of a label
_SLENDER = 0.6  # the stroke of a component, for that of a force

ForceKey = tuple[int, str, Source]  # the serial of the body, the kind and the source


class ForceArrow(NamedTuple):
    owner: tuple[Entity, int]  # a diagram, and the serial of its copy
    key: ForceKey
    tail: Vector
    way: Vector
    length: float
    width: float
    head: float  # its length where the arrow is long enough
    opacity: float
    label: TextBlock | None
    font_size: float
    label_opacity: float
    body: Box  # which its label should keep off
    lean: float = 0.0  # for a component: the length of the other, to the left of its way

    @property
    def kind(self) -> str:
        return self.key[1]

    @property
    def part(self) -> str:
        return COMPONENTS if self.kind in _MARKS else self.kind

    @property
    def half(self) -> Vector:
        """Half the room that its label needs."""
        if self.label is None:
            return 0.0, 0.0
        top, bottom = _ink(self.label, self.font_size)
        return clearance(self.label, self.font_size, 1.0)[0], (bottom - top) / 2 + _GAP * self.font_size

    @property
    def drop(self) -> float:
        """How far the middle of its label's letters is below that of their line, as subscripts hang."""
        if self.label is None:
            return 0.0
        top, bottom = _ink(self.label, self.font_size)
        return (top + bottom - self.label.height) / 2

    def point(self, along: float, aside: float = 0.0) -> Vector:
        (x, y), (dx, dy) = self.tail, self.way
        return x + dx * along - dy * aside, y + dy * along + dx * aside


def _ink(label: TextBlock, size: float) -> tuple[float, float]:
    """Its top and bottom, to a tenth of an em, so that changing digits do not shake it."""
    _, top, _, bottom = enclosing(label.cluster_boxes) or (0.0, 0.0, 0.0, label.height)
    return math.floor(10 * top / size) * size / 10, math.ceil(10 * bottom / size) * size / 10


def _components(forces: Sequence[ActingForce]) -> list[ActingForce]:
    """Of the weight: along and across what holds the body most, which is a surface if it touches one."""
    weights = [one for one in forces if one.kind == "weight"]
    for kind in ("normal", "tension", "hinge", "spring") if weights else ():
        if not (holder := max((one for one in forces if one.kind == kind), key=_size, default=None)):
            continue
        x, y = holder.force
        if kind == "hinge":  # which also pushes sideways
            x, y = holder.point[0] - weights[0].point[0], holder.point[1] - weights[0].point[1]
        if length := portable_math.hypot(x, y):
            x, y, (wx, wy) = x / length, y / length, weights[0].force
            across, along = wx * x + wy * y, wy * x - wx * y
            return [
                weights[0]._replace(kind=PARALLEL, force=(-y * along, x * along)),
                weights[0]._replace(kind=PERPENDICULAR, force=(x * across, y * across)),
            ]
    return []


def _size(force: ActingForce) -> float:
    return force.size


class ArrowMaker:
    """For one `free_body` object."""

    def __init__(self, entity: Entity, survey: ForceSurvey, run: Run) -> None:
        self.entity, self._survey, self.reader = entity, survey, survey.readers[entity]
        self.diagram, self._unit = self.reader.diagram, entity.binding.theme.get().unit
        self._filler = TextFiller(entity.binding, entity.copies)
        self._filler.stabilize_numbers(run)
        self._labels = Evaluator(self.diagram.labels, entity.copies)
        self._formats: dict[ForceKey, LiveFormat] = {}

    def _shown(self, body: FreeBody) -> list[ActingForce]:
        spec = self.entity.spec
        forces = (one for one in body.forces if one.kind not in spec.get(FreeBodySpec.hide))
        ordered = sorted(forces, key=lambda one: (_ORDER[one.kind], self._place(one.source)))
        return ordered + (_components(body.forces) if spec.get(FreeBodySpec.components) else [])

    @cached_property
    def _sizes(self) -> dict[ForceKey, list[float]]:
        """Of each force over the run."""
        sizes = defaultdict(list)
        for state in self._survey.states:
            for row in self.reader.rows(state):
                for body in self.reader.bodies(state, row):
                    for one in self._shown(body):
                        sizes[body.serial, one.kind, one.source].append(one.size)
        return dict(sizes)

    @property
    def sightings(self) -> int:
        """How many arrows it has at all the instants of the survey together."""
        return sum(map(len, self._sizes.values()))

    def arrows(self, state: State, row: int, view: Affine) -> Iterator[ForceArrow]:
        """`view` takes the body's scene or panel to design px. A diagram apart has its dot at the origin."""
        scale, font_size, stroke = self._survey.style(self.entity, state, row)
        owner = self.entity, serial_of(self.entity.copies, state, row)
        across, down = (1.0 if factor > 0 else -1.0 for factor in (view.xx, view.yy))
        is_apart = self.diagram.is_apart
        for body in self.reader.bodies(state, row) if scale > 0 and stroke > 0 else ():
            forces = self._shown(body)
            for one in forces:
                size, key = one.size, (body.serial, one.kind, one.source)
                if (length := min(size * scale, _LONGEST)) < _SHORTEST:
                    continue
                way = one.force[0] / size * across, one.force[1] / size * down
                # A force that is always small keeps its label.
                fading = min(_FADING * self._unit, max(self._sizes.get(key, [size])) * scale / 2)
                width, opacity, lean = stroke, 1.0, 0.0
                if one.kind in _MARKS:  # where the other is nothing, it would only repeat the weight
                    x, y = forces[-1 if one.kind == PARALLEL else -2].force
                    lean = (way[0] * y * down - way[1] * x * across) * scale
                    width, opacity = (
                        stroke * _SLENDER,
                        min(max(abs(lean) / (_FADING * self._unit) - 0.5, 0.0), 1.0),
                    )
                    fading = _FADING * self._unit
                if opacity > 0:
                    yield ForceArrow(
                        owner,
                        key,
                        (0.0, 0.0) if is_apart else view.point(*self._start(body, one)),
                        way,
                        length,
                        width,
                        head_length(width, self._unit),
                        opacity,
                        self._label(state, row, key, forces, size, font_size),
                        font_size,
                        min(length / fading, 1.0) if fading else 1.0,
                        (0.0, 0.0, 0.0, 0.0) if is_apart else view.box(body.box),
                        lean,
                    )

    def _start(self, body: FreeBody, force: ActingForce) -> Vector:
        """On a ball, a normal force points through the centre, and from there it is clear of the weight."""
        return body.centre if force.kind == "normal" and self.diagram.body.spec.is_round else force.point

    def _label(
        self,
        state: State,
        row: int,
        key: ForceKey,
        forces: Sequence[ActingForce],
        size: float,
        font_size: float,
    ) -> TextBlock | None:
        labels, kind = self.diagram.labels, key[1]
        number = of_rows(self._labels(state)[kind if kind in labels else "weight"], row)
        pieces = list(self._filler.pieces(number, state, row))
        index = self._index(key, forces) if kind not in _MARKS else "" if kind in labels else _MARKS[kind]
        # What is added joins the maths that the name ends in.
        last = pieces[-1] if pieces else None
        latex = last.latex if isinstance(last, Maths) else "{}" if last else ""
        if latex and index:
            latex = _with_index(latex, index)
        if self.entity.spec.get(FreeBodySpec.values):
            unit = newton_in(self.entity.binding.language)
            latex += rf"{'=' if latex else ''}{self._digits(key, size)}\,\text{{{unit}}}"
        if latex not in ("", "{}"):
            pieces[len(pieces) - isinstance(last, Maths) :] = [Maths(latex)]
        if not pieces or font_size <= 0:
            return None
        return self._filler.lay_out(number, tuple(pieces), size=font_size, align="center")

    def _index(self, key: ForceKey, forces: Sequence[ActingForce]) -> str:
        """Its number among those of its kind. Contacts count while they last, and others for the run."""
        serial, kind, source = key
        sources = {one.source for one in forces if one.kind == kind}
        if kind not in _OF_CONTACTS:
            sources.update(self._lasting.get((serial, kind), ()))
        elif len(sources) > 1:  # friction has the number of its normal force
            sources.update(one.source for one in forces if one.kind == "normal")
        return str(sorted(sources, key=self._place).index(source) + 1) if len(sources) > 1 else ""

    @cached_property
    def _lasting(self) -> dict[tuple[int, str], set[Source]]:
        sources = defaultdict(set)
        for serial, kind, source in self._sizes:
            sources[serial, kind].add(source)
        return dict(sources)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {one.identity: place for place, one in enumerate(self.entity.root.subtree())}

    def _place(self, source: Source) -> tuple[int, ...]:
        """In the order of the file."""
        return self._places.get(source[0], -1), *source[1:]

    def _digits(self, key: ForceKey, size: float) -> str:
        """With the same decimals throughout the run."""
        language = self.entity.binding.language
        if key not in self._sizes:
            return as_latex(live_format_for([size], "", language).digits(size))
        if key not in self._formats:
            # Nudged, or a force that happens to be whole would have fewer digits than the others.
            self._formats[key] = live_format_for([one * (1 + 1e-9) for one in self._sizes[key]], "", language)
        return as_latex(self._formats[key].digits(size))


def _with_index(latex: str, index: str) -> str:
    """F_N becomes F_{N1}, and T becomes T_1."""
    if "_" not in latex:
        return f"{{{latex}}}_{{{index}}}" if "^" in latex else f"{latex}_{{{index}}}"
    return f"{latex}{{}}_{{{index}}}"
