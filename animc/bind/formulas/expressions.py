"""Binds a formula's syntax tree to a value, looking up its names where it stands."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from animc import color, limits
from animc.bind.entity import Site
from animc.bind.formulas.name_hints import name_hint
from animc.bind.formulas.parts import PartReference, indexed, is_text, named_item
from animc.bind.formulas.references import Reference, resolved
from animc.bind.plots.table_rows import column_named, row_value
from animc.bind.scope import Comparable, Dynamic, Namespace
from animc.bind.timing import duration_of
from animc.diagnostics import InputError, Span
from animc.expr import values
from animc.expr.graph import Node
from animc.expr.linear import matrices
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.parser import Expr
from animc.expr.signal import Formula, part_of
from animc.expr.values import Color, Text, Value, WrongKind, as_number, describe
from animc.schema.document import Document
from animc.schema.objects import ObjectSpec

_CONSTANTS = {"pi": math.pi, "π": math.pi, "tau": math.tau, "e": math.e}
_TRUTHS = {"true": 1.0, "false": 0.0}
SCENE_NAMES = ("dt", "duration", "width", "height")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_ITEM_HINTS = {"number": "indices start at 0", "text": "spell the key as the program does"}
_MOST_INLINED = limits.NODES // 5  # binding a piece costs far more than reading a node
_Side = tuple[Value | Dynamic, Expr]  # of a comparison


class FormulaBinder:
    """Binds one formula at one site. Each kind of syntax node has a method of its name, such as `_call`."""

    def __init__(self, formula: Formula, site: Site, bind_body: Callable[[Any, Site], Value]) -> None:
        self.formula, self.site, self.graph = formula, site, site.graph
        self.entity = site.scope.entity
        self.binding = self.entity.binding
        self.bind_body = bind_body  # binds the signal that is a function's body

    def at(self, site: Site) -> FormulaBinder:
        return FormulaBinder(self.formula, site, self.bind_body)

    def span(self, tree: Expr) -> Span:
        return part_of(self.formula.span, self.formula.text, tree.start, tree.end)

    @contextmanager
    def as_origin(self) -> Iterator[FormulaBinder]:
        """Nodes made in the block have this formula as their origin, which errors point at."""
        outer, self.graph.origin = self.graph.origin, self.formula
        try:
            yield self
        finally:
            self.graph.origin = outer

    def value(self, tree: Expr) -> Value:
        return self._ordinary(self._operand(tree), tree)

    def _ordinary(self, found: Value | Dynamic, tree: Expr, as_text: bool = False) -> Value:
        if not isinstance(found, Dynamic):
            return found
        try:
            return found.as_text(self.site) if as_text else found.as_value(self.site)
        except WrongKind as error:
            raise error.at(self.span(tree)) from None

    def _operand(self, tree: Expr) -> Value | Dynamic:
        found = self._position(self.value_or_namespace(tree))
        if isinstance(found, Namespace) and not isinstance(found, Dynamic):
            hint = f"read something of it, as in {found.example}"
            raise InputError(f'"{found.name}" is not a value', self.span(tree), hint)
        return found

    def _position(self, found: Value | Namespace) -> Value | Namespace:
        """A `point` stands for where it is."""
        is_point = isinstance(found, Reference) and found.entity.spec.is_point
        return found.member(ObjectSpec.at, self.site) if isinstance(found, Reference) and is_point else found

    def number(self, tree: Expr) -> Node:
        try:
            return as_number(self.value(tree))
        except WrongKind as error:
            raise error.at(self.span(tree)) from None

    def _condition(self, tree: Expr) -> Node:
        found = self._operand(tree)
        try:
            return found.truth() if isinstance(found, Comparable) else as_number(self._ordinary(found, tree))
        except WrongKind as error:
            raise error.at(self.span(tree)) from None

    def value_or_namespace(self, tree: Expr) -> Value | Namespace:
        if self.site.calls:
            self.binding.inlined += 1
            if self.binding.inlined > _MOST_INLINED:
                message = f"these calls grow too large: the limit is {_MOST_INLINED:,} operations"
                raise InputError(message, self.site.calls[0].body.span)
        try:
            return getattr(self, f"_{tree.kind}")(tree)
        except WrongKind as error:
            raise error.at(self.span(tree)) from None

    def _number(self, tree: Expr) -> Value:
        return self.graph.number(tree.value)

    def _imaginary(self, tree: Expr) -> Value:
        if self.site.scope.find("i") is not None:
            number = self.formula.text[tree.start : tree.end - 1]
            hint = f"to multiply, write {number}*i; for an imaginary number, give i another name"
            raise WrongKind(f'"{number}i" is unclear here, since "i" is also a name', hint)
        return Complex(self.graph.number(0), self.graph.number(tree.value))

    def _for(self, tree: Expr) -> Value:
        hint = (
            "write sum(... for ...), with mean, min, max or prod in place of sum, or [... for ...] for a list"
        )
        raise WrongKind('a "for" cannot stand here', hint)

    def _text(self, tree: Expr) -> Value:
        return self.binding.plain_text(tree.value, self.span(tree))

    def _color(self, tree: Expr) -> Value:
        return values.color_of(self.graph, tree.value)

    def _list(self, tree: Expr) -> Value:
        if tree.parts and tree.parts[0].kind == "for":
            from animc.bind.formulas import comprehensions

            return comprehensions.listed(self, tree.parts[0])
        return values.list_of([self.value(part) for part in tree.parts], self.span(tree))

    def _unit(self, tree: Expr) -> Value:
        self.binding.resolver.units.add("angle" if tree.value in ("deg", "rad") else tree.value)
        convert: dict[str, Callable[[Node], Node]] = {
            "deg": lambda x: x * math.pi / 180,
            "rad": lambda x: x,
            "px": lambda x: x * self.graph.px,
            "%": lambda x: x / 100,
        }
        return values.elementwise(convert[tree.value], self.value(tree.parts[0]))

    def _negate(self, tree: Expr) -> Value:
        return values.partwise(Node.__neg__, self.value(tree.parts[0]))

    def _arithmetic(self, tree: Expr) -> Value:
        result = self.value(tree.parts[0])
        for sign, operand in zip(tree.value, tree.parts[1:], strict=True):
            other = self.value(operand)
            if sign in "+-" and self.entity.binding.has_depth:
                result, other = values.alike(result, other)
            result = (
                matrices.product(result, other) if sign == "@" else values.arithmetic(sign, result, other)
            )
        return result

    def _compare(self, tree: Expr) -> Value:
        sides = [(self._operand(part), part) for part in tree.parts]
        return reduce(Node.__and__, map(self._relation, tree.value, sides, sides[1:]))

    def _relation(self, sign: str, left: _Side, right: _Side) -> Node:
        if sign in ("in", "not in"):
            found = self._is_in(left, right)
            return found if sign == "in" else ~found
        for (one, _), (other, tree), way in ((left, right, sign), (right, left, _MIRRORED[sign])):
            if isinstance(one, Comparable):
                is_none = tree.kind == "name" and tree.value.lower() == "none" and isinstance(other, Color)
                if is_none and sign in ("==", "!="):
                    return one.is_none() if sign == "==" else ~one.is_none()
                return one.compared(way, other, self.site)
        return values.compare(sign, self._ordinary(*left), self._ordinary(*right))

    def _is_in(self, item: _Side, whole: _Side) -> Node:
        items, tree = whole
        if isinstance(items, Dynamic):
            return items.contains(item[0], self.site)
        if not isinstance(items, tuple):
            raise WrongKind(f'"in" needs a list after it, not {describe(items)}', "write it like k in [1, 2]")
        return reduce(Node.__or__, (self._relation("==", item, (one, tree)) for one in items))

    def _and(self, tree: Expr) -> Value:
        return reduce(Node.__and__, map(self._condition, tree.parts))

    def _or(self, tree: Expr) -> Value:
        return reduce(Node.__or__, map(self._condition, tree.parts))

    def _not(self, tree: Expr) -> Value:
        return ~self._condition(tree.parts[0])

    def _if(self, tree: Expr) -> Value | Dynamic:
        parts: list[Any] = [
            self._condition(part) if position % 2 else self._operand(part)
            for position, part in enumerate(tree.parts)
        ]
        as_text = any(isinstance(part, Text) for part in parts)
        result = parts.pop()
        while parts:
            condition, first = parts.pop(), parts.pop()
            if not as_text and isinstance(first, Comparable) and (either := first.chosen(condition, result)):
                result = either
            else:
                branches = (self._ordinary(branch, tree, as_text) for branch in (first, result))
                result = values.map_nodes(condition.select, *branches)
        return result

    def _call(self, tree: Expr) -> Value:
        from animc.bind.formulas import calls

        return calls.bind_call(self, tree)

    def _method(self, tree: Expr) -> Value:
        from animc.bind.formulas.lens_images import bind_image

        return bind_image(self, *tree.parts)

    def _member(self, tree: Expr) -> Value | Namespace:
        base, name = self.value_or_namespace(tree.parts[0]), tree.value
        if isinstance(base, Reference) and (part := named_item(base, name)):
            return part
        if isinstance(base, Namespace):
            return base.member(name, self.site)
        if isinstance(base, tuple) and name in ("x", "y", "z")[: len(base)]:
            return base["xyz".index(name)]
        if isinstance(base, Complex | Node) and name in ("re", "im"):
            return getattr(Complex.of(base), name)
        hint = "a point has .x and .y" if values.is_point(base) else None
        hint = "it has .re and .im" if isinstance(base, Complex) else hint
        raise WrongKind(f'{describe(base)} has no "{name}"', hint)

    def _index(self, tree: Expr) -> Value | Namespace:
        if (column := column_named(tree.parts[0], self.site)) is not None:
            return row_value(column, self.number(tree.parts[1]))
        base = self.value_or_namespace(tree.parts[0])
        if isinstance(base, Dynamic):
            key = tree.parts[1]
            item = base.item(self._operand(key), self.site)
            if key.kind in _ITEM_HINTS and not item.ever_exists:
                written = self.formula.text[key.start : key.end]
                raise WrongKind(f"{base.name} never has an item {written}", _ITEM_HINTS[key.kind])
            return item
        if isinstance(base, Reference) and (base.rows is not None or not base.entity.copies):
            base = self._position(base)
        if isinstance(base, Reference | PartReference):
            inner = tree.parts[1]
            is_unknown = inner.kind == "name" and not (
                self.site.scope.find(inner.value) or self._built_in(inner.value)
            )
            if is_unknown and is_text(base):
                hint = f'put quotes around a piece of text, as in {base.name}["{inner.value}"]'
                raise InputError(f'unknown name "{inner.value}"', self.span(inner), hint)
            return indexed(base, self.value(inner), self.site)
        index = self.number(tree.parts[1])
        items = base.channels if isinstance(base, Color) else base
        if not (isinstance(items, tuple) and items):
            raise WrongKind("only a list or an object with copies takes an index")
        if index.constant is not None and 0 <= index.constant < len(items):
            return items[int(index.constant)]
        return values.map_nodes(lambda *nodes: self.graph.pick(index, nodes), *items)

    def _name(self, tree: Expr) -> Value | Namespace:
        name = tree.value
        found = self.site.scope.find(name)
        if found is None:
            found = self._built_in(name)
        if found is None:
            if name in self.site.scope.entity.binding.report.unread_ids:
                raise InputError([])
            from animc.bind.formulas import calls

            raise WrongKind(f'unknown name "{name}"', name_hint(name, self.formula, self.site, calls.NAMES))
        return resolved(found)

    def is_built_in(self, name: str) -> bool:
        return self._built_in(name) is not None

    def _built_in(self, name: str) -> Value | Namespace | None:
        if name == "t":
            return self.graph.t
        if name == "time":
            if self.site.follows_t:
                raise WrongKind('the simulation cannot read "time", which is the video\'s clock', 'use "t"')
            return self.graph.time
        if name in _CONSTANTS:
            if name != "e":
                self.binding.resolver.units.add("angle")
            return self.graph.number(_CONSTANTS[name])
        if name in SCENE_NAMES:
            scene = self.entity.root.values
            if name in ("width", "height"):
                return scene[Document.size][name == "height"]
            return scene[Document.dt] if name == "dt" else duration_of(self.entity.root)
        if name == "self" and self.entity.parent:
            return Reference(self.entity, is_self=True)
        word = name.lower()
        if word in _TRUTHS:
            return self.graph.number(_TRUTHS[word])
        rgba = color.NAMED.get("transparent" if word == "none" else word)
        if rgba is None and (word in ("ink", "paper", "muted") or word.startswith("accent")):
            rgba = self._palette().get(word)
        return None if rgba is None else values.color_of(self.graph, rgba)

    def _palette(self) -> dict[str, Any]:
        space = self.entity.space
        if self.binding.theme.in_progress:
            raise WrongKind("a theme cannot be made of its own colours")
        # A background decides the palette, so it sees the theme's colours as they are without it.
        palette = self.binding.theme.get().palette if space.palette.in_progress else space.palette.get()
        return palette.named()
