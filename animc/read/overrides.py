"""Applies overrides, such as those of `--set`, to a scene's syntax tree. They keep the declared unit."""

from __future__ import annotations

from collections import abc

from animc.diagnostics import InputError, Report, Source, Span, did_you_mean
from animc.expr.times import TIME_UNIT, TIME_UNITS
from animc.expr.tokens import as_name
from animc.lazy_regex import regex
from animc.read.signal_reader import truth_of, unexpected
from animc.schema.document import SETTINGS
from animc.syntax.documents import from_python, read_value
from animc.syntax.nodes import Broken, Mapping, MappingEntry, Node, Scalar, Sequence, value_under

Overrides = abc.Mapping[str, object]  # each value is text as typed, a Python value, or a node from a file

DESIGN_SIZE = "scene.size"  # which plain `size` means too, unless a param has that name

_NUMBER = r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_BARE = regex(rf"{_NUMBER}(?:\s*/\s*{_NUMBER})?")
_WITH_UNIT = regex(rf"(?:{_BARE.pattern})\s*(°|deg|px|%|{TIME_UNIT})|(radians)\(\s*{_NUMBER}\s*\)")
# Such as 90° - beta, but not sin(30°) or alpha / 1°.
_IN_DEGREES = regex(r"(?=[^(/]*$)[^°]*[0-9] ?(°|deg\b).*")
_PALETTE_KEYS = ("base", "paper", "ink", "muted", "grid", "accents")


def apply_overrides(root: Mapping, overrides: Overrides, report: Report) -> Mapping:
    """The file's tree with the overrides written into it."""
    for name, value in overrides.items():
        with report.collecting():
            root = _with_override(root, name, value, report)
    return root


def is_design_size(root: Node, name: str) -> bool:
    """Whether an override of this name sets the scene's `size`."""
    params = value_under(root, "params")
    declared = params.entries if isinstance(params, Mapping) else ()
    return name == DESIGN_SIZE or (name == "size" and name not in map(as_name, declared))


def _with_override(root: Mapping, name: str, value: object, report: Report) -> Mapping:
    if is_design_size(root, name):
        return with_entry(root, "size", _node(name, value, report))
    if name in SETTINGS:
        node = _node(name, value, report)
        if name == "theme" and name in root.entries:
            node = recolored(root.entries[name].value, node)
        return with_entry(root, name, node)
    params = value_under(root, "params")
    declared = {as_name(key) or key: key for key in params.entries} if isinstance(params, Mapping) else {}
    key = declared.get(as_name(name) or name)
    if key is None or not isinstance(params, Mapping):
        known = list(dict.fromkeys([*declared, *SETTINGS, "size"]))
        span = value.span if isinstance(value, Node) else Span(root.span.source)
        hint = did_you_mean(name, known) or f"what can be set here is {', '.join(known)}"
        raise InputError(f'cannot set "{name}": the scene has no such param', span, hint)
    param = params.entries[key].value
    if isinstance(param, Mapping) and "text" in param.entries:
        changed: Node = with_entry(param, "text", _text(name, value, report))
    elif isinstance(param, Mapping) and "texts" in param.entries:
        changed = with_entry(param, "texts", _texts(name, value, report))
    elif isinstance(param, Mapping) and "value" in param.entries:
        changed = with_entry(
            param, "value", _in_declared_unit(param.entries["value"].value, _node(name, value, report))
        )
    else:
        changed = _in_declared_unit(param, _node(name, value, report))
    return with_entry(root, "params", with_entry(params, key, changed))


def recolored(declared: Node, given: Node) -> Node:
    """`light` or `dark` replaces the palette of a theme, and keeps all else."""
    if not (isinstance(declared, Mapping) and isinstance(given, Scalar)):
        return given
    kept = {name: entry for name, entry in declared.entries.items() if name not in _PALETTE_KEYS}
    return with_entry(Mapping(kept, declared.span), "base", given) if kept else given


def declared_values(root: Mapping, overrides: Overrides) -> dict[str, Node]:
    """What the file says for each param that is overridden and is not text."""
    params = value_under(root, "params")
    names = {as_name(name) for name in overrides}
    found: dict[str, Node] = {}
    for key, entry in params.entries.items() if isinstance(params, Mapping) else ():
        value = entry.value
        if isinstance(value, Mapping) and "value" in value.entries:
            value = value.entries["value"].value
        if as_name(key) in names and not isinstance(value, Mapping):
            found[key] = value
    return found


def with_entry(mapping: Mapping, name: str, value: Node) -> Mapping:
    key = mapping.entries[name].key if name in mapping.entries else Scalar(name, value.span)
    return Mapping({**mapping.entries, name: MappingEntry(key, value)}, mapping.span)


def _node(name: str, value: object, report: Report) -> Node:
    if isinstance(value, Node):
        return value
    label = f"the value set for {name}"
    return read_value(value, label, report) if isinstance(value, str) else from_python(value, label, report)


def _text(name: str, value: object, report: Report) -> Node:
    if isinstance(value, str):
        return Scalar(value, Span(Source(f"the value set for {name}", value), 1, 1, len(value)))
    return _node(name, value, report)


def _texts(name: str, value: object, report: Report) -> Node:
    """A cell of a batch's table comes as text, in which the list is written out."""
    if isinstance(value, Scalar) and value.text.lstrip().startswith("["):
        value = value.text
    return _node(name, value, report)


def _in_declared_unit(declared: Node, given: Node) -> Node:
    """The given value, in the unit of the declared one."""
    if isinstance(given, Mapping):
        raise unexpected(given, "a plain value")
    if isinstance(declared, Sequence) and isinstance(given, Sequence) and declared.items:
        patterns = declared.items + declared.items[-1:] * len(given.items)
        return Sequence(tuple(map(_in_declared_unit, patterns, given.items)), given.span)
    if isinstance(given, Broken) or not (isinstance(declared, Scalar) and isinstance(given, Scalar)):
        return given
    if declared.text.lower() in ("true", "false") and (truth := truth_of(given)) is not None:
        return Scalar(str(truth).lower(), given.span)
    unit = _WITH_UNIT.fullmatch(declared.text) or _IN_DEGREES.fullmatch(declared.text)
    if not (unit and _BARE.fullmatch(given.text)):
        return given
    suffix = unit[1] or "°"
    return Scalar(given.text + suffix if suffix in TIME_UNITS else f"({given.text}){suffix}", given.span)
