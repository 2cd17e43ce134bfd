"""Builds the parts of a circuit: leads, symbol, junction dots, moving dots and label."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.entity import Entity
from animc.bind.text_choices import can_change
from animc.evaluate.text_templates import TextFiller, lay_out_plain
from animc.expr.values import Value
from animc.frame.builder import BuildContext, Builder
from animc.geometry.measure import leading_part
from animc.geometry.path import Affine, Path
from animc.layout.text_placement import placed
from animc.objects.circuits import symbols
from animc.objects.circuits.board_scale import board_scale
from animc.objects.circuits.dots import (
    DOT_RADIUS,
    DOT_SPACING,
    JUNCTION_RADIUS,
    Dot,
    DrawnBranch,
    arriving_from,
    discs,
    moving_dots,
)
from animc.objects.circuits.drawing_plan import plan_of
from animc.objects.circuits.label_sides import label_sides, written_side
from animc.objects.circuits.survey import dots_per_coulomb, solution_in, survey_of
from animc.objects.circuits.symbols import RADIUS, CircuitSymbol
from animc.objects.text.label import clearance, extent_along, label_node
from animc.scenegraph.display_list import Paint
from animc.scenegraph.nodes import Extent, GroupNode, PathNode, SceneNode
from animc.schema.circuits import parts as specs
from animc.schema.circuits.parts import CAPTION, CircuitPartSpec
from animc.schema.theme import ThemeSpec
from animc.simulate.circuits.solution import CircuitSolution

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

HEAVY, _THIN = 1.7, 0.8  # times the stroke width
_FILLS = 0.8  # the most of its length that a symbol takes


class SymbolPlace(NamedTuple):
    """A symbol's place, in output px."""

    middle: np.ndarray
    along: np.ndarray
    out: np.ndarray  # towards its label
    scale: float

    @property
    def affine(self) -> Affine:
        (xx, yx), (xy, yy) = (self.along * self.scale).tolist(), (self.out * self.scale).tolist()
        return Affine(xx, xy, yx, yy, *self.middle.tolist())

    def upright(self, x: float = 0.0, y: float = 0.0) -> Affine:
        return Affine(self.scale, 0, 0, self.scale, *self.affine.point(x, y))


class StillPart(NamedTuple):
    """What stays the same while current flows."""

    nodes: tuple[SceneNode, ...]
    junctions: tuple[SceneNode, ...]
    pieces: list[DrawnBranch]
    main: int  # the branch that has the symbol and the label
    at: SymbolPlace
    reach: float  # of the symbol sideways, in output px
    paint: Paint


class PartBuilder(Builder[CircuitPartSpec]):
    live = True

    def __init__(self, entity: Entity[CircuitPartSpec]) -> None:
        super().__init__(entity)
        theme = entity.root.spec.theme
        theme = theme if isinstance(theme, ThemeSpec) else ThemeSpec({}, entity.spec.span)
        self._ansi = theme.symbols == "ansi"
        self._has_dots = theme.dots if self.spec.dots is None else self.spec.dots
        self._start_scale: tuple[float, float] | None = None
        self._caption_changes = can_change(entity.binding, entity.values[CAPTION])
        self._filler = TextFiller(entity.binding, entity.copies)

    def drawn_values(self) -> dict[str, Value]:
        return super().drawn_values() | self.entity.values.only(CAPTION)

    def symbol(self, context: BuildContext, solution: CircuitSolution, branch: int) -> CircuitSymbol | None:
        return symbols.symbol_of(self.spec.kind, self._ansi)

    def beneath(
        self, context: BuildContext, solution: CircuitSolution, branch: int, at: SymbolPlace
    ) -> list[SceneNode]:
        return []

    def above(self, context: BuildContext, solution: CircuitSolution, still: StillPart) -> list[SceneNode]:
        return []

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """Its line, and the box of its symbol on both sides."""
        points = self._points(context)
        if (
            self.spec.kind != "wire"
            and len(points) == 2
            and (length := portable_math.hypot(*(points[1] - points[0]).tolist()))
        ):
            symbol = (
                symbols.switch(1.0)
                if self.spec.kind == "switch"
                else symbols.symbol_of(self.spec.kind, self._ansi)
            )
            box = Path.boxes((-symbol.half, -symbol.reach, symbol.half, symbol.reach))
            at = self._frame(context, points, length, symbol)
            points = np.concatenate([points, at.affine.points(box.points)])
        return (PathNode(Path.polyline(points)),)

    def _points(self, context: BuildContext) -> np.ndarray:
        return context.transform.affine.points(np.array(self.spec.bare_points(context.props), float))

    def _frame(
        self, context: BuildContext, ends: np.ndarray, length: float, symbol: CircuitSymbol | None
    ) -> SymbolPlace:
        along, scale = (ends[1] - ends[0]) / length, self.theme.unit * context.transform.zoom
        if symbol:
            scale = min(scale, _FILLS * length / (2 * max(symbol.half, RADIUS)))
        return SymbolPlace((ends[0] + ends[1]) / 2, along, np.array([-along[1], along[0]]), scale)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        frame, memo, key = context.frame, context.frame.memo, (self, context.row)
        solution = solution_in(frame.run, frame.state)
        own = solution.wiring.of_copy[self.entity.identity, context.row]
        symbol = self.symbol(context, solution, own[0])
        inputs = symbol, context.props, context.outer
        still = memo.keep((*key, "still"), inputs, lambda: self._still(context, solution, own, symbol))
        if still is None:
            return ()
        nodes = list(still.nodes)
        if context.reveal >= 1:
            nodes[:0] = self.beneath(context, solution, still.main, still.at)
            gap = (symbol.half + 2) * still.at.scale if symbol else 0.0
            nodes += self._dots(context, solution, still.pieces, gap) if self._has_dots else ()
            nodes += (*self.above(context, solution, still), *still.junctions)
        text = self._text(context, still.at) if self._caption_changes else None
        label = memo.keep(
            (*key, "label"),
            (text, *inputs[1:]),
            lambda: self._label(context, still, text or self._text(context, still.at)),
        )
        return (*nodes, *label)

    def _still(
        self, context: BuildContext, solution: CircuitSolution, own: list[int], symbol: CircuitSymbol | None
    ) -> StillPart | None:
        points, pieces = self._points(context), []
        for number in own:
            segment, *shares = solution.wiring.branches[number].along
            start, end = (
                points[segment] + share * (points[segment + 1] - points[segment]) for share in shares
            )
            pieces.append(DrawnBranch.between(number, tuple(start.tolist()), tuple(end.tolist())))
        main = pieces[own.index(plan_of(solution.wiring).main(own))]
        paint = context.paint_over(CircuitPartSpec.stroke, points)
        if not (paint and 1e-6 < main.length < 1e7):
            return None
        at = self._frame(context, np.array([main.start, main.end]), main.length, symbol)
        reach = (symbol.reach if symbol else DOT_RADIUS) * at.scale
        side = written_side(self.spec, tuple(at.out.tolist()))
        at = at._replace(
            out=at.out * (side or label_sides(context.frame, solution.wiring).get(main.branch, 1.0))
        )
        nodes = tuple(self._drawn(context, points, symbol, at, paint))
        junctions = discs(list(self._junctions(context, solution, pieces)), paint, "junctions")
        return StillPart(nodes, junctions, pieces, main.branch, at, reach, paint)

    def _label(
        self, context: BuildContext, still: StillPart, text: TextBlock | None
    ) -> tuple[SceneNode, ...]:
        if text is None:
            return ()
        size, zoom, at = context.props[CircuitPartSpec.font_size], context.transform.zoom, still.at
        away = still.reach + 3 * at.scale + extent_along(clearance(text, size, zoom), tuple(at.out.tolist()))
        middle, opacity = (
            tuple((at.middle + at.out * away).tolist()),
            min(1.0, max(0.0, 2 * context.reveal - 1)),
        )
        under = self.palette.paper if self.spec.kind == "lamp" else None  # no plate hides its glow
        return (label_node(self.entity, text, size, zoom, middle, still.paint, opacity, under),)

    def _text(self, context: BuildContext, at: SymbolPlace) -> TextBlock | None:
        align = "left" if at.out[0] > 0.5 else "right" if at.out[0] < -0.5 else "center"
        props, frame = context.props, context.frame
        if props[CircuitPartSpec.font_size] <= 0:
            return None
        self._filler.stabilize_numbers(frame.run)
        size = props[CircuitPartSpec.font_size]
        block = self._filler.block(props[CAPTION], frame.state, context.row, size=size, align=align)
        return block if block.width > 0 else None

    def _drawn(
        self,
        context: BuildContext,
        points: np.ndarray,
        symbol: CircuitSymbol | None,
        at: SymbolPlace,
        paint: Paint,
    ) -> Iterator[SceneNode]:
        if (pen := context.pen(paint)) is None:
            return
        if symbol is None:
            yield PathNode(
                leading_part(Path.polyline(points), context.reveal), None, pen, extent=Extent(points)
            )
            return
        inner = at.affine.points(np.array([(-symbol.half, 0.0), (symbol.half, 0.0)]))
        first, last = (
            Path.polyline(np.array(lead)) for lead in ((points[0], inner[0]), (inner[1], points[1]))
        )
        lines = Path.joined([first, *(line.transformed(at.affine) for line in symbol.lines), last])
        yield PathNode(leading_part(lines, context.reveal), None, pen, name="symbol")
        if (opacity := min(1.0, 3 * context.reveal - 1)) <= 0:
            return
        heavy = replace(pen, width=HEAVY * pen.width, style="sharp", dash=())
        thin = replace(pen, width=_THIN * pen.width, dash=())
        details: list[SceneNode] = [
            *(PathNode(path, None, heavy, at.affine) for path in symbol.heavy),
            *(PathNode(path, paint, None, at.affine) for path in symbol.solid),
            *(PathNode(path, None, thin, at.upright(*place)) for path, place in symbol.upright),
        ]
        if symbol.letter:
            block = lay_out_plain(self.entity.binding, symbol.letter, size=1.2 * RADIUS)
            left, top, right, bottom = block.path(1.0).bounds() or (0.0, 0.0, 0.0, 0.0)
            centred = -(left + right) / 2, -(top + bottom) / 2
            details.append(placed(block, centred, paint, "top_left", at.upright()))
        if details:
            yield GroupNode(tuple(details), opacity=opacity)

    def _junctions(
        self, context: BuildContext, solution: CircuitSolution, pieces: list[DrawnBranch]
    ) -> Iterator[Dot]:
        """The last part at a junction draws its dot."""
        plan, width = plan_of(solution.wiring), context.props[CircuitPartSpec.stroke_width]
        radius = max(JUNCTION_RADIUS * self.theme.unit, width) * context.transform.zoom
        for piece in pieces:
            branch = solution.wiring.branches[piece.branch]
            for node, (x, y) in ((branch.start, piece.start), (branch.end, piece.end)):
                if node in plan.marked and plan.meeting[node][-1] == piece.branch:
                    yield x, y, radius

    def _dots(
        self, context: BuildContext, solution: CircuitSolution, pieces: list[DrawnBranch], gap: float
    ) -> tuple[SceneNode, ...]:
        frame, plan, accents = context.frame, plan_of(solution.wiring), self.palette.accents
        scale, live = dots_per_coulomb([*frame.earlier_runs(), frame.run]), survey_of(frame.run).live
        radius, dots = DOT_RADIUS * self.theme.unit * context.transform.zoom, list[Dot]()
        # The view as it is at the start, so that dots keep their places while it zooms.
        across, down = self._start_scale = self._start_scale or board_scale(frame, self.entity)
        spacing = DOT_SPACING * self.theme.unit / abs(across)
        near = radius + context.props[CircuitPartSpec.stroke_width] * context.transform.zoom / 2

        def on(piece: DrawnBranch, gap: float) -> Iterator[Dot]:
            track = plan.track(piece.branch, spacing)
            return moving_dots(piece, track, solution.charges[piece.branch] * scale, radius, gap)

        for piece in (piece for piece in pieces if piece.branch in live):
            dots += on(piece, gap)
            for other, (x, y) in arriving_from(piece, solution.wiring, across * down < 0):
                dots += (dot for dot in on(other, 0.0) if portable_math.hypot(dot[0] - x, dot[1] - y) < near)
        inputs = dots, context.outer
        paint = accents[1 % len(accents)]
        return frame.memo.keep((self, context.row, "dots"), inputs, lambda: discs(dots, paint, "dots"))


class WireBuilder(PartBuilder):
    spec_type = specs.WireSpec

    def symbol(self, context: BuildContext, solution: CircuitSolution, branch: int) -> None:
        return None


class BatteryBuilder(PartBuilder):
    spec_type = specs.BatterySpec

    def symbol(self, context: BuildContext, solution: CircuitSolution, branch: int) -> CircuitSymbol:
        varies = self.entity.values[specs.BatterySpec.voltage].varies
        alternates = varies and branch in survey_of(context.frame.run).alternating
        return symbols.symbol_of("alternating" if alternates else "battery", self._ansi)


class ResistorBuilder(PartBuilder):
    spec_type = specs.ResistorSpec


class CapacitorBuilder(PartBuilder):
    spec_type = specs.CapacitorSpec


class InductorBuilder(PartBuilder):
    spec_type = specs.InductorSpec


class DiodeBuilder(PartBuilder):
    spec_type = specs.DiodeSpec


class AmmeterBuilder(PartBuilder):
    spec_type = specs.AmmeterSpec


class VoltmeterBuilder(PartBuilder):
    spec_type = specs.VoltmeterSpec
