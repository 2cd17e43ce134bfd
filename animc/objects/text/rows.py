"""What derivations and tables share: rows of texts, of which each but the first is an item."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from animc.bind.entity import Entity
from animc.bind.text_choices import ROW_TEXTS, TextRows, TextRowsSpec, row_texts
from animc.color import Rgba
from animc.diagnostics import InputError
from animc.effects.reveal import written_on
from animc.evaluate.text_templates import TextFiller
from animc.expr.values import Text
from animc.frame.builder import BuildContext
from animc.geometry.path import Affine, Box, Path
from animc.layout.text_size import longest_variant
from animc.objects.text.block import BlockBuilder, BlockSpec, block_paint
from animc.scenegraph.display_list import Paint
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode, TextNode
from animc.scenegraph.viewport import Size
from animc.schema.behaviour import TextExtent
from animc.schema.keys import Values

if TYPE_CHECKING:
    from animc.evaluate.text_templates import Pieces
    from animc.text.layout import TextBlock

_MUTED = 0.7  # the opacity of what stands back, where the letters have a colour of their own


class Cell(NamedTuple):
    """A text as it reads now."""

    number: float  # of its template
    pieces: Pieces


class PlacedCell(NamedTuple):
    row: int
    cell: Cell
    block: TextBlock
    left: float
    top: float
    name: str = "text"
    muted: bool = False


class CellArrangement(NamedTuple):
    """In design px from its top left."""

    size: Size
    cells: Sequence[PlacedCell]  # in reading order
    rules: Sequence[Box] = ()


class CellSetter:
    """Lays out cells in one style."""

    def __init__(self, filler: TextFiller, spec: BlockSpec, size: float) -> None:
        self.size, self.language = size, filler.binding.language
        self._filler, self._spec = filler, spec
        self.blocks: dict[Any, TextBlock] = {}
        # The blocks of the last frame, as a large table outgrows the cache of `lay_out`.
        self.known: dict[Any, TextBlock] = {}

    def __call__(self, cell: Cell, scale: float = 1.0, **style: Any) -> TextBlock:
        style = {"size": self.size * scale, "bold": self._spec.bold, "font": self._spec.font, **style}
        key = cell.pieces, *style.items()
        self.blocks[key] = self.known.get(key) or self._filler.lay_out(cell.number, cell.pieces, **style)
        return self.blocks[key]


class RowsSpec(BlockSpec, TextRowsSpec):
    """Rows of texts."""

    has_items = True

    def arranged(
        self, rows: Sequence[Sequence[Cell]], setter: CellSetter, longest: float | None
    ) -> CellArrangement:
        """Words wrap if it would be wider than `longest`."""
        raise NotImplementedError

    def text_extent(self, values: Values) -> TextExtent:
        return TextExtent(values[ROW_TEXTS][1][0], values[BlockSpec.font_size], None, self.anchor)

    def estimated_size(self, entity: Entity, font_size: float, longest: float | None) -> Size:
        binding, rows = entity.binding, entity.values[ROW_TEXTS]
        cells = [[Cell(*longest_variant(binding, text)) for text in row] for row in rows]
        return self.arranged(cells, CellSetter(TextFiller(binding), self, font_size), longest).size


def bound_together(entity: Entity, rows: Iterable[Iterable[Callable[[], Text]]]) -> TextRows:
    """Binds every text, so that the mistakes in all of them are reported at once."""
    bound: list[tuple[Text, ...]] = []
    failed = False
    for row in rows:
        texts: list[Text] = []
        for bind in row:
            count = len(texts)
            with entity.binding.report.collecting():
                texts.append(bind())
            failed |= len(texts) == count
        bound.append(tuple(texts))
    if failed:
        raise InputError([])
    return tuple(bound)


R = TypeVar("R", bound=RowsSpec)


class RowsBuilder(BlockBuilder[R]):
    def __init__(self, entity: Entity[R]) -> None:
        super().__init__(entity, row_texts(entity))
        self._blocks: dict[Any, TextBlock] = {}

    def read(self, context: BuildContext) -> Any:
        """What each cell says now, and the properties of its box."""
        state, filler = context.frame.state, self.filler
        filler.stabilize_numbers(context.frame.run)
        rows = context.props[ROW_TEXTS]
        cells = [[Cell(number, filler.pieces(number, state, context.row)) for number in row] for row in rows]
        return cells, self.read_box(context)

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        (rows, box), size = reading, context.props[BlockSpec.font_size]
        if size <= 0:
            return ()
        setting, setter = self.setting(context, box), CellSetter(self.filler, self.spec, size)
        setter.known, self._blocks = self._blocks, setter.blocks
        (width, height), cells, rules = self.spec.arranged(rows, setter, setting.longest)
        nodes, affine = self.placed(context, setting, (width, height))
        affine = affine.after(Affine(dx=-width / 2, dy=-height / 2))
        # A gradient runs across the whole.
        fill = block_paint(
            context, context.props.get(BlockSpec.fill), Path.boxes((0, 0, width, height)), affine
        )
        shown = min(1.0, 5 * context.reveal)
        if rules and fill:
            nodes.append(PathNode(Path.boxes(*rules), fill, None, affine, opacity=shown, name="rules"))

        by_row: list[list[SceneNode]] = [[] for _ in rows]
        front = context.reveal * sum(len(cell.block.inks) for cell in cells)  # in clusters
        for place, cell in enumerate(cells):
            inputs = cell, affine, fill, [context.props.get(key) for key in _LETTER_KEYS], context.transform
            letters = context.frame.memo.keep(
                (self, context.row, place), inputs, partial(self._letters, context, cell, affine, fill)
            )
            count = len(cell.block.inks)
            if context.reveal >= 1:
                by_row[cell.row].append(letters)
            elif front > 0 and count:
                by_row[cell.row] += written_on(letters, front / count)
            front -= count
        nodes += [GroupNode(tuple(by_row[0]), name="headings")] if by_row[0] else []
        nodes += [GroupNode(tuple(row), item=item) for item, row in enumerate(by_row[1:])]
        return nodes

    def room(self, context: BuildContext) -> Box:
        return self.room_beside_others(context) if self.spec.pin else super().room(context)

    def _letters(
        self, context: BuildContext, cell: PlacedCell, affine: Affine, fill: Paint | None
    ) -> TextNode:
        node = self.letters(
            context, cell.cell.number, cell.block, affine.after(Affine(dx=cell.left, dy=cell.top))
        )
        if not cell.muted:
            return replace(node, fill=fill, name=cell.name)
        ink: Rgba = self.palette.ink
        if fill == ink:
            return replace(node, fill=self.palette.muted, name=cell.name)
        return replace(node, fill=fill, opacity=_MUTED, name=cell.name)


_LETTER_KEYS: tuple[Any, ...] = BlockSpec.stroke, BlockSpec.stroke_width, BlockSpec.colors
