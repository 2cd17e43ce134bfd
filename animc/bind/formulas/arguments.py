"""What a call needs in order to bind its arguments, also those that have a variable of their own."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from animc.bind.entity import Binding, Entity, Site
from animc.bind.scope import Namespace
from animc.diagnostics import InputError, Span
from animc.expr.graph import Graph, Node
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.parser import Expr
from animc.expr.signal import Formula
from animc.expr.values import Value, WrongKind, describe


class ArgumentBinder(Protocol):
    formula: Formula
    site: Site
    graph: Graph
    entity: Entity
    binding: Binding
    bind_body: Callable[[Any, Site], Value]

    def at(self, site: Site) -> ArgumentBinder: ...
    def span(self, tree: Expr) -> Span: ...
    def value(self, tree: Expr) -> Value: ...
    def value_or_namespace(self, tree: Expr) -> Value | Namespace: ...
    def number(self, tree: Expr) -> Node: ...


def with_variable(
    binder: ArgumentBinder, name: str, value: Value, round_: Node | None = None
) -> ArgumentBinder:
    """The binder where the name has that value. With `round_`, random draws differ for each value of it."""
    site = binder.site
    rounds = site.rounds if round_ is None else (*site.rounds, round_)
    return binder.at(replace(site, scope=site.scope.inner({name: value}), rounds=rounds))


def drawing_from(binder: ArgumentBinder, number: int) -> ArgumentBinder:
    """Numbers its draws afresh, so that they are the same however often a term is bound."""
    return binder.at(replace(binder.site, draws=itertools.count((number + 1) << 32)))


def require_numbers(value: Value, what: str) -> None:
    if isinstance(value, tuple):
        for item in value:
            require_numbers(item, what)
    elif not isinstance(value, Node | Complex):
        raise WrongKind(f"{what} needs numbers or points, not {describe(value)}")


def variable_name(binder: ArgumentBinder, function: str, formula: Expr, tree: Expr) -> str:
    if tree.kind != "name":
        message = f"the second argument of {function} must be the name of its variable, such as x"
        raise InputError(message, binder.span(tree))
    name = tree.value
    if name in ("t", "time"):
        hint = f"use another letter, as in {function}(f(s), s, ...), and pass {name} as a value"
        raise InputError(f'"{name}" cannot be the variable of {function}', binder.span(tree), hint)
    if name not in formula.names():
        hint = f"write the formula out here, or make it a function and write f({name})"
        message = f'"{name}" does not occur in the first argument of {function}'
        raise InputError(message, binder.span(tree), hint)
    return name
