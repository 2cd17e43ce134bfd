"""`animc schema`: prints the JSON Schema of scene files."""

from __future__ import annotations

from pathlib import Path

import click

_EXAMPLES = """\b
Examples:
  animc schema
  animc schema -o animc.schema.json      the file that a scene from animc new points to
"""


@click.command("schema", epilog=_EXAMPLES)
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write here, not to the screen."
)
def command(output: Path | None) -> None:
    """Print the JSON Schema of scene files, with which an editor completes and checks keys."""
    from animc.authoring.json_schema import schema_text
    from animc.files.atomic import atomic_output

    text = schema_text()
    if output is None:
        click.echo(text, nl=False)
        return
    with atomic_output(output) as draft:
        draft.write_bytes(text.encode("ascii"))
    click.echo(output)
