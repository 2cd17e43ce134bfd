"""Morphs one text into another: what both have travels, and the rest fades out early or in late."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from animc.effects.morph.arcs import Arc
from animc.effects.morph.blending import (
    blended_affine,
    blended_box,
    blended_paint,
    blended_pen,
    box_to_box,
    cross_fade,
    lerp,
    ramp,
    smoothstep,
)
from animc.effects.morph.routes import Pair, PlacedTokens, Routes, Shown, routes_between
from animc.geometry.path import Affine
from animc.scenegraph.display_list import Paint
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode, TextNode
from animc.text.boxes import Ink, InkPolygon
from animc.text.outlines import detail_for, path_of

_FADING = 0.4  # the share of the way in which the rest fades out, and in
_FADING_ALONE = 0.75  # the same where nothing travels, so that there is no blank frame
_SWAPPING = 0.38, 0.62  # two forms of a sign never quite cover each other, so they share little of the way


class _Leg(NamedTuple):
    """The way of tokens that look the same in both texts: they are scaled, and then shifted."""

    scale: float
    shift: tuple[float, float]
    arc: Arc

    def at(self, share: float) -> Affine:
        (x, y), scale = self.arc.offset(share), lerp(1.0, self.scale, share)
        return Affine(scale, 0.0, 0.0, scale, self.shift[0] * share + x, self.shift[1] * share + y)


class _Plan(NamedTuple):
    routes: Routes
    same: dict[_Leg, list[Pair]]  # pairs of clusters
    changing: dict[Pair, _Leg]  # pairs of tokens


def morphed_text(a: TextNode, b: TextNode, share: float, keep_source: bool = False) -> SceneNode:
    return _TextMorph(a, b, share, keep_source).node()


@lru_cache(maxsize=64)
def _plan(first: Shown, second: Shown, live: bool, keep_source: bool) -> _Plan:
    routes = routes_between(first, second, live, keep_source)
    a, b, plan = routes.before, routes.after, _Plan(routes, {}, {})
    for (i, j), arc in routes.travelling.items():
        (x, y, size), (to_x, to_y, to_size) = a.anchor(i), b.anchor(j)
        scale = to_size / size
        # Rounded, so that the tokens of a run are drawn as one shape.
        leg = _Leg(scale, (round(to_x - scale * x, 9), round(to_y - scale * y, 9)), arc)
        if len(a.clusters[i]) == len(b.clusters[j]) and _look_alike(a.inks(i), b.inks(j)):
            plan.same.setdefault(leg, []).extend(zip(a.clusters[i], b.clusters[j], strict=True))
        else:
            plan.changing[i, j] = leg
    return plan


def _look_alike(a: Sequence[Ink], b: Sequence[Ink]) -> bool:
    def arrangement(inks: Sequence[Ink]) -> list[object]:
        _, x, y, size = inks[0][:4]
        return [
            (ink.shape, [round(value / size, 5) for value in (ink.x - x, ink.y - y, ink.scale)])
            for ink in inks
        ]

    return arrangement(a) == arrangement(b)


class _TextMorph:
    def __init__(self, a: TextNode, b: TextNode, share: float, keep_source: bool) -> None:
        self.a, self.b, self.share, self.keep_source = a, b, share, keep_source
        self.plan = _plan(
            Shown(a.block, a.only), Shown(b.block, b.only), not (a.steady and b.steady), keep_source
        )
        # With `colors`, a part is drawn as one outline without overlaps, which is filled three times as fast.
        self.plain = [(None,) * len(node.block.inks) for node in (a, b)]
        self.routes = routes = self.plan.routes
        frames = a.transform.after(routes.before.to_block), b.transform.after(routes.after.to_block)
        self.frame = blended_affine(*frames, share)  # from the em of the routes to output px
        if keep_source and share < 1:  # the copies drop early, to pass each other below their source
            self.frame = self.frame._replace(dy=lerp(frames[0].dy, frames[1].dy, share * (2 - share)))

    def node(self) -> SceneNode:
        """All halos lie under all letters."""
        parts = [part for part in (*self._fading(), *self._same(), *self._changing()) if part.opacity > 0]
        halos: list[SceneNode] = []
        if halo := blended_pen(self.a.halo, self.b.halo, self.share):
            halos = [PathNode(part.path, None, halo, part.transform, opacity=part.opacity) for part in parts]
        opacity = lerp(self.a.opacity, self.b.opacity, ramp(self.share))
        return GroupNode((*halos, *parts), name=self.b.name, opacity=opacity)

    def _part(self, side: int, clusters: Sequence[int], move: Affine, opacity: float = 1.0) -> TextNode:
        node, placed = (self.b, self.routes.after) if side else (self.a, self.routes.before)
        transform = self.frame.after(move).after(placed.to_block.inverse())
        node = replace(node, halo=None, colors=node.colors or self.plain[side], opacity=opacity, name="")
        return replace(node, only=tuple(clusters), transform=transform)

    def _fading(self) -> Iterator[TextNode]:
        routes, share = self.routes, self.share
        span = _FADING if routes.travelling else _FADING_ALONE
        for side, drifts in enumerate(({} if self.keep_source else routes.leaving, routes.coming)):
            opacity = smoothstep(1 - abs(ramp(share) - side) / span)
            for ((x, y), arc), clusters in drifts.items() if opacity else ():
                across, down = arc.offset(share)
                move = Affine(dx=x * (share - side) + across, dy=y * (share - side) + down)
                yield self._part(side, clusters, move, opacity)

    def _same(self) -> Iterator[TextNode]:
        for leg, pairs in self.plan.same.items():
            by_fills: dict[tuple[Paint | None, Paint | None], list[int]] = {}
            for i, j in pairs:
                by_fills.setdefault((self.a.fill_of(i), self.b.fill_of(j)), []).append(i)
            for fills, clusters in by_fills.items():
                part = self._part(0, clusters, leg.at(self.share))
                yield replace(part, fill=blended_paint(*fills, self.share), colors=self.plain[0])

    def _changing(self) -> Iterator[TextNode | PathNode]:
        a, b, share = self.routes.before, self.routes.after, self.share
        for (i, j), leg in self.plan.changing.items():
            one, other = a.tokens[i], b.tokens[j]
            is_outline = self.a.block.pictures.isdisjoint(a.clusters[i]) and one.kind != "number"
            if is_outline and one.key == other.key and (one.in_maths or one.key.isalpha()):
                yield from self._stretched(i, j, leg.arc)
                continue
            opacities = cross_fade(ramp(share, 0.2, 0.8))
            if one.kind == "number" and (one.key != other.key or one.key.startswith("#")):
                opacities = smoothstep(1 - ramp(share, 0.0, 0.8)), smoothstep(ramp(share, 0.2, 1.0))
            move = leg.at(share)
            yield self._part(0, a.clusters[i], move, opacities[0])
            yield self._part(1, b.clusters[j], move.after(leg.at(1.0).inverse()), opacities[1])

    def _stretched(self, i: int, j: int, arc: Arc) -> Iterator[PathNode]:
        """Bars, roots, brackets, and letters in another style: each form is stretched over the other."""
        a, b, share = self.routes.before, self.routes.after, self.share
        fill = blended_paint(self.a.fill_of(a.clusters[i][0]), self.b.fill_of(b.clusters[j][0]), share)
        ones, others = _strokes(a, i), _strokes(b, j)
        if len(ones) != len(others):
            ones, others = [a.inks(i)], [b.inks(j)]
        x, y = arc.offset(share)
        opacities = cross_fade(ramp(share, *_SWAPPING))
        frame = self.frame.after(Affine(dx=x, dy=y))
        for forms in zip(ones, others, strict=True):
            boxes = a.box_of(forms[0]), b.box_of(forms[1])
            box = blended_box(*boxes, share)
            for placed, inks, own, opacity in zip((a, b), forms, boxes, opacities, strict=True):
                transform = frame.after(box_to_box(own, box))
                transform = transform.after(Affine(dx=-placed.origin[0], dy=-placed.origin[1]))
                path = path_of(inks, 1.0, detail_for(self.frame.zoom))
                yield PathNode(path, fill, None, transform, opacity=opacity)


def _strokes(placed: PlacedTokens, token: int) -> list[list[Ink]]:
    """What stretches by itself: each glyph and each line, but the pieces of one tall glyph together."""
    strokes: list[list[Ink]] = []
    for cluster in placed.clusters[token]:
        inks = placed.block.inks[cluster]
        glyphs = [ink for ink in inks if not isinstance(ink.shape, InkPolygon)]
        strokes += [glyphs] * bool(glyphs) + [[ink] for ink in inks if isinstance(ink.shape, InkPolygon)]
    return strokes
