"""`animc batch`: renders many scenes, skipping what has not changed."""

from __future__ import annotations

import time
from pathlib import Path

import click

from animc.cli.messages import say
from animc.cli.options import jobs_option, scene_options
from animc.cli.progress import BatchProgress, shortest
from animc.diagnostics import printable
from animc.gc_tuning import starting_up

_EXAMPLES = """\b
Examples:
  animc batch scenes                  every scene in a folder, to outputs/NAME.mp4
  animc batch course.yaml             the jobs of a batch file
  animc batch course.yaml --lang de   the same, in German only
  animc batch course.yaml --scheduler tcp://192.168.1.5:8786

\b
A batch file:
  jobs:
    - scene: throw.yaml
      each: {alpha: [30, 45, 60]}
      to: outputs/{scene}-{alpha}.mp4
"""


@click.command("batch", epilog=_EXAMPLES)
@click.argument("path", metavar="FILE_OR_FOLDER", type=click.Path(path_type=Path, readable=False))
@click.option("--force", is_flag=True, help="Render everything, changed or not.")
@click.option("--scheduler", metavar="ADDRESS", help="Render on the Dask cluster with this scheduler.")
@scene_options
@jobs_option
@click.option("-q", "--quiet", is_flag=True, help="Show no progress and no summary.")
def command(
    path: Path, force: bool, scheduler: str | None, overrides: dict[str, str], jobs: int | None, quiet: bool
) -> None:
    """Render the jobs of a batch file, or the scenes in a folder, and print the path of each file written.

    Only what has changed is rendered. Beside the outputs go a gallery, index.html, and manifest.json.
    """
    began = time.monotonic()
    with starting_up():
        from animc.batch import gallery
        from animc.batch.run import run_batch

    if scheduler is not None:
        from animc.parallel.cluster import require_usable

        require_usable(scheduler)
    debug = bool(click.get_current_context().meta.get("animc.debug"))
    with BatchProgress(quiet) as progress:
        results = run_batch(
            path, overrides, progress, force=force, cores=jobs, scheduler=scheduler, debug=debug
        )

    for failure in results.failures:
        say("\n".join([printable(f"FAILED  {failure.name}"), *map(str, failure.problems), ""]))
    written, unchanged, failed = results.counts
    if failed or not quiet:
        seconds = time.monotonic() - began
        say(f"{written:,} rendered, {unchanged:,} unchanged, {failed:,} failed in {seconds:.1f} s")
        say(printable(f"gallery: {shortest(results.batch.gallery / gallery.NAME)}"))
    if results.failed:
        raise click.exceptions.Exit(1)
