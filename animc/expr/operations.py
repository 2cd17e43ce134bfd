"""The primitive operations, as Python source for floats and for arrays. Both give the same bits.

None of them raises: a result that does not exist is nan, which spreads through everything but the
branch of a `select` not taken, and is caught where a value is used.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from animc.expr.state import Numbers


def _comparison(sign: str, opposite: str) -> tuple[str, str]:
    return (
        f"1.0 if {{0}} {sign} {{1}} else 0.0 if {opposite} else nan",
        f"where(isnan({{0}} - {{1}}), nan, {{0}} {sign} {{1}})",
    )


SOURCE: dict[str, tuple[str, str]] = {
    "+": ("{0} + {1}", "{0} + {1}"),
    "-": ("{0} - {1}", "{0} - {1}"),
    "*": ("{0} * {1}", "{0} * {1}"),
    "/": ("{0} / {1} if {1} else nan", "divide({0}, {1})"),
    "%": ("{0} % {1} if {1} else nan", "{0} % {1}"),
    "negate": ("-{0}", "-{0}"),
    "abs": ("abs({0})", "abs({0})"),
    "sqrt": ("sqrt({0}) if {0} >= 0.0 else nan", "np.sqrt({0})"),
    "floor": ("{0} // 1.0", "np.floor({0})"),
    "sign": ("1.0 if {0} > 0.0 else -1.0 if {0} < 0.0 else abs({0})", "np.sign({0})"),
    # Adding zero settles the sign of a zero, on which CPUs disagree.
    "min": ("({0} if {0} <= {1} else {1} if {1} < {0} else nan) + 0.0", "np.minimum({0}, {1}) + 0.0"),
    "max": ("({0} if {0} >= {1} else {1} if {1} > {0} else nan) + 0.0", "np.maximum({0}, {1}) + 0.0"),
    "<": _comparison("<", "{0} >= {1}"),
    "<=": _comparison("<=", "{0} > {1}"),
    "==": _comparison("==", "{0} < {1} or {0} > {1}"),
    "!=": ("1.0 if {0} < {1} or {0} > {1} else 0.0 if {0} == {1} else nan", _comparison("!=", "")[1]),
    "select": ("{2} if {0} == 0.0 else {1} if {0} == {0} else nan", "select({0}, {1}, {2})"),
}


def _divide(top: Numbers, bottom: Numbers) -> Numbers:
    if isinstance(bottom, float):
        return top / (bottom or math.nan)
    return top / bottom if bottom.all() else top / np.where(bottom == 0, math.nan, bottom)


def _select(condition: Numbers, yes: Numbers, no: Numbers) -> Numbers:
    chosen = np.where(condition, yes, no)
    unknown = np.isnan(condition)
    return np.where(unknown, math.nan, chosen) if unknown.any() else chosen


NAMESPACE: dict[str, Any] = {
    "__builtins__": {"abs": abs},
    "np": np,
    "nan": math.nan,
    "sqrt": math.sqrt,
    "where": np.where,
    "isnan": np.isnan,
    "divide": _divide,
    "select": _select,
}


@cache
def on_floats(operation: str) -> Callable[..., float]:
    source = SOURCE[operation][0].format("a", "b", "c")
    return eval(f"lambda a, b=None, c=None: {source}", dict(NAMESPACE))


def look_up(table: tuple[float, ...], index: Numbers) -> Numbers:
    """An item of a constant list; nan past its ends."""
    if isinstance(index, float):
        return table[int(index)] if 0 <= index < len(table) else math.nan
    rows = np.where((index >= 0) & (index < len(table)), index, len(table)).astype(np.intp)
    return np.array((*table, math.nan))[rows]


def pick(index: Numbers, *items: Numbers) -> Numbers:
    """An item of a list of values; nan past its ends."""
    if all(isinstance(value, float) for value in (index, *items)):
        return look_up(items, index)
    picked = np.full(np.broadcast_shapes(*{np.shape(value) for value in (index, *items)}), math.nan)
    whole = np.floor(index)
    for position, item in enumerate(items):
        np.copyto(picked, item, where=whole == position)
    return picked


def require_terms(count: Numbers) -> Numbers:
    """The count, or nan if it is 0."""
    return (count or math.nan) if isinstance(count, float) else np.where(count == 0, math.nan, count)


def count_reached(times: tuple[float, ...], now: Numbers) -> Numbers:
    """How many of the sorted times are not after `now`."""
    if isinstance(now, float):
        return float(bisect_right(times, now)) if now == now else math.nan
    return np.searchsorted(times, now, side="right") + now * 0.0


# The operation that joins the terms of each reduction.
REDUCED_BY = {"sum": "+", "mean": "+", "len": "+", "prod": "*", "min": "min", "max": "max"}
