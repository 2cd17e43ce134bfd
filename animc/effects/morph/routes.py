"""Where each token goes between two texts. Lengths are in em, from the middle of the first baseline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc.effects.morph.arcs import Arc, best_arc, on_the_way, overlaps
from animc.effects.morph.blending import centre_of, lerp
from animc.effects.morph.matching import in_order, matched, runs_in
from animc.effects.morph.reading import tokens_of
from animc.effects.morph.tokens import TextToken
from animc.geometry.boxes import union
from animc.geometry.path import Affine, Box, Vector
from animc.text.boxes import Ink
from animc.text.outlines import bounds_of

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

Pair = tuple[int, int]
_Boxes = dict[Pair, tuple[Box, Box]]

_DETAIL = 64  # of the outlines that are measured; fixed, so that no route depends on the output's size
_MOST_ARCS = 24  # the longest runs get them; among more, no arc finds a free way
_FAR = 3.0  # a word that goes further than this to another line may have to wrap


class Shown(NamedTuple):
    """All of a text node that its routes depend on."""

    block: TextBlock
    only: tuple[int, ...] | None


class PlacedTokens:
    """The tokens of a block, with their places."""

    def __init__(self, shown: Shown, live: bool) -> None:
        self.block = block = shown.block
        self.tokens, self.clusters = tokens_of(block, live, shown.only)
        size = block.size or 1.0
        self.origin = block.width / 2 / size, block.baseline / size
        if shown.only:  # a part of a text travels from its own place
            inks = [block.inks[cluster][0] for cluster in shown.only]
            self.origin = lerp(inks[0].x, inks[-1].x, 0.5), -inks[0].y
        self.to_block = Affine(size, 0.0, 0.0, size, self.origin[0] * size, self.origin[1] * size)

    def inks(self, token: int) -> list[Ink]:
        return [ink for cluster in self.clusters[token] for ink in self.block.inks[cluster]]

    def anchor(self, token: int) -> tuple[float, float, float]:
        """The origin and scale of its last glyph, which stands still while live digits change."""
        ink = self.block.inks[self.clusters[token][-1]][0]
        return ink.x - self.origin[0], -ink.y - self.origin[1], ink.scale

    def box_of(self, inks: Sequence[Ink]) -> Box:
        return Affine(dx=-self.origin[0], dy=-self.origin[1]).box(bounds_of(inks, 1.0, _DETAIL))

    def box(self, token: int) -> Box:
        """For a number it is the same whatever its digits."""
        if self.tokens[token].kind != "number":
            return self.box_of(self.inks(token))
        x, y, scale = self.anchor(token)
        return x - 0.5 * scale * (self.tokens[token].weight - 1), y - 0.68 * scale, x + 0.5 * scale, y


class FadingWay(NamedTuple):
    """Tokens without a partner. They move with their neighbours while they fade."""

    way: Vector
    arc: Arc


class Routes(NamedTuple):
    before: PlacedTokens
    after: PlacedTokens
    travelling: dict[Pair, Arc]
    leaving: dict[FadingWay, tuple[int, ...]]  # their clusters
    coming: dict[FadingWay, tuple[int, ...]]


def routes_between(first: Shown, second: Shown, live: bool, keep_source: bool) -> Routes:
    a, b = PlacedTokens(first, live), PlacedTokens(second, live)
    boxes = {(i, j): (a.box(i), b.box(j)) for i, j in matched(a.tokens, b.tokens)}
    ways = {pair: _way(*own) for pair, own in boxes.items()}
    # A numerator that becomes a denominator keeps its order, but has the bar in its way.
    straight = in_order([(i, j) for i, j in boxes if a.tokens[i].storey * b.tokens[j].storey >= 0], a.tokens)
    for pair in _wrapping([pair for pair in straight if not a.tokens[pair[0]].in_maths], boxes, ways):
        del boxes[pair], ways[pair]
    straight = [pair for pair in straight if pair in boxes]
    arcs = _arcs(a, b, boxes, straight, keep_source)
    # Only what stays on the main line shows by how much that line moves up or down.
    drifts = {
        (i, j): FadingWay((x, y * (_is_level(a.tokens[i]) and _is_level(b.tokens[j]))), arcs[i, j])
        for (i, j), (x, y) in ways.items()
    }
    leaving, coming = (
        _drifts(own, {pair[side]: drift for pair, drift in drifts.items()}, {pair[side] for pair in straight})
        for side, own in enumerate((a, b))
    )
    return Routes(a, b, arcs, leaving, coming)


def _is_level(token: TextToken) -> bool:
    return not (token.storey or token.raised)


def _way(start: Box, end: Box) -> Vector:
    (x, y), (to_x, to_y) = centre_of(start), centre_of(end)
    return to_x - x, to_y - y


def _paths(pairs: Sequence[Pair], boxes: _Boxes) -> np.ndarray:
    ends = np.array([boxes[pair] for pair in pairs], float).reshape(-1, 2, 4)
    return on_the_way(ends[:, 0], ends[:, 1])


def _wrapping(words: Sequence[Pair], boxes: _Boxes, ways: dict[Pair, Vector]) -> list[Pair]:
    """Words that would cut through their paragraph on the way to the next line.

    They are better left without partners: they then slide off one line and onto the other.
    """
    far = [n for n, pair in enumerate(words) if abs(ways[pair][0]) > _FAR and abs(ways[pair][1]) > 0.8]
    if not far:
        return []
    paths, (across, down) = _paths(words, boxes), np.abs([ways[pair] for pair in words]).T
    hit = [
        n
        for n in far
        if overlaps(paths[n], paths[(across < across[n] - _FAR / 2) | (down < down[n] - 0.8)]).max(initial=0)
        > 100
    ]
    lost = {_rounded(ways[words[n]]) for n in hit}  # and with each word the rest of its run
    return [words[n] for n in far if _rounded(ways[words[n]]) in lost]


def _rounded(way: Vector) -> Vector:
    return round(way[0], 2), round(way[1], 1)


def _runs(a: PlacedTokens, b: PlacedTokens, pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    """Tokens that are neighbours in both texts, invisible ones aside."""
    ones, others = ([n for n, token in enumerate(own.tokens) if token.weight] for own in (a, b))
    rank_a, rank_b = ({n: rank for rank, n in enumerate(visible)} for visible in (ones, others))
    for first, second, length in runs_in([(rank_a[i], rank_b[j]) for i, j in pairs]):
        yield [(ones[first + n], others[second + n]) for n in range(length)]


def _arcs(
    a: PlacedTokens, b: PlacedTokens, boxes: _Boxes, straight: list[Pair], keep_source: bool
) -> dict[Pair, Arc]:
    """Each run in turn finds its way around all those before it."""
    arcs = dict.fromkeys(boxes, Arc())
    runs = sorted(_runs(a, b, sorted({*boxes} - {*straight})), key=len, reverse=True)
    routed, paths = list(straight), _paths(straight, boxes)
    for run in runs[:_MOST_ARCS]:
        start, end = (union(*(boxes[pair][side] for pair in run)) for side in (0, 1))
        (i, j), (x, y) = run[0], _way(start, end)
        passed = [_way(*boxes[pair]) for pair in routed if (pair[0] < i) != (pair[1] < j)] or [(0.0, 0.0)]
        passing = x - lerp(passed[0][0], passed[-1][0], 0.5), y - lerp(passed[0][1], passed[-1][1], 0.5)
        own = on_the_way(np.array([start]), np.array([end]))[0]
        arc = best_arc(own, paths, passing, keep_source)
        arcs |= dict.fromkeys(run, arc)
        routed, paths = routed + run, np.concatenate([paths, _paths(run, boxes) + arc.offsets()])
    return arcs


def _drifts(
    own: PlacedTokens, moving: dict[int, FadingWay], straight: set[int]
) -> dict[FadingWay, tuple[int, ...]]:
    tokens, found = own.tokens, dict[FadingWay, list[int]]()
    leaders = sorted(straight)
    place = 0
    for n, token in enumerate(tokens):
        place += place < len(leaders) and leaders[place] < n
        if n in moving or not token.weight:
            continue
        if (owner := _owner(tokens, n)) in moving:
            drift = moving[owner]
        else:
            beside = leaders[max(place - 1, 0) : place + 1]
            level = [m for m in beside if abs(own.anchor(m)[1] - own.anchor(n)[1]) < 1.0]
            ways = [moving[m].way for m in level] or [(0.0, moving[m].way[1]) for m in beside] or [(0.0, 0.0)]
            drift = FadingWay((lerp(ways[0][0], ways[-1][0], 0.5), lerp(ways[0][1], ways[-1][1], 0.5)), Arc())
        found.setdefault(drift, []).extend(own.clusters[n])
    return {drift: tuple(clusters) for drift, clusters in found.items()}


def _owner(tokens: Sequence[TextToken], n: int) -> int:
    """The token that a sign stands before, or that a power or a stroke belongs to; otherwise itself."""
    if tokens[n].raised:
        return next((m for m in range(n, -1, -1) if not tokens[m].raised and tokens[m].weight), n)
    if tokens[n].kind == "rule" and tokens[n].struck:
        return n - 1
    return n + 1 if tokens[n].kind == "sign" else n
