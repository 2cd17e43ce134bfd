"""Objects that hold others, the views through which they are seen, and the table of all object types."""

from __future__ import annotations

from collections.abc import Iterator

from animc.expr.signal import Signal
from animc.schema import annotations as notes
from animc.schema import shapes
from animc.schema.decoded_image import DecodedImage
from animc.schema.forces import FORCE_TYPES, Force
from animc.schema.keys import (
    ByShape,
    Choice,
    Flag,
    ImageFile,
    Key,
    Kind,
    Many,
    Name,
    Problem,
    RecordForm,
    SignalForm,
    Spec,
    Typed,
    Word,
)
from animc.schema.objects import AREA, BODY_KEYS, PAINT, STROKE_WIDTH, TEXT, ObjectSpec

OBJECT_TYPES: dict[str, type[Spec]] = {}  # filled in below, as containers hold containers
_STEP = SignalForm(Kind.NUMBER, constant=True, positive=True)
_MEASURED = SignalForm(Kind.NUMBER, follows_t=True)
_MOVING = ("at", "rotation", "scale", "trail", *BODY_KEYS)
_OF_BODIES = ("charge", "edges", "bounds", "restitution", "collide")


class ViewSpec(Spec):
    """A window on the world, with y up. A range left out fits all that happens."""

    x = Key[Signal | None](SignalForm(Kind.RANGE), "From left to right. A signal here moves the camera.")
    y = Key[Signal | None](SignalForm(Kind.RANGE), "From bottom to top.")
    stretch = Key[bool | None](Flag(), "Keeps both ranges, where otherwise one widens to keep circles round.")


class AxesSpec(Spec):
    """Grid, ticks and numbers."""

    x_label = Key[Signal | None](TEXT, "Words under the x axis.")
    y_label = Key[Signal | None](TEXT, "Words beside the y axis.")
    grid = Key[bool](Flag(), "Whether grid lines are drawn.", True)
    x_step = Key[Signal | None](
        SignalForm(Kind.TIME, constant=True, positive=True),
        "From one x tick to the next, as a number or a time; by default a round one.",
    )
    y_step = Key[Signal | None](_STEP, "From one y tick to the next.")


class BackgroundImageSpec(Spec):
    """An image as the background."""

    image = Key[DecodedImage](ImageFile(), "A file, scaled to cover the area.", required=True)


class ContainerSpec(Spec):
    objects = Key[tuple[ObjectSpec, ...]](
        Many(Typed("object", OBJECT_TYPES)), "What is drawn; later ones on top."
    )


class StageSpec(ContainerSpec):
    """The scene or a panel: a part of the screen with its own coordinates."""

    view = Key[ViewSpec | str | None](
        ByShape(RecordForm(ViewSpec), Choice("auto")),
        "World coordinates with y up; without it, pixels with y down.",
    )
    axes = Key[AxesSpec | None](
        RecordForm(AxesSpec, switch=True), "`true` or a mapping: draws axes, with room made for them."
    )
    background = Key[Signal | BackgroundImageSpec | None](
        ByShape(RecordForm(BackgroundImageSpec), PAINT, marker="image"),
        "A colour, a gradient, `{image: file}` or `none`.",
    )
    forces = Key[tuple[Force, ...]](Many(Typed("force", FORCE_TYPES)), "What acts on its bodies.")

    @property
    def stretched(self) -> bool:
        return isinstance(self.view, ViewSpec) and bool(self.view.stretch)

    @property
    def has_axes(self) -> bool:
        return self.axes is not None


class GroupSpec(ContainerSpec, ObjectSpec):
    """Objects that move, turn and fade together. Its colours and strokes are their defaults."""

    def holds_panel(self) -> bool:
        inner = (one.holds_panel() for one in self.objects if isinstance(one, GroupSpec))
        return any(isinstance(one, PanelSpec) for one in self.objects) or any(inner)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for key in filter(self.has, _MOVING if self.holds_panel() else ()):
            yield Problem(
                key,
                f'a group that holds a panel or a plot cannot have "{key}"',
                'place the panel with its "area", which can change over time',
            )


class PanelSpec(StageSpec, ObjectSpec):
    """A part of the screen with its own view. It clips what it holds."""

    refused = (*_MOVING, *_OF_BODIES, "fill")
    area = Key[Signal | str | None](AREA, "Its part of the screen or of the panel around it; by default all.")

    def problems(self) -> Iterator[Problem]:
        for key in filter(self.has, (*_MOVING, *_OF_BODIES)):
            hint = f'place it with "area", or give "{key}" to an object or a group inside it'
            yield Problem(key, f'a panel or a plot cannot have "{key}"', hint)
        if self.has("fill"):
            yield Problem("fill", 'a panel or a plot cannot have "fill"', 'write "background" instead')
        yield from self.one_of("an object", "count", "emit", needed=False)
        yield from self.only_with("stroke", "stroke_width", "dash")


class SeriesSpec(Spec):
    """One line, set of points, histogram or bar of a plot."""

    y = Key[Signal | None](_MEASURED, "What is plotted as time passes.")
    x = Key[Signal](_MEASURED, "What it is plotted against.", "t")
    data = Key[Word | None](Name(), "A table under `data`; then `y` and `x` name its columns.")
    label = Key[Signal | None](TEXT, "Its name in the legend, or under its bar.")
    stroke = Key[Signal | None](SignalForm(Kind.COLOR), "Its colour; by default the next accent.")
    stroke_width = Key[Signal | None](STROKE_WIDTH, "By default the theme's.")
    dash = Key[Signal | None](SignalForm(Kind.DASHES), "Lengths on and off.")
    style = Key[str](
        Choice("line", "points", "area"), "How it is drawn; `data` by default as points.", "line"
    )
    window = Key[Signal | None](
        SignalForm(Kind.TIME, constant=True, positive=True), "Shows only the last so many seconds."
    )
    histogram = Key[Signal | None](
        SignalForm(Kind.SPREAD, follows_t=True), "A value of copies, such as `gas.speed`."
    )
    bins = Key[Signal](
        SignalForm(Kind.NUMBER, constant=True, least=1, most=1000, whole=True), "The number of bins.", "20"
    )
    range = Key[Signal | None](
        SignalForm(Kind.RANGE, constant=True), "What the bins cover; by default all that occurs."
    )
    density = Key[bool](Flag(), "Scales the histogram to an area of 1.", False)
    bar = Key[Signal | None](_MEASURED, "A value shown as a bar, at the present instant.")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("a series", "y", "histogram", "bar")
        yield from self.only_with("y", "x", "data", "style", "window")
        yield from self.only_with("histogram", "bins", "range", "density")
        if self.dotted and self.has("dash"):
            yield Problem("dash", "points cannot be dashed", 'remove "dash", or write "style: line"')

    @property
    def dotted(self) -> bool:
        return self.style == "points" or (self.has("data") and not self.has("style"))


class PlotSpec(PanelSpec):
    """A graph that grows as time passes: a stretched panel with axes and a legend."""

    view = Key[ViewSpec | str | None](ByShape(RecordForm(ViewSpec), Choice("auto")), "Its ranges.", "auto")
    series = Key[tuple[SeriesSpec, ...]](Many(RecordForm(SeriesSpec)), "What it shows.")
    x_label = Key[Signal | None](TEXT, "Words under the x axis.")
    y_label = Key[Signal | None](TEXT, "Words beside the y axis.")

    @property
    def stretched(self) -> bool:
        return not (isinstance(self.view, ViewSpec) and self.view.stretch is False)

    @property
    def has_axes(self) -> bool:
        return self.axes is not None or not self.has("axes")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for key in filter(self.has, ("x_label", "y_label")):
            if not self.has_axes:
                yield Problem(key, f'"{key}" has no effect without axes', 'remove either it or "axes: false"')
            elif self.axes and self.axes.has(key):
                yield Problem(key, f'"{key}" is given here and in "axes"', "keep one of them")
        bars = [series for series in self.series if series.has("bar")]
        if not bars:
            return
        if len(bars) < len(self.series):
            yield Problem(
                "series", "bars cannot share a plot with other series", "give them a plot of their own"
            )
        if isinstance(self.view, ViewSpec) and (self.view.has("x") or self.view.stretch is False):
            yield Problem("view", "bars share the plot's width among them", 'give the view only its "y"')
        if self.axes and self.axes.has("x_step"):
            yield Problem("axes", "bars have names under them, not numbers", 'remove "x_step"')
        if not self.has_axes and any(bar.has("label") for bar in bars):
            yield Problem("axes", "the labels of bars are written along the axes", 'remove "axes: false"')


OBJECT_TYPES.update(
    circle=shapes.CircleSpec,
    ellipse=shapes.EllipseSpec,
    rect=shapes.RectSpec,
    polygon=shapes.PolygonSpec,
    star=shapes.StarSpec,
    line=shapes.LineSpec,
    path=shapes.PathSpec,
    image=shapes.ImageSpec,
    arrow=notes.ArrowSpec,
    spring=notes.SpringSpec,
    arc=notes.ArcSpec,
    curve=notes.CurveSpec,
    field=notes.FieldSpec,
    text=notes.TextSpec,
    group=GroupSpec,
    panel=PanelSpec,
    plot=PlotSpec,
)
