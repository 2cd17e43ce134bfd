"""Builds the syntax tree of a scene that was given as Python dictionaries and lists."""

from __future__ import annotations

import math
import numbers
import os
from collections import abc
from decimal import Decimal
from typing import Any

from animc.diagnostics import InputError, Report, Source, Span
from animc.syntax import typos
from animc.syntax.nodes import Broken, Mapping, MappingEntry, Node, PythonImage, Scalar, Sequence

_LISTS = (list, tuple, range)
_LARGEST_BITS = 1024  # of a float


def read_python(value: object, name: str, report: Report) -> Node:
    _measure(value, 1, {}, Span(Source(name)))
    if isinstance(value, abc.Mapping) and isinstance(tables := value.get("data"), abc.Mapping):
        value = {**value, "data": {key: _written_out(table) for key, table in tables.items()}}
    return _node(value, name, report)


def _written_out(table: object) -> object:
    """A dictionary of arrays is short for `rows`. In either, nan and None are empty cells."""
    if not (isinstance(table, abc.Mapping) and table):
        return table
    if any(map(_is_column, table.values())):
        table = {"rows": table}
    if not isinstance(rows := table.get("rows"), abc.Mapping):
        return table
    return {**table, "rows": {key: _cells(one) if _is_column(one) else one for key, one in rows.items()}}


def _is_column(value: Any) -> bool:
    return isinstance(value, _LISTS) or bool(_is_numpy(value) and value.shape)


def _cells(column: Any) -> list[object]:
    if _is_numpy(column):
        # Dates are read from their text. As numbers, they would count in a unit that is lost.
        column = (column.astype(str) if column.dtype.kind in "mM" else column).tolist()
    return [
        "" if cell is None or cell != cell else int(cell) if cell is True or cell is False else cell
        for cell in column
    ]


def _is_picture(key: object, value: Any) -> bool:
    return key in ("file", "image") and (hasattr(value, "getbands") or (_is_numpy(value) and value.ndim > 1))


def _is_numpy(value: object) -> bool:
    return hasattr(value, "dtype") and hasattr(value, "shape") and hasattr(value, "tolist")


def _measure(value: Any, depth: int, known: dict[int, tuple[int, int] | None], span: Span) -> tuple[int, int]:
    """A value's nodes and levels. A part that is used many times is walked once."""
    if isinstance(value, str | int | float):
        return 1, 0
    if _is_numpy(value) and value.dtype != object:
        extent = sum(math.prod(value.shape[:axis]) for axis in range(value.ndim + 1)), value.ndim
    elif not isinstance(value, (abc.Mapping, *_LISTS)) and not (_is_numpy(value) and value.ndim):
        return 1, 0
    elif id(value) in known:
        if (measured := known[id(value)]) is None:
            raise InputError("a list or dictionary contains itself", span, "put a copy there instead")
        extent = measured
    else:
        typos.check_nesting(depth, span)
        known[id(value)] = None
        is_mapping = isinstance(value, abc.Mapping)
        nodes, levels = 1 + len(value) * (1 + is_mapping), 0
        typos.check_nodes(nodes, span)
        for child in (
            (one for key, one in value.items() if not _is_picture(key, one)) if is_mapping else value
        ):
            child_nodes, child_levels = _measure(child, depth + 1, known, span)
            nodes, levels = nodes + child_nodes - 1, max(levels, child_levels)
            if child_levels:
                typos.check_nodes(nodes, span)
        extent = known[id(value)] = nodes, levels + 1
    typos.check_nesting(depth - 1 + extent[1], span)
    typos.check_nodes(extent[0], span)
    return extent


def _node(value: Any, path: str, report: Report) -> Node:
    span = Span(Source(path))
    if _is_numpy(value):
        value = value.tolist()
    if isinstance(value, abc.Mapping):
        return _mapping(value, span, report)
    if isinstance(value, _LISTS):
        return Sequence(tuple(_node(item, f"{path}[{i}]", report) for i, item in enumerate(value)), span)
    with report.collecting():
        return _scalar(value, span)
    return Broken(span)


def _mapping(value: abc.Mapping[Any, Any], span: Span, report: Report) -> Mapping:
    entries: dict[str, MappingEntry] = {}
    for key, item in value.items():
        with report.collecting():
            name = _scalar(key, span).text
            path = span.source.name + (f".{name}" if name.isidentifier() else f"[{name!r}]")
            if name in entries:
                raise InputError(f'duplicate key "{name}"', span, "keep one of them")
            own = Span(Source(path))
            node = (
                PythonImage("<image>", own, picture=item)
                if _is_picture(key, item)
                else _node(item, path, report)
            )
            entries[name] = MappingEntry(Scalar(name, own), node)
    return Mapping(entries, span)


def _scalar(value: object, span: Span) -> Scalar:
    if isinstance(value, str | os.PathLike):
        return Scalar(str.__str__(os.fsdecode(value)), span, quoted=True)
    if isinstance(value, bool):
        return Scalar("true" if value else "false", span)
    if isinstance(value, numbers.Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        if max(top.bit_length(), bottom.bit_length()) > _LARGEST_BITS:
            raise InputError("this number has too many digits", span, "use a float")
        return Scalar(str(top) if bottom == 1 else f"{top}/{bottom}", span)
    if isinstance(value, numbers.Real | Decimal):
        if not math.isfinite(value):
            raise InputError(f"{value} is not a finite number", span, "check how it was calculated")
        return Scalar(str(value) if isinstance(value, Decimal) else repr(float(value)), span)
    if value is None:
        raise InputError("None is not a value", span, 'leave it out, or write "none" for no colour')
    hint = (
        'write a formula as text, such as "2*t"'
        if callable(value)
        else "use text, a number, a list or a dict"
    )
    raise InputError(f"a scene cannot hold a Python {type(value).__name__}", span, hint)
