"""Small programs for tests, traced for real."""

import tempfile
import textwrap
from functools import cache
from pathlib import Path

from animc.assets.traces import read_record
from animc.schema.forms import Asset
from animc.tracing.session import trace
from tests.compose.staged import Staged
from tests.scenes import load


@cache
def traced(source, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.py")
        path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
        return trace(path, **options)


def record_of(source, **options):
    return read_record(Asset(Path("run.json"), traced(source, **options).text.encode(), None))


def variables_at(record, step):
    """As they are written."""
    step %= len(record)
    existing = {name: one for name, one in record.variables.items() if one.exists_at(step)}
    return {name: record.written(one.code_at(step), 200) for name, one in existing.items()}


def playing(source, text=""):
    """A scene in which the program plays as `run`, with a step each second."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "run.json")).write_text(traced(source).text, encoding="ascii")
        data = f"data: {{run: {{file: '{path}', rate: 1}}}}\nduration: run.trace.length\n"
        return load(data + textwrap.dedent(text))


def staged(source, text, **files):
    data = "data: {run: {file: run.json, rate: 1}}\n"
    return Staged(data + textwrap.dedent(text), run_json=traced(source).text, **files)
