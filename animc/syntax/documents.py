"""Entry points that parse a file, a command-line value or a Python value into a syntax tree.

A problem that leaves the rest readable goes to the report, with a `Broken` node in its place. Any other
raises an InputError, which holds everything that the report has gathered too.
"""

from __future__ import annotations

from collections.abc import Callable

from animc import limits
from animc.diagnostics import InputError, Report, Source, Span
from animc.syntax.nodes import Broken, Node, Scalar
from animc.syntax.source_text import decode_document, normalize_text, refuse_control_characters


def read_document(data: bytes, name: str, report: Report) -> Node:
    """A file's content: TOML if its name ends in .toml, and otherwise YAML, of which JSON is a part."""
    hint = 'move long lists of numbers to a file under "data", or split the scene into "parts"'
    limits.require_within(len(data), limits.FILE_BYTES, "bytes in this file", Span(Source(name)), hint)
    source = decode_document(data, name)
    if name.lower().endswith(".toml"):
        from animc.syntax.toml_tree import read_toml

        return _read(read_toml, source, report)
    from animc.syntax.yaml_tree import read_yaml

    return _read(read_yaml, source, report)


def read_value(text: str, name: str, report: Report) -> Node:
    """One value, as on a command line: YAML if it starts with a bracket or a quote, else the text itself."""
    source = Source(name, normalize_text(text).strip())
    limits.require_within(len(text), limits.FILE_BYTES, "characters in this value", Span(source))
    refuse_control_characters(source)
    if not source.text:
        report.error("the value is empty", Span(source), 'give one, or write "" for empty text')
        return Broken(Span(source))
    if source.text[0] not in "[{\"'":
        return Scalar(source.text, Span(source, 1, 1, len(source.lines[0])))
    from animc.syntax.yaml_tree import read_yaml

    return _read(read_yaml, source, report)


def from_python(value: object, name: str, report: Report) -> Node:
    """Dictionaries, lists and numbers. Each node's source is named by its path from `name`."""
    from animc.syntax.python_tree import read_python

    return read_python(value, name, report)


def _read(reader: Callable[[Source, Report], Node], source: Source, report: Report) -> Node:
    with report.collecting():
        return reader(source, report)
    raise InputError(report.diagnostics)
