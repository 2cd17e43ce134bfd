"""Objects that hold others, the views through which they are seen, and the table of all object types."""

from __future__ import annotations

from collections.abc import Iterator

from animc.scene import annotations as notes
from animc.scene import shapes
from animc.scene.assets import Image
from animc.scene.forces import FORCE_TYPES, Force
from animc.scene.forms import (
    ByShape,
    Choice,
    Flag,
    ImageFile,
    Key,
    Kind,
    Many,
    Problem,
    Record,
    Spec,
    Typed,
    Valued,
)
from animc.scene.thing import AREA, PAINT, STROKE_WIDTH, TEXT, Thing
from animc.signals.signal import Signal

OBJECT_TYPES: dict[str, type[Spec]] = {}  # filled in below, as containers hold containers
_STEP = Valued(Kind.NUMBER, constant=True, positive=True)
_MEASURED = Valued(Kind.NUMBER, follows_t=True)


class View(Spec):
    """A window on the world, with y up. A range left out fits all that happens."""

    x = Key[Signal | None](Valued(Kind.RANGE), "From left to right. A signal here moves the camera.")
    y = Key[Signal | None](Valued(Kind.RANGE), "From bottom to top.")
    stretch = Key[bool | None](Flag(), "Keeps both ranges, where otherwise one widens to keep circles round.")


class Axes(Spec):
    """Grid, ticks and numbers."""

    x_label = Key[Signal | None](TEXT, "Words under the x axis.")
    y_label = Key[Signal | None](TEXT, "Words beside the y axis.")
    grid = Key[bool](Flag(), "Whether grid lines are drawn.", True)
    x_step = Key[Signal | None](_STEP, "From one x tick to the next; by default a round number.")
    y_step = Key[Signal | None](_STEP, "From one y tick to the next.")


class Backdrop(Spec):
    """An image as the background."""

    image = Key[Image](ImageFile(), "A file, scaled to cover the area.", required=True)


class Holder(Spec):
    objects = Key[tuple[Thing, ...]](Many(Typed("object", OBJECT_TYPES)), "What is drawn; later ones on top.")


class Stage(Holder):
    """The scene or a panel: a part of the screen with its own coordinates."""

    view = Key[View | str | None](
        ByShape(Record(View), Choice("auto")), "World coordinates with y up; without it, pixels with y down."
    )
    axes = Key[Axes | None](
        Record(Axes, switch=True), "`true` or a mapping: draws axes, with room made for them."
    )
    background = Key[Signal | Backdrop | None](
        ByShape(Record(Backdrop), PAINT, marker="image"), "A colour, a gradient, `{image: file}` or `none`."
    )
    forces = Key[tuple[Force, ...]](Many(Typed("force", FORCE_TYPES)), "What acts on its bodies.")

    @property
    def stretched(self) -> bool:
        return isinstance(self.view, View) and bool(self.view.stretch)


class Group(Holder, Thing):
    """Objects that move, turn and fade together. Its colours and strokes are their defaults."""


class Panel(Stage, Thing):
    """A part of the screen with its own view. It clips what it holds."""

    area = Key[Signal | str | None](AREA, "Its part of the screen or of the panel around it; by default all.")


class Series(Spec):
    """One line, set of points, histogram or bar of a plot."""

    y = Key[Signal | None](_MEASURED, "What is plotted as time passes.")
    x = Key[Signal](_MEASURED, "What it is plotted against.", "t")
    label = Key[Signal | None](TEXT, "Its name in the legend, or under its bar.")
    stroke = Key[Signal | None](Valued(Kind.COLOR), "Its colour; by default the next accent.")
    stroke_width = Key[Signal | None](STROKE_WIDTH, "By default the theme's.")
    dash = Key[Signal | None](Valued(Kind.DASHES), "Lengths on and off.")
    style = Key[str](Choice("line", "points", "area"), "How it is drawn.", "line")
    window = Key[Signal | None](
        Valued(Kind.TIME, constant=True, positive=True), "Shows only the last so many seconds."
    )
    histogram = Key[Signal | None](
        Valued(Kind.SPREAD, follows_t=True), "A value of copies, such as `gas.speed`."
    )
    bins = Key[Signal](
        Valued(Kind.NUMBER, constant=True, least=1, most=1000, whole=True), "The number of bins.", "20"
    )
    range = Key[Signal | None](
        Valued(Kind.RANGE, constant=True), "What the bins cover; by default all that occurs."
    )
    density = Key[bool](Flag(), "Scales the histogram to an area of 1.", False)
    bar = Key[Signal | None](_MEASURED, "A value shown as a bar, at the present instant.")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("a series", "y", "histogram", "bar")
        yield from self.only_with("y", "x", "style", "window")
        yield from self.only_with("histogram", "bins", "range", "density")


class Plot(Panel):
    """A graph that grows as time passes: a stretched panel with axes and a legend."""

    view = Key[View | str | None](ByShape(Record(View), Choice("auto")), "Its ranges.", "auto")
    series = Key[tuple[Series, ...]](Many(Record(Series)), "What it shows.")
    x_label = Key[Signal | None](TEXT, "Words under the x axis.")
    y_label = Key[Signal | None](TEXT, "Words beside the y axis.")

    @property
    def stretched(self) -> bool:
        return not (isinstance(self.view, View) and self.view.stretch is False)


OBJECT_TYPES.update(
    circle=shapes.Circle,
    ellipse=shapes.Ellipse,
    rect=shapes.Rect,
    polygon=shapes.Polygon,
    star=shapes.Star,
    line=shapes.Line,
    path=shapes.Outline,
    image=shapes.Picture,
    arrow=notes.Arrow,
    spring=notes.Spring,
    arc=notes.Arc,
    curve=notes.Curve,
    field=notes.Field,
    text=notes.Label,
    group=Group,
    panel=Panel,
    plot=Plot,
)
