"""What a call needs of the binder of the formula that it stands in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from animc.bind.entity import Binding, Entity, Site
from animc.bind.scope import Namespace
from animc.diagnostics import Span
from animc.expr.graph import Graph, Node
from animc.expr.parser import Expr
from animc.expr.signal import Formula
from animc.expr.values import Value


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
