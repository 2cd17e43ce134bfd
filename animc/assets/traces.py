"""Reads and checks the record that `animc trace` writes. It is data: nothing in it is run."""

from __future__ import annotations

import json
from typing import Any

from animc import limits
from animc.diagnostics import InputError
from animc.schema.forms import Asset
from animc.tracing.record import (
    FORMAT,
    RECORD_VERSION,
    SEQUENCES,
    Compound,
    ProgramRecord,
    Unstored,
    VariableHistory,
)

_AGAIN = "write it again with: animc trace PROGRAM.py"


def read_record(file: Asset) -> ProgramRecord:
    name = file.path.name
    if file.path.suffix.lower() == ".py":
        hint = f'run "animc trace {name}", and name the record that it writes: {file.path.stem}.trace.json'
        raise InputError(f'"{name}" is a program, and a scene never runs one', file.span, hint)
    limits.require_within(len(file.data), limits.RECORD_BYTES, "bytes in a record", file.span)
    try:
        content = json.loads(file.data)
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        message = f'"{name}" is no record of a program: it is not valid JSON{place}'
        raise InputError(message, file.span, _AGAIN) from None
    if not (isinstance(content, dict) and content.get("format") == FORMAT):
        hint = 'a JSON file must come from "animc trace"; save measurements as CSV'
        raise InputError(f'"{name}" is no record of a program', file.span, hint)
    if (version := content.get("version")) != RECORD_VERSION:
        message = f'"{name}" has version {version!s:.20} of the format, and this animc reads {RECORD_VERSION}'
        raise InputError(message, file.span, f"upgrade animc, or {_AGAIN}")
    try:
        record = ProgramRecord(str(content["program"]), str(content["checksum"]), _values(content["values"]))
        limits.require_within(len(content["steps"]), limits.TRACE_STEPS + 1, "steps in a record", file.span)
        _add_steps(record, content["steps"])
    except (ValueError, TypeError, LookupError, AttributeError):
        raise InputError(f'the record "{name}" is damaged', file.span, _AGAIN) from None
    return record


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _values(entries: list[Any]) -> list[Any]:
    _require(type(entries) is list)
    values: list[Any] = []
    # A value may hold only earlier ones, so none holds itself. Looking codes up also shares their objects.
    earlier: dict[int, int] = {}
    for code, entry in enumerate(entries):
        if type(entry) is not list:
            _require(type(entry) is not dict and (type(entry) is not int or entry.bit_length() < 1024))
            values.append(entry)
        elif entry[0] in ("float", "other"):
            values.append(float(str(entry[1])) if entry[0] == "float" else Unstored(str(entry[1])))
        else:
            values.append(_compound(entry[0], tuple(map(earlier.__getitem__, entry[1:])), values))
        earlier[code] = code
    return values


def _compound(kind: str, codes: tuple[int, ...], earlier: list[Any]) -> Compound:
    if kind in SEQUENCES:
        return Compound(kind, codes)
    class_name, codes = (str(earlier[codes[0]]), codes[1:]) if kind == "object" else ("", codes)
    _require(kind in ("dict", "object") and len(codes) % 2 == 0)
    return Compound(kind, codes[1::2], codes[::2], class_name)


def _add_steps(record: ProgramRecord, steps: list[Any]) -> None:
    variables, count = record.variables, len(record.values)
    for step, (_, _, _, changed, gone) in enumerate(steps):
        for name, code in changed.items():
            _require(type(code) is int and 0 <= code < count)
            history = variables.get(name) or variables.setdefault(name, VariableHistory([], [], []))
            history.steps.append(step)
            history.codes.append(code)
            history.exists.append(True)
        for name in gone:
            history = variables[name]
            history.steps.append(step)
            history.codes.append(history.codes[-1])
            history.exists.append(False)
    record.lines, record.depths, record.functions = ([step[n] for step in steps] for n in range(3))
    numbers = record.lines + record.depths
    _require(set(map(type, numbers)) == {int} and min(numbers) >= 0 and max(numbers) < 2**31)
    _require(set(map(type, record.functions)) == {str})
