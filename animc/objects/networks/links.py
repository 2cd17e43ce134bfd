"""The nodes and links of a network, as the scene writes them or as a traced program holds them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from animc import limits
from animc.bind.entity import Entity
from animc.bind.formulas.signals import dynamic_value
from animc.diagnostics import InputError, Span
from animc.expr.signal import Formula
from animc.geometry.networks.structure import Topology
from animc.schema.forms import Word

if TYPE_CHECKING:
    from animc.tracing.record import ProgramRecord

LINKS_HINT = "write links: [[A, B], [B, C]], or with weights [[A, B, 4], [B, C, 2]]"
_Row = tuple[str, ...]  # a lone node, or a tail, a head and perhaps a weight


class Network(NamedTuple):
    names: tuple[str, ...]
    topology: Topology
    weights: tuple[str, ...]  # empty for a link that has none
    directed: bool


def written_network(rows: Sequence[Sequence[Word]], directed: bool, span: Span) -> Network:
    for row in rows:
        if not 1 <= len(row) <= 3 or not all(word.text.strip() for word in row[:2]):
            hint = (
                'write a weight with a point, as in 1.5, or in quotes, as in "a, b"'
                if row[3:]
                else LINKS_HINT
            )
            raise InputError("a link is two names and perhaps a weight", row[0].span if row else span, hint)
    return _network([tuple(word.text.strip() for word in row) for row in rows], directed, span)


def _network(rows: Sequence[_Row], directed: bool, span: Span) -> Network:
    names = tuple(dict.fromkeys(name for row in rows for name in row[:2]))
    if not names:
        raise InputError("a network needs a node", span, LINKS_HINT)
    links, hint = (
        [row for row in rows if len(row) > 1],
        "show a smaller one; no more could be read on a screen",
    )
    limits.require_within(len(names), limits.NETWORK_NODES, "nodes in a network", span, hint)
    limits.require_within(len(links), limits.NETWORK_LINKS, "links in a network", span, hint)
    topology = Topology(len(names), tuple((names.index(row[0]), names.index(row[1])) for row in links))
    return Network(names, topology, tuple("".join(row[2:]) for row in links), directed)


def recorded_network(entity: Entity, formula: Formula, directed: bool | None) -> Network:
    """From the last value of a program's variable."""
    from animc.bind.programs.recorded import Recorded, shown

    found = dynamic_value(formula, entity.site("links", follows_t=False)) if formula else None
    if not isinstance(found, Recorded):
        hint = f"{LINKS_HINT}; or name a traced program's variable, as in run.graph"
        raise InputError("expected a list of links", formula.span, hint)
    record, language = found.record, entity.binding.language
    history = record.variables.get(formula.tree.value) if formula.tree.kind == "member" else None
    if history is None or formula.tree.parts[0].kind != "name":
        raise InputError("expected a whole variable", formula.span, "name it as in run.graph")
    try:
        is_mapping, coded = _coded_rows(record, history.codes[-1])
    except ValueError:
        hint = 'a network is {"A": {"B": 4}}, {"A": ["B"]}, {"A": [("B", 4)]} or [("A", "B", 4)]'
        message = f"{found.name} is {record.written(history.codes[-1], 40)}, which is no network"
        raise InputError(message, formula.span, hint) from None
    rows = [
        tuple(shown(record, code, language if n == 2 else None) for n, code in enumerate(row))
        for row in coded
    ]
    links = {row for row in rows if len(row) > 1}
    if directed is None:
        directed = is_mapping and any((row[1], row[0], *row[2:]) not in links for row in links)
    if is_mapping and not directed:  # it lists each link at both ends
        order = {row[0]: n for n, row in enumerate(rows) if len(row) == 1}
        rows = [
            row
            for row in rows
            if len(row) == 1 or (row[1], row[0], *row[2:]) not in links or order[row[0]] <= order[row[1]]
        ]
    return _network(rows, directed, formula.span)


def _coded_rows(record: ProgramRecord, code: int) -> tuple[bool, list[tuple[int, ...]]]:
    """Whether it is a mapping, and its rows as codes of values. Raises ValueError if it is no network."""
    from animc.tracing.record import Compound

    def compound(code: int) -> Compound:
        if not isinstance(value := record.values[code], Compound) or value.class_name:
            raise ValueError(value)
        return value

    def is_text(code: int) -> bool:
        return isinstance(record.values[code], str)

    def ends(own: Compound) -> Iterator[tuple[int, ...]]:
        yield from zip(own.keys, own.items, strict=False)
        for item in () if own.keys else own.items:
            if record.values[item] is None:  # a missing child in a tree
                continue
            if not isinstance(record.values[item], Compound):
                yield (item,)
                continue
            head, weight = compound(item).items
            yield (weight, head) if is_text(weight) and not is_text(head) else (head, weight)

    whole = compound(code)
    if whole.keys:
        rows: list[tuple[int, ...]] = [(key,) for key in whole.keys]
        rows += [
            (key, *end)
            for key, own in zip(whole.keys, whole.items, strict=True)
            for end in ends(compound(own))
        ]
    else:
        links = [compound(item) for item in whole.items]
        # Lists of numbers alone might as well be a matrix, or the neighbours of 0, 1 and so on.
        if not all(
            len(one.items) in (2, 3) and (one.kind == "tuple" or any(map(is_text, one.items)))
            for one in links
        ):
            raise ValueError(whole)
        rows = [
            (*one.items[1:], one.items[0])
            if list(map(is_text, one.items)) == [False, True, True]
            else one.items
            for one in links
        ]
    if any(isinstance(record.values[code], Compound) for row in rows for code in row):
        raise ValueError(whole)
    return bool(whole.keys), rows
