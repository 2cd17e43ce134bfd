"""The keys of a plot's series."""

from __future__ import annotations

from collections.abc import Iterator

from animc.schema.common_forms import STROKE_WIDTH, TEXT
from animc.schema.forms import Choice, Flag, Kind, Many, Name, RecordForm, SignalForm, Word
from animc.schema.keys import ColorKey, Key, NumberKey, NumbersKey, PairKey, TextKey, ValueKey
from animc.schema.spec import Problem, Spec

_PLOTTED = SignalForm(Kind.NUMBER, follows_t=True)


class SeriesSpec(Spec):
    """One line, set of points, histogram or bar of a plot."""

    y = NumberKey(_PLOTTED, "What is plotted as time passes.")
    x = NumberKey(_PLOTTED, "What it is plotted against.", "t")
    data = Key[Word | None](Name(), "A table under `data`; then `y` and `x` name its columns.")
    x_error = NumberKey(_PLOTTED, "With `data`: half the length of each point's level error bar.")
    y_error = NumberKey(_PLOTTED, "The same upright: a column, a number, a formula, or a share such as `5%`.")
    fit = Key[Word | None](Name(), "One of `fits`, drawn over the range of its data.")
    label = TextKey(TEXT, "Its name in the legend, or under its bar.")
    stroke = ColorKey(SignalForm(Kind.COLOR), "Its colour; by default the next accent.")
    stroke_width = NumberKey(STROKE_WIDTH, "By default the theme's.")
    dash = NumbersKey(SignalForm(Kind.DASHES), "Lengths on and off.")
    style = Key[str](
        Choice("line", "points", "area"), "How it is drawn; `data` by default as points.", "line"
    )
    window = NumberKey(
        SignalForm(Kind.TIME, constant=True, positive=True), "Shows only the last so many seconds."
    )
    histogram = NumberKey(
        SignalForm(Kind.PER_COPY, follows_t=True), "A value of copies, such as `gas.speed`."
    )
    bins = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, least=1, most=1000, whole=True), "The number of bins.", "20"
    )
    range = PairKey(SignalForm(Kind.RANGE, constant=True), "What the bins cover; by default all that occurs.")
    density = Key[bool](Flag(), "Scales the histogram to an area of 1.", False)
    bar = NumberKey(_PLOTTED, "A value shown as a bar, at the present instant.")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("a series", SeriesSpec.y, SeriesSpec.histogram, SeriesSpec.bar, SeriesSpec.fit)
        yield from self.only_with(SeriesSpec.data, SeriesSpec.x_error, SeriesSpec.y_error)
        yield from self.only_with(
            SeriesSpec.y, SeriesSpec.x, SeriesSpec.data, SeriesSpec.style, SeriesSpec.window
        )
        yield from self.only_with(SeriesSpec.histogram, SeriesSpec.bins, SeriesSpec.range, SeriesSpec.density)
        if self.dotted and self.has(SeriesSpec.dash):
            yield Problem(SeriesSpec.dash, "points cannot be dashed", 'remove "dash", or write "style: line"')

    @property
    def dotted(self) -> bool:
        return self.style == "points" or (self.has(SeriesSpec.data) and not self.has(SeriesSpec.style))


class SeriesKeys(Spec):
    series = Key[tuple[SeriesSpec, ...]](Many(RecordForm(SeriesSpec)), "What it shows.")
    title = TextKey(TEXT, "Words above it.")
    x_label = TextKey(TEXT, "Words under the x axis.")
    y_label = TextKey(TEXT, "Words beside the y axis.")


MEASURED_POINTS = ValueKey.named("points")  # binding gives this to a series of `data`, in place of x and y
