"""`animc data`: prints a scene's simulation as CSV."""

from __future__ import annotations

import csv
import io
import shutil
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import IO

import click

from animc.cli.options import open_scene, read_option, scene_options

_EXAMPLES = """\b
Examples:
  animc data throw.yaml
  animc data throw.yaml -c ball.x -c ball.y --every 0.5
  animc data spring.yaml -c E --at 1 --at 10 -o energy.csv
"""
_IN_MEMORY = 8_000_000  # bytes of a table held back until it is known to be whole


@click.command("data", epilog=_EXAMPLES)
@click.argument("scene", type=click.Path(path_type=Path))
@click.option(
    "-c",
    "--column",
    "formulas",
    metavar="FORMULA",
    multiple=True,
    help="A column. Repeats. Default: all state.",
)
@click.option("--every", metavar="T", help="A row at each multiple of this t. Default: a row for each frame.")
@click.option("--at", metavar="T", multiple=True, help="A row at this t, or end. Repeats.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write here, not to the screen."
)
@scene_options
def command(
    scene: Path,
    formulas: tuple[str, ...],
    every: str | None,
    at: tuple[str, ...],
    output: Path | None,
    overrides: dict[str, str],
) -> None:
    """Print a scene's simulation as CSV, at full precision."""
    from animc.expr.times import parse_time
    from animc.files.atomic import atomic_output
    from animc.pipeline.sample_times import sample_times
    from animc.simulate.data_columns import DataColumns

    interval = None if every is None else read_option("--every", parse_time, every)
    loaded = open_scene(scene, overrides)
    loaded.require_one_simulation()
    columns = DataColumns(loaded.plan, formulas)
    instants = [read_option("--at", parse_time, text, Fraction(loaded.run.last_t)) for text in at]
    times = sample_times(loaded.run, instants, interval)

    def write(file: IO[str]) -> None:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["t", *map(_safe_heading, columns.names(loaded.run))])
        table.writerows(columns.rows(loaded.run, times))

    if output:
        with atomic_output(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            write(file)
        click.echo(output)
        return
    with io.TextIOWrapper(tempfile.SpooledTemporaryFile(_IN_MEMORY), encoding="utf-8", newline="") as held:
        write(held)
        held.seek(0)
        # As bytes, since Windows would write a redirected table in a code page that lacks θ.
        shutil.copyfileobj(held.buffer, sys.stdout.buffer)


def _safe_heading(name: str) -> str:
    """Brackets a heading that begins with a sign, which a spreadsheet would run as a formula."""
    name = name.strip()
    return f"({name})" if name[0] in "+-=@" else name
