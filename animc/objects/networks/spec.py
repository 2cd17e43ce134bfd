"""The keys of the `network` object, and how those for each node and each link are bound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from animc.bind.entity import Entity, Scope
from animc.bind.records import PerItemSpec, bind_key
from animc.diagnostics import InputError, did_you_mean
from animc.expr.graph import Node
from animc.expr.parser import Expr
from animc.expr.signal import Formula, Signal, part_of
from animc.expr.values import Point, Value, map_nodes
from animc.geometry.networks.structure import least_distance
from animc.lazy_regex import regex
from animc.objects.networks.links import Network, recorded_network, written_network
from animc.objects.programs.sides import (
    SideSpec,
    side_of,
)
from animc.schema.behaviour import EntitySpec
from animc.schema.common_forms import AREA, FONT_SIZE, NAMED_POINTS
from animc.schema.forms import Choice, Flag, Kind, ListOr, Many, PerItem, Plain, SignalForm, Word
from animc.schema.keys import AnyKey, AreaKey, Key, NumberKey, Pair, SignalKey, ValueKey, Values
from animc.schema.objects import BESIDE_KEYS, BODY_KEYS, MATERIAL_KEYS, ObjectSpec
from animc.schema.spec import Problem
from animc.schema.stages import ContainerKeys

_NUMBER = regex(r"[-−]?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]+)?")
_VIEW_MARGIN = 0.12  # of the span of its positions, that an automatic view leaves for nodes and labels
_OF_LINKS = PerItem(Kind.COLOR)
_PLACING = (ObjectSpec.at, *BESIDE_KEYS)


class NetworkSpec(ObjectSpec, PerItemSpec, SideSpec):
    """Nodes and the links between them: a graph, a tree or an automaton."""

    stroke_weight = 7 / 6
    fills_side = True
    refused = (*BODY_KEYS, *MATERIAL_KEYS, ObjectSpec.trail, ObjectSpec.edges, ObjectSpec.bounds)

    links = Key[Any](
        ListOr(Many(Many(Plain())), SignalForm(Kind.ANY)),
        "Each is `[A, B]`, `[A, B, weight]` or a lone `[A]`. Or a traced variable, as in `run.graph`.",
        required=True,
    )
    directed = Key[bool | None](Flag(), "Draws the links as arrows.")
    layout = Key[str](Choice("auto", "tree", "circle"), "A tree hangs from its first node.", "auto")
    positions = SignalKey[tuple[tuple[Word, Signal], ...], tuple[Point, ...], tuple[Pair, ...]](
        NAMED_POINTS,
        "In place of `layout`: a point for each node. With an `area`, they are scaled to fill it.",
    )
    area = AreaKey(
        AREA, "In place of `at`: its part of the screen. By default all, or the half beside a listing."
    )
    fill = ValueKey(PerItem(Kind.COLOR), "Of each node. It may read `node`.", "mix(paper, accent1, 0.15)")
    stroke = ValueKey(
        _OF_LINKS, "Of each link. It may read `tail`, `head` and `weight`.", "mix(paper, muted, 0.7)"
    )
    label = ValueKey(PerItem(Kind.TEXT), "Words beside each node. They may read `node`.")
    font_size = NumberKey(FONT_SIZE, "Of the names, which decide the size of the nodes.")

    references = (*ObjectSpec.references, "links")

    @property
    def label_side(self) -> None:
        return None

    @property
    def label_keys(self) -> tuple[AnyKey, ...]:
        return ()

    @property
    def fits_view(self) -> bool:
        return not self.has(NetworkSpec.area)

    def corners(self, values: Values) -> list[Point]:
        return list(values.get(NetworkSpec.positions) or ()) if self.fits_view else []

    def reach(self, values: Values, direction: Point) -> Node:
        ahead, behind = (
            super().reach(values, direction),
            super().reach(values, (-direction[0], -direction[1])),
        )
        return ahead + (ahead + behind) * _VIEW_MARGIN

    def problems(self) -> Iterator[Problem]:
        for key in filter(self.has, self.refused):
            yield Problem(key, f'a network cannot have "{key}"', "remove it; a group around it can move")
        yield from super().problems() if not any(map(self.has, self.refused)) else ()
        yield from self.one_of("a network", NetworkSpec.positions, NetworkSpec.layout, needed=False)
        for key in filter(self.has, _PLACING):
            yield from self.one_of("a network", key, NetworkSpec.area, needed=False)

    @property
    def is_unplaced(self) -> bool:
        return not any(map(self.has, (*_PLACING, NetworkSpec.area, NetworkSpec.positions)))

    def settled_in(self, parent: EntitySpec) -> Self:
        """With no place, it takes the stage, or the half of it that something at a side leaves."""
        if not (parent.is_stage and self.is_unplaced):
            return self
        others = (one for one in parent.get(ContainerKeys.objects) if not isinstance(one, NetworkSpec))
        areas = [side_of(one.settled_in(parent)) for one in others]
        side = "right" if "left" in areas else "left" if "right" in areas else "center"
        return self.on_side(side, parent)

    def network(self, entity: Entity) -> Network:
        if not self.was_read(NetworkSpec.links):
            raise InputError([])  # which has been reported
        where = self.where(NetworkSpec.links)
        if isinstance(self.links, Formula):
            network = recorded_network(entity, self.links, self.directed)
        else:
            rows = self.links if type(self.links) is tuple else ()
            network = written_network(rows, bool(self.directed), where)
        placed = [word.text for word, _ in self.positions]
        for word, _ in self.positions:
            if word.text not in network.names:
                hint = (
                    did_you_mean(word.text, network.names)
                    or f"for a lone node, add [{word.text}] to the links"
                )
                raise InputError(f'the network has no node "{word.text}"', word.span, hint)
        if self.has(NetworkSpec.positions) and (
            missing := [one for one in network.names if one not in placed]
        ):
            hint = 'give every node one, or remove "positions"'
            raise InputError(f'"{missing[0]}" has no position', self.where(NetworkSpec.positions), hint)
        return network

    def bound_items(self, entity: Entity, signal: Signal, form: PerItem, stream: str, scope: Scope) -> Value:
        network, plain = self.network(entity), SignalForm(form.kind)
        nodes = _values(entity, network.names)
        if isinstance(signal, Formula):
            _require_known_names(signal, signal.tree, network.names, form is _OF_LINKS, scope)
        if form is NetworkSpec.fill.form:
            self._warn_of_overlaps(entity)
        if form is not _OF_LINKS:
            scopes = (scope.inner({"node": node}) for node in nodes)
            return tuple(
                bind_key(entity, signal, plain, f"{stream}[{n}]", own) for n, own in enumerate(scopes)
            )
        weights, colors = _values(entity, tuple(weight or "1" for weight in network.weights)), []
        for n, (link, weight) in enumerate(zip(network.topology.links, weights, strict=True)):
            ways = [link] if network.directed else [link, link[::-1]]
            own = {"weight": weight} if scope.find("weight") is None else {}
            both = [scope.inner(own | {"tail": nodes[tail], "head": nodes[head]}) for tail, head in ways]
            colors.append(_either_way(entity, signal, plain, f"{stream}[{n}]", both))
        return tuple(colors)

    def _warn_of_overlaps(self, entity: Entity) -> None:
        """Small numbers are likely where there is no view, in which they are px."""
        if not (self.positions and self.fits_view and entity.space.in_pixels):
            return
        points = [(x.constant or 0.0, y.constant or 0.0) for x, y in entity.values[NetworkSpec.positions]]
        size = entity.values[NetworkSpec.font_size].constant or 0.0
        if least_distance(np.array(points)) < size:
            hint = 'positions are px here; add "area: center" to scale them up, or a "view"'
            entity.binding.report.warn("some of these nodes overlap", self.where(NetworkSpec.positions), hint)


def _require_known_names(
    formula: Formula, tree: Expr, names: Sequence[str], of_links: bool, scope: Scope
) -> None:
    """A misspelt name would never be equal, and so go unnoticed."""
    own, span = (
        ("tail", "head") if of_links else ("node",),
        part_of(formula.span, formula.text, tree.start, tree.end),
    )
    if tree.kind == "name" and tree.value not in own and scope.find(tree.value) is None:
        if tree.value in ("node", "tail", "head"):
            hint = '"fill" and "label" read node, and "stroke" reads tail and head'
            raise InputError(f'unknown name "{tree.value}"', span, hint)
        if tree.value in names and tree.value.isupper():
            raise InputError(
                f'unknown name "{tree.value}"', span, f'put quotes around a node, as in "{tree.value}"'
            )
    if tree.kind == "compare" and any(part.kind == "name" and part.value in own for part in tree.parts):
        sides = (one for part in tree.parts for one in (part.parts if part.kind == "list" else (part,)))
        if unknown := next(
            (one.value for one in sides if one.kind == "text" and one.value not in names), None
        ):
            raise InputError(f'the network has no node "{unknown}"', span, did_you_mean(unknown, names))
    for part in tree.parts if tree.kind != "for" else ():
        _require_known_names(formula, part, names, of_links, scope)


def _values(entity: Entity, words: tuple[str, ...]) -> list[Value]:
    """In formulas they are numbers if all of them are, and otherwise texts."""
    if all(map(_NUMBER.fullmatch, words)):
        return [entity.graph.number(float(word.replace("−", "-").replace(",", "."))) for word in words]
    return [entity.binding.plain_text(word, entity.spec.where(NetworkSpec.links)) for word in words]


def _either_way(entity: Entity, signal: Signal, form: SignalForm, stream: str, scopes: list[Scope]) -> Any:
    """A link with no direction meets the condition of an `if` if it does so in either order of its ends."""
    if len(scopes) == 1 or not isinstance(signal, Formula) or signal.tree.kind != "if":
        return bind_key(entity, signal, form, stream, scopes[0])
    parts = signal.tree.parts
    result = _either_way(entity, signal._replace(tree=parts[-1]), form, stream, scopes)
    for place in range(len(parts) - 3, -1, -2):
        branch, test = signal._replace(tree=parts[place]), parts[place + 1]
        negated = signal._replace(tree=test._replace(kind="not", value=None, parts=(test,)))
        for scope in reversed(scopes):
            fails = bind_key(entity, negated, SignalForm(Kind.BOOLEAN), f"{stream}.if{place}", scope)
            result = map_nodes(
                fails.select, result, bind_key(entity, branch, form, f"{stream}.{place}", scope)
            )
    return result
