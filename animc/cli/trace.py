"""`animc trace`: runs a Python program, and records it for scenes. No other command runs code."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from animc import limits
from animc.cli.messages import say
from animc.diagnostics import Diagnostic, InputError

if TYPE_CHECKING:
    from animc.tracing.session import TraceResult

_EXAMPLES = """\b
Examples:
  animc trace sort.py                     writes sort.trace.json
  animc trace game.py --max-steps 200     the start of an endless loop
  animc trace find.py -o run.json -- 42   passes 42 to the program

A scene plays the record with data: {run: sort.trace.json}.
"""


@click.command("trace", epilog=_EXAMPLES)
@click.argument("program", type=click.Path(path_type=Path))
@click.argument("arguments", nargs=-1)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The record; by default NAME.trace.json beside the program.",
)
@click.option(
    "--max-steps",
    type=click.IntRange(1, limits.TRACE_STEPS),
    default=limits.TRACE_STEPS,
    metavar="N",
    help="Stop the program after so many lines.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60.0,
    metavar="SECONDS",
    help="Stop it if one line takes longer; by default 60.",
)
def command(
    program: Path, arguments: tuple[str, ...], output: Path | None, max_steps: int, timeout: float
) -> None:
    """Run a Python program of yours, and record each line with its variables, for a scene to show.

    The program really runs, with your rights, as it would under python.
    """
    from animc.files.atomic import atomic_output, require_writable
    from animc.tracing.session import trace

    output = output or program.parent / f"{program.stem}.trace.json"
    if output.suffix.lower() != ".json":
        raise InputError(f'a record is a .json file, and "{output}" is not', hint="write -o run.json")
    require_writable(output)
    traced = trace(program, arguments, max_steps, timeout)
    with atomic_output(output) as draft:
        draft.write_bytes(traced.text.encode("ascii"))
    if traced.ending.reason != "finished":
        say(_early_end(traced, program, timeout))
    click.echo(output)


def _early_end(traced: TraceResult, program: Path, timeout: float) -> Diagnostic:
    from animc.tracing.tracer import MOST_ROUNDS

    reason, message, line = traced.ending
    smaller = "if it is meant to end, give it less to do"
    what, hint = {
        "exception": (f"raised {message}", None),
        "steps": ("was stopped at the limit on steps", f"{smaller}, and look for an endless loop"),
        "size": (f"was stopped, as its record is near the limit of {limits.RECORD_BYTES >> 20} MiB", smaller),
        "depth": (
            f"was stopped at the limit of {limits.TRACE_DEPTH:,} nested calls",
            "does it have a base case?",
        ),
        "rounds": (f"was stopped after {MOST_ROUNDS:,} rounds within one statement", smaller),
        "timeout": (f"was stopped, as one line took over {timeout:g} s", "to wait longer, use --timeout"),
        "interrupted": ("was interrupted", None),
        "untraced": ("switched tracing off", "remove any debugger, and any call of sys.settrace"),
        "crash": (f"ended abruptly with {message}", None),
    }[reason]
    if message.startswith("EOFError"):
        hint = "input() had nothing to read: type the answers, or pipe them in"
    kept = f"the record has its {traced.steps:,} step{'s' * (traced.steps != 1)} up to line {line}"
    return Diagnostic(f"{program} {what}; {kept}", None, hint, "warning")
