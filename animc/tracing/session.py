"""Runs a program under the tracer in a process of its own, and makes a record of what that logs."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Sequence
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple

from animc import limits
from animc.diagnostics import InputError, RunError, Source, Span
from animc.tracing.record import FORMAT, RECORD_VERSION, checksum_of

_START = "import sys; sys.path[0] = sys.argv.pop(1); from animc.tracing.tracer import main; main()"
_POLL = 0.1  # s
_START_UP = 30.0  # s that Python may take to reach the first line


class Ending(NamedTuple):
    reason: str  # finished, exception, steps, size, depth, rounds, timeout, interrupted, untraced or crash
    message: str = ""
    line: int | None = None


class TraceResult(NamedTuple):
    text: str  # of the record
    steps: int  # lines that were about to run
    ending: Ending


def trace(
    program: Path, arguments: Sequence[str] = (), most_steps: int = limits.TRACE_STEPS, timeout: float = 60.0
) -> TraceResult:
    """`timeout` is the seconds that one step may take. The program has this process's terminal."""
    source = _checked_source(program)
    with tempfile.TemporaryDirectory(prefix="animc-trace-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        log.touch()
        package_folder = str(Path(__file__).parents[2])
        command = [
            sys.executable,
            "-B",
            "-c",
            _START,
            package_folder,
            str(log),
            str(most_steps),
            str(program),
        ]
        ending = _run([*command, *arguments], log, timeout)
        lines = log.read_text(encoding="ascii").split("\n")[:-1]  # the last may be cut off
    entries: dict[str, list[str]] = {"value": [], "step": [], "ending": []}
    for line in lines:
        kind, _, entry = line.partition(",")
        entries[kind.strip('["')].append(entry[:-1])
    steps = entries["step"]
    if not steps:
        raise RunError(f'no line of "{program}" has run', hint="see whether Python itself can run it")
    if entries["ending"]:
        ending = Ending(**json.loads(entries["ending"][0]))
    ending = ending._replace(line=ending.line or json.loads(steps[-1])[0])
    heading: dict[str, Any] = {
        "format": FORMAT,
        "version": RECORD_VERSION,
        "program": program.name,
        "checksum": checksum_of(source),
        "ending": ending.reason,
    }
    values, listed = (",\n".join(entries[kind]) for kind in ("value", "step"))
    text = f'{json.dumps(heading)[:-1]},\n"values": [\n{values}\n],\n"steps": [\n{listed}\n]}}\n'
    return TraceResult(text, len(steps) - (ending.reason == "finished"), ending)


def _checked_source(program: Path) -> str:
    if not program.is_file():
        raise InputError(f'there is no file "{program}"', hint="name a Python program, such as sort.py")
    limits.require_within(program.stat().st_size, limits.FILE_BYTES, "bytes in a program", None)
    data = program.read_bytes()
    try:
        source = decode_source(data)
    except (SyntaxError, UnicodeError):
        raise InputError(f'Python cannot read "{program}" as text', hint="save it as UTF-8") from None
    try:
        with warnings.catch_warnings(action="ignore"):  # the program's own process gives them
            compile(data, str(program), "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        line, column = getattr(error, "lineno", None) or 0, getattr(error, "offset", None) or 1
        hint = (
            None if program.suffix.lower() == ".py" else "animc trace takes a Python program, such as sort.py"
        )
        span = Span(Source(str(program), source), line, column)
        raise InputError(f"Python cannot run this: {getattr(error, 'msg', error)}", span, hint) from None
    return source


def _run(command: list[str], log: Path, timeout: float) -> Ending:
    """How it has ended, as far as can be told from outside."""
    # With a fixed seed, a loop over a set of texts takes the same course each time.
    with subprocess.Popen(command, env={"PYTHONHASHSEED": "0", **os.environ}) as process:
        size, deadline = 0, time.monotonic() + max(timeout, _START_UP)
        try:
            while time.monotonic() < deadline:
                try:
                    return Ending("crash", f"status {process.wait(_POLL)}")
                except subprocess.TimeoutExpired:
                    if (grown := log.stat().st_size) > size:
                        size, deadline = grown, time.monotonic() + timeout
            return Ending("timeout")
        except KeyboardInterrupt:
            return Ending("interrupted")
        finally:
            process.kill()
