"""Recognises a call such as `random(0, 10)` that another YAML tool has split at its commas.

animc keeps such a call whole inside brackets. Standard YAML does not, so a formatter or a script that
loads and saves the file leaves the pieces `random(0` and `10)`.
"""

from __future__ import annotations

import re

from animc.diagnostics import InputError
from animc.syntax.nodes import Mapping, Node, Scalar, Sequence
from animc.syntax.typos import in_quotes

_QUOTED = re.compile(r""""[^"]*"|(?<![\w'])'[^']*'""")
_SPLIT = "another YAML tool has probably split this formula at its comma"


def refuse_split_items(node: Sequence) -> None:
    """For a list of formulas."""
    for first, item in enumerate(node.items):
        if isinstance(item, Scalar) and "(" in item.text and _left_open(item) > 0:
            pieces, unclosed = [], 0
            for piece in node.items[first:]:
                pieces.append(piece.text if isinstance(piece, Scalar) else "[...]")
                if (unclosed := unclosed + _left_open(piece)) == 0:
                    hint = f"join the pieces, and put quotes around them: {in_quotes(', '.join(pieces))}"
                    raise InputError(_SPLIT, item.span, hint)
            return


def refuse_split_entries(node: Mapping) -> None:
    """In a mapping the later pieces are keys, which the tool may have sorted."""
    if any(")" in name and _left_open(entry.key) < 0 for name, entry in node.entries.items()):
        for entry in node.entries.values():
            for piece in (entry.key, entry.value):
                if _left_open(piece) > 0:
                    hint = 'join the pieces, and put quotes around them, as in fill: "rgb(255, 0, 0)"'
                    raise InputError(_SPLIT, piece.span, hint)


def _left_open(node: Node) -> int:
    text = _QUOTED.sub("", node.text) if isinstance(node, Scalar) else ""
    return text.count("(") - text.count(")")
