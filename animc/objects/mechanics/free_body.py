"""The `free_body` object."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from animc.color import Rgba
from animc.frame.builder import BuildContext, Builder
from animc.geometry import outlines
from animc.geometry.arrowheads import NECK, arrow_corners, proportions
from animc.geometry.path import Affine, Path
from animc.objects.mechanics.forces.arrangement import arrangement_of
from animc.objects.mechanics.forces.arrows import ForceArrow
from animc.objects.text.label import label_node
from animc.scenegraph.display_list import Paint, Pen
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode
from animc.schema import theme as themes
from animc.schema.mechanics.apparatus import FreeBodySpec
from animc.schema.mechanics.force_kinds import COMPONENTS, FORCE_COLORS

_HALO = 0.35  # stroke widths of paper around an arrow, so that it shows on a body of any colour
_DOT = 1.6  # its radius, in stroke widths


class FreeBodyBuilder(Builder[FreeBodySpec]):
    spec_type = FreeBodySpec
    live = True

    @cached_property
    def _colors(self) -> dict[str, Rgba]:
        """Those of the standard theme, as a scene's own accents may be too few to tell the kinds apart."""
        paper = self.palette.paper
        named = themes.on_paper(themes.PALETTES[themes.base_for(paper)], paper).named()
        return {kind: named[role] for kind, role in FORCE_COLORS.items()} | {
            COMPONENTS: named[FORCE_COLORS["weight"]]
        }

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        assert self.entity.item_names
        parts, screen = self.entity.item_names.get(), self._screen(context)
        placed = arrangement_of(self.entity, context.frame).placed(context.frame, self.entity, context.row)
        arrows, labels = list[SceneNode](), list[SceneNode]()
        for arrow, middle in sorted(placed, key=lambda one: one[0].part != COMPONENTS):
            ends = np.array([screen.point(*arrow.point(along)) for along in (0.0, arrow.length)])
            color = context.paint_over(FreeBodySpec.stroke, ends) or self._colors[arrow.part]
            item = parts.index(arrow.part) if arrow.part in parts else None  # as when a pulley stops it
            nodes = tuple(self._arrow(arrow, screen, context.reveal, color))
            arrows.append(GroupNode(nodes, name=arrow.kind, item=item, opacity=arrow.opacity))
            if arrow.label and middle:
                opacity = arrow.opacity * arrow.label_opacity * min(max(4 * context.reveal - 3, 0.0), 1.0)
                at = screen.point(middle[0], middle[1] - arrow.drop)
                node = label_node(self.entity, arrow.label, arrow.font_size, screen.xx, at, color, opacity)
                labels.append(replace(node, item=item))
        return *arrows, *self._dot(context, screen), *labels

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """Apart from its body, it has one box for the whole run, so that what is placed by it stays still."""
        nodes = list(self.build(context))
        if self.entity.diagram.get().is_apart:
            extent = arrangement_of(self.entity, context.frame).extent(context.frame, context.row)
            nodes.append(PathNode(Path.boxes(extent), transform=self._screen(context)))
        return nodes

    def _screen(self, context: BuildContext) -> Affine:
        """From the px of its arrangement to output px."""
        own, outer = context.transform, context.outer
        if self.entity.diagram.get().is_apart:
            return Affine(own.zoom, 0, 0, own.zoom, own.affine.dx, own.affine.dy)
        if not context.frame.measuring:
            return outer.screen
        # A box is measured with the groups around it moved to the origin, and the arrows must go along.
        survey = context.frame.layout.force_surveys[self.entity.space.stage]
        origin = survey.origin(self.entity, context.frame.state, context.row)
        x, y = outer.screen.point(*outer.viewport.affine.point(*origin))
        return Affine(dx=own.affine.dx - x, dy=own.affine.dy - y).after(outer.screen)

    def _arrow(self, arrow: ForceArrow, screen: Affine, reveal: float, color: Paint) -> Iterator[SceneNode]:
        zoom, way, paper = screen.xx, np.array(arrow.way), self.palette.paper
        length, tail = arrow.length * reveal * zoom, np.array(screen.point(*arrow.tail))
        width, head = map(float, proportions(length, arrow.width * zoom, arrow.head * zoom))
        tip = tail + way * length
        corners = arrow_corners(tip, way, length, width, head)
        outline = Path.polygon(corners, True)
        yield PathNode(outline, paper, Pen(paper, 2 * _HALO * width), name="halo")
        if arrow.part != COMPONENTS:
            yield PathNode(outline, color, name="arrow")
            return
        # It is dashed and has a hollow head, and a dotted line leads on to the tip of the weight.
        shaft = Path.polyline(np.array([tip - way * NECK * head, tail]))
        yield PathNode(shaft, None, Pen(color, width, "sharp", (3 * width, 2 * width)), name="arrow")
        yield PathNode(Path.polygon(corners[[0, 1, 6]], True), paper, Pen(color, 0.7 * width), name="arrow")
        guide = np.array([tip, tip + way[::-1] * (-1.0, 1.0) * arrow.lean * reveal * zoom])
        thin = 0.7 * arrow.width * zoom
        yield PathNode(Path.polyline(guide), None, Pen(color, thin, "round", (0.6 * thin, 2.4 * thin)))

    def _dot(self, context: BuildContext, screen: Affine) -> Iterator[SceneNode]:
        if self.entity.diagram.get().is_apart:
            radius = _DOT * context.props[FreeBodySpec.stroke_width]
            disc = outlines.rounded_rect(2 * radius, 2 * radius, radius, radius, 0.02 / screen.xx)
            yield PathNode(disc, self.palette.ink, None, screen, name="dot", decoration=True)
