"""Reads syntax nodes as signals: formulas, lists, keyframes, tweens and gradients."""

from __future__ import annotations

import re
from collections.abc import Collection

from animc.diagnostics import InputError, Report, did_you_mean
from animc.expr.numbers.quantities import match_quantity
from animc.expr.parser import Expr
from animc.expr.signal import (
    Formula,
    Keyframe,
    Keyframes,
    Listed,
    Polar,
    Signal,
    Unreadable,
    WrittenGradient,
    part_of,
)
from animc.expr.templates import read_template
from animc.expr.times import time_unit_hint
from animc.lazy_regex import regex
from animc.schema.forms import Kind
from animc.spelling import probably_meant
from animc.syntax.nodes import Broken, Mapping, Node, Scalar, Sequence
from animc.syntax.split_calls import refuse_split_entries, refuse_split_items
from animc.syntax.typos import colon_missing, shorten

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_UNITS = {
    Kind.VOLTAGE: "V",
    Kind.CURRENT: "A",
    Kind.RESISTANCE: "Ω",
    Kind.CAPACITANCE: "F",
    Kind.INDUCTANCE: "H",
}
_MAPPINGS = {
    "keys": ("keys", "ease", "repeat", "over"),
    "to": ("from", "to", "start", "duration", "ease", "repeat", "over"),
    "speed": ("speed", "angle"),
    "gradient": ("gradient", "angle", "radial"),
}
_KEYS_WITHOUT_COLON = regex(r"keys +\[ *\[|gradient +\[[^\[\]]*,")  # which would pass for an index
_IN_NANOMETRES = regex(r"([0-9]+\.?[0-9]*)\s*(?:nm|нм)")
_HYPHENATED = regex(r"(?i)(?:ease|cubic)[-_a-z]*")


def _describe(node: Node) -> str:
    if isinstance(node, Scalar):
        return f'"{shorten(node.text)}"'
    return "a list" if isinstance(node, Sequence) else "a mapping"


def is_signal(node: Mapping) -> bool:
    """Whether a mapping is one of those that stand for a single signal."""
    known = (_MAPPINGS[marker] for marker in _MAPPINGS if marker in node.entries)
    return "keys" in node.entries or (
        len(node.entries) > 1 and any(set(node.entries) <= set(k) for k in known)
    )


def as_word(text: str) -> str:
    """`Ease-In` and `top left` as the language spells them."""
    return re.sub(r"[-\s]+", "_", text.strip().lower()).replace("centre", "center")


def truth_of(node: Node) -> bool | None:
    return _TRUTH.get(node.text.lower()) if isinstance(node, Scalar) else None


def read_flag(node: Node) -> bool:
    if (truth := truth_of(node)) is None:
        raise unexpected(
            node, "true or false", did_you_mean(node.text, _TRUTH) if isinstance(node, Scalar) else None
        )
    return truth


def read_choice(node: Node, words: Collection[str], hint: str | None = None) -> str:
    if isinstance(node, Scalar) and as_word(node.text) in words:
        return as_word(node.text)
    hint = (did_you_mean(node.text, words) if isinstance(node, Scalar) else None) or hint
    raise unexpected(
        node, f"one of {', '.join(words)}" if len(words) > 1 else f"{next(iter(words))} or a mapping", hint
    )


def unexpected(node: Node, expected: str, hint: str | None = None) -> InputError:
    """The error "expected ..., not ...". It is empty for a `Broken` node, which has been reported."""
    if isinstance(node, Broken):
        return InputError([])
    return InputError(f"expected {expected}, not {_describe(node)}", node.span, hint)


def refuse_unknown(node: Mapping, known: Collection[str], report: Report) -> None:
    """Reports each key of the mapping that is not known."""
    for name, entry in node.entries.items():
        if name not in known:
            hint = (
                did_you_mean(name, set(known) - set(node.entries)) or f"the keys here are {', '.join(known)}"
            )
            report.error(f'unknown key "{name}"', entry.key.span, hint)


def read_signal(node: Node, kind: Kind, report: Report) -> Signal:
    with report.collecting():
        if isinstance(node, Scalar):
            if kind is Kind.DASHES and node.text.lower() == "true":
                hint = "write their length, as in dash: 8, or [8, 4] for dashes and gaps"
                report.warn('"true" counts as 1, which gives dashes of 1 px', node.span, hint)
            return _scalar(node, kind)
        if isinstance(node, Sequence):
            if kind is Kind.TEXT:
                raise unexpected(node, "text", "put quotes around text that begins with [")
            refuse_split_items(node)
            item_kind = Kind.NUMBER if kind is Kind.BOOLEAN else kind
            return Listed(tuple(read_signal(item, item_kind, report) for item in node.items), node.span)
        if isinstance(node, Mapping):
            return _mapping(node, kind, report)
    return Unreadable(node.span)


def _scalar(node: Scalar, kind: Kind) -> Signal:
    if kind is Kind.TEXT:
        return read_template(node.text, node.span)
    if kind is Kind.EQUATION and node.text.count("=") == 1 and not {*"<>!"} & {*node.text}:
        return Formula.read(node.text.replace("=", "=="), node.span)
    if _KEYS_WITHOUT_COLON.match(node.text) and (typo := colon_missing(node.text, 0, len(node.text))):
        raise InputError(typo.message, part_of(node.span, node.text, typo.start, typo.end), typo.hint)
    if kind is Kind.BOOLEAN and node.text.lower() in ("yes", "no"):
        return Formula.read("true" if truth_of(node) else "false", node.span)
    if kind in _UNITS and (value := match_quantity(node.text, _UNITS[kind], node.span)) is not None:
        return Formula(node.text, node.span, Expr("number", 0, len(node.text), value))
    if kind is Kind.WAVELENGTH and (found := _IN_NANOMETRES.fullmatch(node.text)):
        return Formula(node.text, node.span, Expr("number", 0, len(node.text), float(found[1])))
    if kind is Kind.TIME and (hint := time_unit_hint(node.text)):
        raise InputError(f'"{node.text}" is not a time, as its unit is unknown', node.span, hint)
    return Formula.read(node.text, node.span, may_be_time=kind in (Kind.TIME, Kind.ANY))


def _mapping(node: Mapping, kind: Kind, report: Report) -> Signal:
    refuse_split_entries(node)
    given = {name: entry.value for name, entry in node.entries.items()}
    marker = next((name for name in _MAPPINGS if name in given), "to" if "from" in given else None)
    if marker is None:
        near = next(filter(None, (did_you_mean(name, _MAPPINGS) for name in given if name not in "xy")), None)
        hint = "write a point as [x, y]" if {"x", "y"} & set(given) else near
        if kind in (Kind.PAINT, Kind.COLOR) and not hint:
            hint = "a gradient is {gradient: [red, blue]}, and a colour that changes {from: red, to: blue}"
        hint = hint or "a value that changes is {from: 0, to: 1, duration: 2} or {keys: [[0, 0], [2, 1]]}"
        raise InputError("this mapping is not a value", node.span, hint)
    refuse_unknown(node, _MAPPINGS[marker], report)

    def needed(name: str) -> Node:
        if name not in given:
            if any(probably_meant(other, [name]) for other in given if other not in _MAPPINGS[marker]):
                raise InputError([])  # it is mistyped, which has been reported
            raise InputError(
                f'"{name}" is missing here', node.span, f"the keys are {', '.join(_MAPPINGS[marker])}"
            )
        return given[name]

    def optional(name: str, kind: Kind) -> Signal | None:
        return read_signal(given[name], kind, report) if name in given else None

    if marker == "speed":
        speed, angle = (read_signal(needed(name), Kind.NUMBER, report) for name in ("speed", "angle"))
        return Polar(speed, angle, node.span)
    if marker == "gradient":
        colors = given["gradient"]
        if not (isinstance(colors, Sequence) and len(colors.items) > 1):
            raise unexpected(colors, "a list of two or more colours")
        refuse_split_items(colors)
        radial = "radial" in given and read_flag(given["radial"])
        if radial and "angle" in given:
            raise InputError("a radial gradient has no angle", node.entries["angle"].key.span)
        stops = tuple(read_signal(color, Kind.COLOR, report) for color in colors.items)
        return WrittenGradient(stops, optional("angle", Kind.ANGLE), radial, node.span)

    ease = read_ease(given["ease"]) if "ease" in given else None
    repeat = read_choice(given["repeat"], ("loop", "ping_pong")) if "repeat" in given else None
    if marker == "keys":
        keys = _keys(given["keys"], kind, ease, report)
    else:
        first, last = (read_signal(needed(name), kind, report) for name in ("from", "to"))
        start = optional("start", Kind.TIME) or Formula.read("0", node.span)
        keys = Keyframe(start, first, None), Keyframe(optional("duration", Kind.TIME), last, ease)
    return Keyframes(keys, node.span, optional("over", Kind.NUMBER), repeat, last_is_duration=marker == "to")


def _keys(node: Node, kind: Kind, default_ease: Formula | None, report: Report) -> tuple[Keyframe, ...]:
    example = "for example keys: [[0, 100], [1.5, 650, ease_out]]"
    if not (isinstance(node, Sequence) and node.items):
        raise unexpected(node, "a list of one or more keys", example)
    keys = []
    for key in node.items:
        if isinstance(key, Sequence) and kind is not Kind.TEXT:
            refuse_split_items(key)
        if not (isinstance(key, Sequence) and len(key.items) in (2, 3)):
            raise unexpected(key, "[time, value] or [time, value, ease]", example)
        time, value, *ease = key.items
        keys.append(
            Keyframe(
                read_signal(time, Kind.TIME, report),
                read_signal(value, kind, report),
                read_ease(ease[0]) if ease else default_ease,
            )
        )
    return tuple(keys)


def read_ease(node: Node) -> Formula:
    if not isinstance(node, Scalar):
        raise unexpected(node, "the name of an easing", "for example ease_in_out")
    return Formula.read(_HYPHENATED.sub(lambda name: as_word(name[0]), node.text.lower()), node.span)
