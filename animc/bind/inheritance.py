"""What a scene hands to one inside it: its language, its theme, and the values of its params."""

from __future__ import annotations

from typing import Any

from animc.bind.entity import Entity
from animc.bind.formulas.expressions import SCENE_NAMES
from animc.bind.formulas.signals import ANY, bind_keeping_px, bind_signal
from animc.bind.strings import bind_text
from animc.bind.styles import is_portrait
from animc.diagnostics import InputError, Span
from animc.expr.graph import Node
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.program import constant_value
from animc.expr.signal import Formula, Signal
from animc.expr.values import Color, GradientNodes, TemplateField, Text, Value
from animc.schema.document import Document
from animc.schema.forms import Kind, SignalForm
from animc.schema.theme import ThemeSpec


class Inheritance:
    """The outer scene as the reader of an inner one sees it. It implements `OuterScene`."""

    def __init__(self, entity: Entity) -> None:
        self._scene = entity.root
        self._scope = entity.top_scope_at(entity.spec.span)
        self._site = entity.site("set", follows_t=False, scope=self._scope)
        self._theme_site = entity.site("set", follows_t=False, scope=self._scene.scope)
        self.language = entity.binding.language

    def literal(self, signal: Signal) -> str | None:
        trees = signal.tree.walk() if isinstance(signal, Formula) else []
        if not any(
            tree.value in SCENE_NAMES or self._scope.find(tree.value, function=tree.kind == "call")
            for tree in trees
            if tree.kind in ("name", "call")
        ):
            return None
        with self._scene.binding.resolver.noting_units() as units:
            value = bind_keeping_px(signal, ANY, self._site)
        written = _as_literal(value, signal.span)
        if not units or (trees[0].kind, trees[0].value) == ("call", "degrees"):
            return written  # a bare number, which takes the unit that the inner param is declared in
        return f"({written})rad" if "angle" in units and isinstance(value, Node) else f"({written})"

    def filled_text(self, signal: Signal) -> str:
        return self._shown(bind_text(signal, SignalForm(Kind.TEXT), "set", self._scope), signal.span)

    def _shown(self, text: Text, span: Span) -> str:
        shown = ""
        for part in self._scene.binding.templates[int(_number(text.number, span))].parts:
            if isinstance(part, str):
                shown += part
            elif isinstance(part, TemplateField) and isinstance(part.value, Text):
                shown += format(self._shown(part.value, span), part.format)
            else:
                hint = "set a number param, and show it with a text of the inner scene"
                raise InputError(
                    "a text param is plain words, without numbers or maths to fill in", span, hint
                )
        return shown

    def themed(self, inner: Document) -> Document:
        """The inner scene on the outer one's screen, and with its theme unless it names its own."""
        outer, inner = self._scene.spec, inner.replacing(in_landscape=not is_portrait(self._scene))
        if inner.has(Document.theme) or not outer.has(Document.theme):
            return inner
        if not isinstance(theme := outer.theme, ThemeSpec):
            return inner.replacing(theme=theme)
        self._scene.binding.theme.get()  # which refuses anything but constants
        return inner.replacing(
            theme=theme.replacing(**{name: self._resolved(value) for name, value in theme.given.items()})
        )

    def _resolved(self, value: Any) -> Any:
        """A theme's value, free of the outer scene's names."""
        if isinstance(value, Signal):
            return Formula.read(
                _as_literal(bind_signal(value, ANY, self._theme_site), value.span), value.span
            )
        return tuple(map(self._resolved, value)) if type(value) is tuple else value


def _number(node: Node, span: Span) -> float:
    if (number := constant_value(node)) is None:
        raise InputError("a value that is set must be a constant", span, "use only numbers and params here")
    return number


def _as_literal(value: Value, span: Span) -> str:
    """A constant value as the text of a formula."""
    if isinstance(value, Node):
        return repr(_number(value, span))
    if isinstance(value, Complex):
        return f"{_as_literal(value.re, span)} + {_as_literal(value.im, span)}i"
    if isinstance(value, Color):
        return f"rgba({', '.join(_as_literal(channel, span) for channel in value.channels)})"
    if isinstance(value, Text | GradientNodes):
        hint = 'a text param is declared as {text: ...}, and set as in "{name}"'
        raise InputError("this param takes a number, a list or a colour", span, hint)
    return f"[{', '.join(_as_literal(item, span) for item in value)}]"
