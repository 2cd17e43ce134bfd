"""Reads source code, from a file or from the scene, as text with no markup."""

from __future__ import annotations

from animc import limits
from animc.diagnostics import InputError, Span
from animc.expr.signal import WrittenText
from animc.lazy_regex import regex
from animc.read.signal_reader import unexpected
from animc.schema.forms import Asset, SourceFile
from animc.syntax.nodes import Node, Scalar

_NEWLINE = regex(r"\r\n?")
_OTHER_BREAKS = regex("[\v\f\x85\u2028\u2029]")  # compilers count no line at these, so a listing must not
_CONTROL = regex(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def read_code(node: Node) -> WrittenText:
    if not isinstance(node, Scalar):
        raise unexpected(node, "code", 'put quotes around it, or write "text: |" with the lines below')
    return _as_typed(node.text, node.span, "this code")


def read_source_file(file: Asset) -> SourceFile:
    hint = "save it as UTF-8 in your editor"
    try:
        text = file.data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f'line {line} of "{file.path}" is not UTF-8 text', file.span, hint) from None
    if "\0" in text:
        raise InputError(f'"{file.path}" is not UTF-8 text', file.span, hint)
    if not text.strip():
        raise InputError(f'"{file.path}" is empty', file.span, "save the program in it")
    return SourceFile(file.path.name, _as_typed(text, file.span, f'"{file.path}"'))


def _as_typed(text: str, span: Span, name: str) -> WrittenText:
    text = _OTHER_BREAKS.sub(" ", _NEWLINE.sub("\n", text.lstrip("\ufeff"))).rstrip()
    hint = "put the part that you want to show in a file of its own"
    limits.require_within(len(text), limits.CODE_BYTES, f"characters in {name}", span, hint)
    limits.require_within(text.count("\n") + 1, limits.CODE_LINES, f"lines in {name}", span, hint)
    if found := _CONTROL.search(text):
        line = text.count("\n", 0, found.start()) + 1
        message = f"line {line} of {name} holds the control character U+{ord(found[0]):04X}"
        raise InputError(message, span, "remove it; in a scene, double quotes make one from a backslash")
    return WrittenText((text,), text, span)
