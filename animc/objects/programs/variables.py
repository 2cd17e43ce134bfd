"""The `variables` object."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from animc import color, limits
from animc.bind.entity import Entity
from animc.bind.programs.playback import playback_named
from animc.bind.programs.recorded import short_float
from animc.bind.text_choices import TextRows
from animc.diagnostics import InputError
from animc.evaluate.properties import is_changing
from animc.evaluate.text_colors import cluster_colors
from animc.expr.program import Program
from animc.expr.values import WrongKind
from animc.frame.builder import BuildContext
from animc.geometry.path import Affine, Path
from animc.objects.programs.stacked import Lettering, StackedBuilder, StackedSpec
from animc.objects.text.block import block_paint
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode, TextNode
from animc.scenegraph.viewport import Size
from animc.schema.behaviour import HiddenMotion
from animc.schema.forms import Flag, Kind, Many, Name, Plain, SignalForm, Word
from animc.schema.keys import Key, NumberKey
from animc.schema.text_box import TextBoxSpec
from animc.schema.theme import legible_on

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

# In em:
_PITCH = 1.35
_PADDING = 0.6
_HEADING = 0.8  # the size of its letters

_SIZE = 0.8  # of the font size, which brings the wide letters of code to that of the words around them
_TINT = 0.16
_MOST_MEASURED = 200  # values that are not plain ASCII


class VariablesSpec(StackedSpec):
    """The variables of a traced program that exist at each step. Those just changed are marked."""

    noun = "variables"

    of = Key[Word](Name(), "A record under `data`.", required=True)
    names = Key[tuple[Word, ...]](
        Many(Plain(), or_one=True), "The variables to show, in this order; by default all."
    )
    columns = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, whole=True, least=4, most=200),
        "The most characters of a value; a longer one is cut.",
        "40",
    )
    digits = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, whole=True, least=1, most=17),
        "Of floats; 17 gives all that Python prints. A rounded value has ≈ in place of =.",
        "6",
    )
    calls = Key[bool](Flag(), "Whether a heading lists the calls that are under way.", True)

    def bound_rows(self, entity: Entity) -> TextRows:
        VariableRows(entity)
        return (), (entity.binding.plain_text("", None),)

    def hidden_motion(self, entity: Entity) -> HiddenMotion:
        return HiddenMotion((playback_named(self.of, entity.root.scope).step,))

    def estimated_size(self, entity: Entity, font_size: float, longest: float | None) -> Size:
        width, height = VariableRows(entity).size
        padding = 0.0 if self.has(VariablesSpec.box) else 2 * _PADDING
        return (width + padding) * font_size * _SIZE, (height + padding) * font_size * _SIZE


class VariableRow(NamedTuple):
    name: str
    value: str
    is_new: bool
    is_rounded: bool


def _whole(entity: Entity, key: NumberKey) -> int:
    if (number := entity.values[key].constant) is None:
        raise InputError(f'"{key}" must be the same for all copies', entity.spec.where(key))
    return round(number)


class VariableRows:
    """What it says at each step. Its size, in em, holds every step."""

    def __init__(self, entity: Entity) -> None:
        spec = entity.spec
        assert isinstance(spec, VariablesSpec)
        if not spec.was_read(VariablesSpec.of):
            raise InputError([])  # which has been reported
        self.playback = playback_named(spec.of, entity.root.scope)
        self._record = record = self.playback.record
        for word in spec.names:
            try:
                self.playback.require_variable(word.text)
            except WrongKind as error:
                raise error.at(word.span) from None
        names = [word.text for word in spec.names] or list(record.variables)
        self._histories = {name: record.variables[name] for name in names}
        self._columns = _whole(entity, VariablesSpec.columns)
        self._float = partial(short_float, digits=_whole(entity, VariablesSpec.digits))
        self.has_heading = spec.calls and any(record.depths)
        hint = 'choose some, as in "names: [i, total]"'
        limits.require_within(self._most_rows, limits.VARIABLES, "variables at once", spec.span, hint)
        self._entity, self._spec = entity, spec

    @cached_property
    def lettering(self) -> Lettering:
        return Lettering(self._entity.binding, self._spec, mono=True)

    def rows(self, step: int) -> tuple[VariableRow, ...]:
        return tuple(self._row(name, step) for name, one in self._histories.items() if one.exists_at(step))

    def _row(self, name: str, step: int) -> VariableRow:
        history = self._histories[name]
        code = history.code_at(step)
        is_new = not history.exists_at(step - 1) or history.code_at(step - 1) != code
        value = self._written(code)
        return VariableRow(name, value, is_new, value != self._record.written(code, self._columns))

    def _written(self, code: int) -> str:
        return self._record.written(code, self._columns, self._float)

    def heading(self, step: int) -> str:
        """The calls from the outermost on, as many as fit. One that repeats is counted."""
        record, calls = self._record, list[list[Any]]()
        while step >= 0 and record.depths[step]:
            if calls and calls[0][0] == record.functions[step]:
                calls[0][1] += 1
            else:
                calls.insert(0, [record.functions[step], 1])
            step = self._callers[step]
        names = [name + f" ×{count}" * (count > 1) for name, count in calls]
        text = " › ".join(names) or record.program
        room = max(int(self.size[0] / (self.column * _HEADING)), 2)
        return text if len(text) <= room else "…" + text[1 - room :]

    @cached_property
    def _callers(self) -> list[int]:
        """For each step, the latest one before it that is less deep."""
        depths, callers, stack = self._record.depths, [], list[int]()
        for step, depth in enumerate(depths):
            while stack and depths[stack[-1]] >= depth:
                stack.pop()
            callers.append(stack[-1] if stack else -1)
            stack.append(step)
        return callers

    @cached_property
    def _most_rows(self) -> int:
        changes: Counter[int] = Counter()
        for one in self._histories.values():
            for step, before, now in zip(one.steps, [False, *one.exists], one.exists, strict=False):
                changes[step] += now - before
        return max(accumulate((changes[step] for step in sorted(changes)), initial=0))

    @cached_property
    def column(self) -> float:
        return self.lettering("0").width

    @cached_property
    def names_width(self) -> float:
        return max([0.0, *(self.lettering(name).width for name in self._histories)])

    @cached_property
    def size(self) -> Size:
        longest, others = 1, list[str]()
        for code in dict.fromkeys(code for one in self._histories.values() for code in one.codes):
            if not (text := self._written(code)).isascii() or self._spec.font:
                others.append(text)
            if (longest := max(longest, len(text))) == self._columns and len(others) > _MOST_MEASURED:
                break
        others = sorted(others, key=len)[-_MOST_MEASURED:]
        values = max([longest * self.column, *(self.lettering(text).width for text in others)])
        calls = sorted(map(len, {*self._record.functions, self._record.program}))[-2:]
        heading = (sum(calls) + 3) * self.column * _HEADING * self.has_heading
        width = max(self.names_width + 3 * self.column + values, heading)
        return width, (max(self._most_rows, 1) + self.has_heading) * _PITCH


class VariablesBuilder(StackedBuilder[VariablesSpec]):
    spec_type = VariablesSpec

    def __init__(self, entity: Entity[VariablesSpec]) -> None:
        super().__init__(entity)
        self._table = VariableRows(entity)
        self._step = Program([self._table.playback.step])
        self.live = self.live or is_changing(entity, self._step.outputs)

    def read(self, context: BuildContext) -> Any:
        table, step = self._table, int(self._step(context.frame.state)[0])
        return table.heading(step) if table.has_heading else "", table.rows(step), self.read_box(context)

    def _text(self, block: TextBlock, paint: Any, place: Affine) -> TextNode:
        return TextNode(block, paint, place, colors=cluster_colors(self.entity, block))

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        (heading, rows, box), table, palette = reading, self._table, self.palette
        size, (width, height) = context.props[VariablesSpec.font_size] * _SIZE, table.size
        if size <= 0:
            return ()
        if not self.spec.has(VariablesSpec.box):
            box = {TextBoxSpec.fill: color.mix(palette.paper, palette.ink, 0.05)}
        padding = 0.0 if box is None else box.get(TextBoxSpec.padding, _PADDING * size)
        setting = self.setting(context, box)._replace(padding=(padding, padding))
        behind, affine = self.placed(context, setting, (width * size, height * size))
        affine = affine.after(Affine(size, 0, 0, size, -width * size / 2, -height * size / 2))  # from em
        whole, accent = (0.0, 0.0, width, height), palette.accents[1 % len(palette.accents)]
        ink = block_paint(context, context.props.get(VariablesSpec.fill), Path.boxes(whole), affine)

        def letters(words: str, x: float, row: int, paint: Any, scale: float = 1.0) -> SceneNode:
            block = table.lettering(words)
            place = affine.after(
                Affine(scale, 0, 0, scale, x, (row + 0.5) * _PITCH - scale * block.height / 2)
            )
            node = context.frame.memo.get((self, context.row, row, x), self._text, block, paint, place)
            return node if context.reveal >= 1 else replace(node, opacity=context.reveal)

        nodes = [letters(heading, 0.0, 0, palette.muted, _HEADING)] if heading else []
        for row, (name, value, is_new, is_rounded) in enumerate(rows, table.has_heading):
            if is_new:
                band = Path.boxes((-padding / size, row * _PITCH, width + padding / size, (row + 1) * _PITCH))
                tint = (*accent[:3], _TINT * context.reveal)
                nodes.append(PathNode(band, tint, None, affine, name="change", decoration=True))
            marked = legible_on(color.mix(palette.paper, accent, _TINT), accent) if is_new else ink
            nodes += [
                letters(name, table.names_width - table.lettering(name).width, row, ink),
                letters("≈" if is_rounded else "=", table.names_width + table.column, row, palette.muted),
                letters(value, table.names_width + 3 * table.column, row, marked),
            ]
        return [*behind, GroupNode(tuple(nodes), box=affine.box(whole))]
