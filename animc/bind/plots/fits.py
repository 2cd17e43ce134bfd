"""Fits of a formula to a table. They are solved while binding, so their results are constants."""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from animc import limits, portable_math
from animc.bind.entity import BoundRecord, Entity, Site
from animc.bind.formulas.signals import bind_signal
from animc.bind.lazy import Lazy
from animc.bind.measurements import dataset_named
from animc.bind.plots.least_squares import LeastSquares, NoSolution, least_squares, norm
from animc.bind.plots.measured_points import MeasuredPoints, RowFormulas
from animc.bind.plots.table_rows import evaluated, state_of
from animc.bind.scope import Namespace
from animc.diagnostics import InputError, did_you_mean
from animc.expr.derivatives import derivative
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Slot
from animc.expr.tokens import NAME_RULE, as_name
from animc.expr.values import Value, WrongKind
from animc.schema.document import Document
from animc.schema.forms import Kind, SignalForm, Word
from animc.schema.series import MEASURED_POINTS, SeriesSpec
from animc.schema.sources import FitSpec

_GUESS = SignalForm(Kind.NUMBER, constant=True, follows_t=True)
_CURVE_POINTS = 1025
_POOR = 0.3  # a fit with a lower r2 may have settled in a false minimum, as that of a sine readily does


class _Solved(NamedTuple):
    results: dict[str, float]  # all that formulas can read
    x: Node
    formula: Node
    abscissa: Slot  # what the formula reads as x, where no column has that name
    parameters: dict[Slot, float]
    columns: dict[Slot, np.ndarray]  # in the rows that were fitted, with the abscissa


class Fit(Namespace):
    def __init__(self, name: str, spec: FitSpec, scene: Entity) -> None:
        self.name, self.spec, self._scene = name, spec, scene
        hint = "a fit cannot use its own results"
        self.solved = Lazy(scene.binding.resolver, name, spec.span, self._solve, once=True, cycle_hint=hint)

    @property
    def example(self) -> str:
        return f"{self.name}.{self.spec.guess[0][0].text if self.spec.guess else 'k'}"

    def member(self, name: str, site: Site) -> Value:
        results = self.solved.get().results
        if name not in results:
            hint = did_you_mean(name, results) or f"it has {', '.join(results)}"
            raise WrongKind(f'the fit "{self.name}" has no "{name}"', hint)
        return site.graph.number(results[name])

    def _guesses(self, columns: list[str]) -> dict[str, float]:
        spec, guesses = self.spec, dict[str, float]()
        limits.require_within(len(spec.guess), limits.FIT_PARAMETERS, "parameters", spec.where(FitSpec.guess))
        for word, signal in spec.guess:
            if (name := as_name(word.text)) is None or name in ("t", "time"):
                raise InputError(f'"{word.text}" cannot be the name of a parameter', word.span, NAME_RULE)
            if name in columns:
                raise InputError(f'"{name}" is a column of the table', word.span, "give it another name")
            guess = bind_signal(signal, _GUESS, self._scene.site(f"fits.{self.name}.guess.{name}", True))
            if guess.constant is None:
                raise InputError("a guess must be known before the simulation runs", signal.span)
            guesses[name] = guess.constant
        return guesses

    def _solve(self) -> _Solved:
        spec, graph = self.spec, self._scene.graph
        if not (spec.guess and all(map(spec.was_read, (FitSpec.data, FitSpec.y, FitSpec.formula)))):
            raise InputError([])  # reported when the file was read
        dataset = dataset_named(spec.given[FitSpec.data], self._scene.scope)
        guesses = self._guesses(list(dataset.readings.columns))
        rows = RowFormulas(dataset, self._scene, spec, f"fits.{self.name}.")
        x, y = rows.bind(FitSpec.x), rows.bind(FitSpec.y)
        errors = [rows.bind_error(FitSpec.y_error, y)] if spec.has(FitSpec.y_error) else []
        slots, abscissa = {name: graph.slot(name) for name in guesses}, graph.slot("x", rows.population)
        names = ({} if "x" in dataset.readings.columns else {"x": abscissa}) | slots
        formula = rows.bind(FitSpec.formula, names)
        self._require_sense(formula, x, y, slots)

        rows.select([x, y, formula])
        count = len(rows.kept)
        limits.require_within(count, limits.FIT_ROWS, "rows in a fit", spec.where(FitSpec.data))
        if count < (needed := len(guesses) + (not errors)):
            message = (
                f'this fit needs at least {needed} rows, and "{dataset.name}" has {count} that it can use'
            )
            hint = "errors can be told from the scatter only with more rows than parameters"
            raise InputError(message, spec.where(FitSpec.data), None if errors else hint)
        columns = rows.columns | {abscissa: rows.values(FitSpec.x, x)}
        measured = rows.values(FitSpec.y, y)
        sigma = rows.values(FitSpec.y_error, errors[0]) if errors else np.ones(count)
        rows.require(FitSpec.y_error, sigma > 0, "is not above 0", "each row needs an error, as its weight")

        one = graph.number(1)
        slopes = [derivative(formula, {slot: one}) for slot in slots.values()]
        program = Program([formula, *slopes], own_clocks=True, remember=False)
        state = state_of(formula, columns)

        def model(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            for slot, value in zip(slots.values(), values.tolist(), strict=True):
                state[slot.index] = value
            table = np.array([column + np.zeros(count) for column in program(state)])
            # Where x^n or 1/exp(k*x) has come down to 0, its slope has too, though the rule gives 0·∞.
            table[1:][np.isnan(table[1:]) & np.isfinite(table[0])] = 0.0
            return (measured - table[0]) / sigma, table[1:] / sigma

        with np.errstate(all="ignore"):
            is_finite = np.isfinite(np.vstack(model(np.array(list(guesses.values()))))).all(axis=0)
        rows.require(FitSpec.formula, is_finite, "has no finite value or slope", 'change the "guess"')
        try:
            found = least_squares(model, list(guesses.values()), norm(measured / sigma))
        except NoSolution as failure:
            raise self._failed(failure, list(guesses)) from None
        results = _results(list(guesses), found, measured, sigma, weighted=bool(errors))
        if not all(map(math.isfinite, results.values())):
            raise self._failed(NoSolution(np.array(found.values)), list(guesses))
        if results["r2"] < _POOR and not formula.reads <= {*slots.values()}:
            message = f'the fit "{self.name}" explains little of the data: r2 is {results["r2"]:.2f}'
            hint = "if the formula suits them, a nearer guess may find a better fit"
            self._scene.binding.report.warn(message, spec.where(FitSpec.guess), hint)
        parameters = dict(zip(slots.values(), found.values, strict=True))
        return _Solved(results, x, formula, abscissa, parameters, columns)

    def _require_sense(self, formula: Node, x: Node, y: Node, slots: dict[str, Slot]) -> None:
        for (word, _), slot in zip(self.spec.guess, slots.values(), strict=False):
            if slot not in formula.reads:
                raise InputError(f'the formula does not use "{word.text}"', word.span, "use it, or remove it")
        if len(measured := y.reads - x.reads) == 1 and measured <= formula.reads:
            message = f'this uses the column "{next(iter(measured)).name}", which it is meant to predict'
            hint = 'write it with the columns under "x"'
            raise InputError(message, self.spec.where(FitSpec.formula), hint)

    def _failed(self, failure: NoSolution, names: list[str]) -> InputError:
        *others, last = [f'"{names[k]}"' for k in failure.dependent] or [""]
        if others:
            message = f"this fit cannot tell {', '.join(others)} and {last} apart"
            hint = "the data fix only a combination of them: write a number for one, or improve the guess"
            return InputError(message, self.spec.where(FitSpec.formula), hint)
        if last:
            hint = "guess values that bring the curve near the data, such as the place and width of a peak"
            return InputError(f"{last} has no effect on this fit", self.spec.where(FitSpec.guess), hint)
        reached = ", ".join(
            f"{name} = {value:.3g}" for name, value in zip(names, failure.values, strict=True)
        )
        hint = "make the guess nearer, at least to a power of ten, and see that the formula suits the data"
        return InputError(
            f"this fit does not converge; it got to {reached}", self.spec.where(FitSpec.guess), hint
        )

    def curve(self, word: Word, is_log: bool) -> MeasuredPoints:
        """Over the range of the data, in even steps of the one column that it is a function of."""
        solved, graph = self.solved.get(), self._scene.graph
        x, read = solved.x, solved.formula.reads.difference(solved.parameters)
        if read <= {solved.abscissa} and x is not graph.t:
            x = graph.read(solved.abscissa)
        free = (read | x.reads) - ({solved.abscissa} if x is solved.x else set())
        if len(free) != 1:
            hint = "a curve needs a formula of one column; its results can still be read"
            raise InputError(f'"{self.name}" depends on several columns, so it has no curve', word.span, hint)
        (slot,) = free
        known = solved.columns[slot]
        low, high, shares = (
            float(known.min()),
            float(known.max()),
            np.arange(_CURVE_POINTS) / (_CURVE_POINTS - 1),
        )
        along = low + (high - low) * shares
        if is_log and high > 0:
            ends = portable_math.ln(float(known[known > 0].min())), portable_math.ln(high)
            along = portable_math.exp(ends[0] + (ends[1] - ends[0]) * shares).clip(low, high)
        along = np.unique(np.concatenate([along, known[:: len(known) // _CURVE_POINTS + 1], [low, high]]))
        xs = evaluated([x], {slot: along}, len(along))[0]
        values: dict = {solved.abscissa: xs, slot: along} | solved.parameters
        ys = evaluated([solved.formula], values, len(along))[0]
        finite = np.isfinite(xs) & np.isfinite(ys)
        gaps = np.append(False, ~finite[:-1])
        times = along if x is graph.t else np.zeros(len(along))
        return MeasuredPoints(times[finite], xs[finite], ys[finite], gaps=gaps[finite])


def _results(
    names: list[str], found: LeastSquares, measured: np.ndarray, sigma: np.ndarray, weighted: bool
) -> dict[str, float]:
    scatter = 1.0 if weighted else found.residual / math.sqrt(len(measured) - len(names))
    weights = sigma.min() / sigma * (sigma.min() / sigma)
    spread = norm((measured - portable_math.total(weights * measured) / portable_math.total(weights)) / sigma)
    unexplained = found.residual / spread if spread else 0.0
    results = {"chi2": found.residual * found.residual, "r2": 1 - unexplained * unexplained}
    results |= {f"{name}_error": scatter * one for name, one in zip(names, found.deviations, strict=True)}
    return results | dict(zip(names, found.values, strict=True))


def declare_fits(scene: Entity[Document]) -> None:
    for word, spec in scene.spec.fits:
        with scene.binding.report.collecting():
            if (name := as_name(word.text)) is None:
                raise InputError(f'"{word.text}" cannot be the name of a fit', word.span, NAME_RULE)
            fit, record = Fit(name, spec, scene), BoundRecord(spec)
            scene.scope.define(name, fit, word.span)
            record.values.lazies[FitSpec.formula] = scene.lazy(name, spec.span, partial(_check, fit))
            scene.inner[Document.fits] = (*scene.parts(Document.fits), record)


def _check(fit: Fit) -> Value:
    """Even a fit that nothing reads is solved, so that its mistakes show."""
    return fit.solved.get().formula.graph.number(0)


def declare_curve(series: BoundRecord[SeriesSpec], plot: Entity, stream: str) -> None:
    """Gives the series of a fit its points, and the fit's name as its label if it has none."""
    word, lazies = series.spec.given[SeriesSpec.fit], series.values.lazies
    lazies.pop(SeriesSpec.x, None)
    lazies[MEASURED_POINTS] = plot.lazy(f"{stream}points", word.span, partial(_curve, word, plot), once=True)
    name = partial(plot.binding.plain_text, word.text, word.span)
    lazies.setdefault(SeriesSpec.label, plot.lazy(f"{stream}label", word.span, name))


def _curve(word: Word, plot: Entity) -> MeasuredPoints:
    names = plot.root.scope.names
    if not isinstance(fit := names.get(word.text), Fit):
        known = [name for name, meaning in names.items() if isinstance(meaning, Fit)]
        hint = did_you_mean(word.text, known) or f"add fits: {{{word.text}: {{data: ...}}}} to the scene"
        raise InputError(f'there is no fit called "{word.text}"', word.span, hint)
    return fit.curve(word, plot.spec.logs[0])
