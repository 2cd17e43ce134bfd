"""The `model` of the scene or of an object: variables, equations, derived values and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from animc.bind.entity import Entity
from animc.bind.formulas.signals import ANY, bind_keeping_px, bind_signal
from animc.bind.lazy import Lazy
from animc.bind.physics.system import Motion, Rate
from animc.bind.scope import UserFunction
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.parser import Expr, parse
from animc.expr.signal import Signal
from animc.expr.state import Slot
from animc.expr.tokens import FormulaError
from animc.expr.values import (
    Value,
    WrongKind,
    alike,
    describe,
    is_wider,
    item_suffixes,
    map_nodes,
    nodes_of,
    shaped_like,
)
from animc.schema.forms import Word

_LEIBNIZ = re.compile(r"d(?P<second>\^?2|²)?(?P<name>\w+) ?/ ?dt(?:\^?2|²)?")
_EXAMPLES = (
    "write a name like E, an equation like y' or y'', a starting value like y(0), or a function like f(a, b)"
)


class Variable:
    """A number, point or other value that equations or events change."""

    def __init__(self, entity: Entity, name: str, word: Word) -> None:
        self.entity, self.name, self.word = entity, name, word
        self.order = 0
        self.equation: Lazy[Value] | None = None
        self.starts: dict[int, Lazy[Value]] = {}  # by the number of primes
        # The variable itself and, if it is of second order, its first derivative.
        self.derivatives: Lazy[list[Value]] = entity.lazy(name, word.span, self._make_slots, once=True)

    def derivative(self, primes: int) -> Value:
        return self.derivatives.get()[primes]

    def _make_slots(self) -> list[Value]:
        shape = self.starts[min(self.starts)].get() if self.starts else self.entity.graph.number(0)
        if id(self.word) in self.entity.binding.complex_variables:
            shape = _as_complex(shape)
        return [self._slots(self.name + "'" * primes, shape) for primes in range(max(1, self.order))]

    def _slots(self, name: str, shape: Value) -> Value:
        suffixes = iter(_suffixes(shape, self.entity.binding.has_depth))
        entity, span = self.entity, self.word.span

        def slot(name: str) -> Slot:
            if entity.cells:
                return entity.graph.slot(f"{entity.name}.{name}", entity.cells, span=span)
            return entity.slot(name, span)

        return map_nodes(lambda _: entity.graph.read(slot(name + next(suffixes))), shape)

    def add_to_system(self) -> None:
        entity, system = self.entity, self.entity.binding.system
        for primes, start in self.starts.items():
            if primes >= max(1, self.order):
                hint = f"give {self.name}'' an equation, or remove this line"
                raise InputError(
                    f"{self.name}' has a start only in a second-order equation", start.span, hint
                )
        derivatives = [[node.data for node in nodes_of(derivative)] for derivative in self.derivatives.get()]
        for primes, slots in enumerate(derivatives):
            for slot, start_value in zip(slots, self._parts(self.starts.get(primes)), strict=True):
                system.variable(slot, start_value, shown=True)
        system.variable_groups.append(tuple(slot for slots in derivatives for slot in slots))
        if self.equation:
            for *slots, change in zip(*derivatives, self._parts(self.equation), strict=True):
                change = entity.present.select(change, 0)
                if self.order == 1:
                    system.rates.append(Rate(slots[0], change))
                else:
                    system.motions.append(Motion(slots[0], slots[1], change))
                    entity.velocities.append(slots[1])

    def _parts(self, lazy: Lazy[Value] | None) -> Iterator[Node]:
        """The value, part by part like the variable. A plain 0 serves for any shape."""
        shape, zero = self.derivative(0), self.entity.graph.number(0)
        value = lazy.get() if lazy else zero
        if lazy is None or value is zero:
            return (zero for _ in nodes_of(shape))
        if is_wider(value, shape):
            self.entity.binding.complex_variables.add(id(self.word))  # the scene is then bound again
            return (zero for _ in nodes_of(shape))
        try:
            return nodes_of(
                shaped_like(alike(value, shape)[0] if self.entity.binding.has_depth else value, shape)
            )
        except WrongKind:
            hint = None if self.starts else f"say what it starts as, like {self.name}(0): [0, 0]"
            message = f"this is {describe(value)}, but {self.name} is {describe(shape)}"
            raise InputError(message, lazy.span, hint) from None


def _as_complex(shape: Value) -> Value:
    if isinstance(shape, tuple):
        return tuple(map(_as_complex, shape))
    return Complex.of(shape) if isinstance(shape, Node) else shape


def _suffixes(shape: Value, in_space: bool) -> list[str]:
    if isinstance(shape, Complex):
        return [".re", ".im"]
    if isinstance(shape, Node):
        return [""]
    return list(item_suffixes(shape, in_space))


def declare_model(entity: Entity) -> list[Variable]:
    """Puts the model's names in the entity's scope. The variables come in the order of their equations."""
    variables: dict[str, Variable] = {}
    report = entity.binding.report
    written = {(entity.scope_at(word.span), word.text.replace('"', "''")) for word, _ in entity.spec.model}
    for word, signal in entity.spec.model:
        with report.collecting():
            name, scope = word.text, entity.scope_at(word.span)
            if "'" not in name and {(scope, f"{name}'"), (scope, f"{name}''")} & written:
                hint = f'if this is the value that it starts with, write "{name}(0)"'
                raise InputError(f"{name} has both a formula and an equation", word.span, hint)
            _declare(entity, word, signal, variables)
    for variable in variables.values():
        scope = entity.scope_at(variable.word.span)
        with report.collecting():
            for primes in range(max(1, variable.order)):
                name = variable.name + "'" * primes
                scope.define(
                    name,
                    entity.lazy(name, variable.word.span, partial(variable.derivative, primes)),
                    variable.word.span,
                )
            if variable.equation:
                scope.define(variable.name + "'" * variable.order, variable.equation, variable.word.span)
    return list(variables.values())


def check_functions(entity: Entity) -> None:
    """Finds unknown names even in a function that nothing calls. Other mistakes depend on its arguments."""
    for name, function in entity.names.items():
        if isinstance(function, UserFunction):
            scope = function.scope.inner(dict.fromkeys(function.parameters, entity.graph.t))
            try:
                bind_keeping_px(function.body, ANY, entity.site(name, True, scope))
            except (InputError, RecursionError) as error:
                for found in getattr(error, "diagnostics", ()):
                    if found.message.startswith("unknown "):
                        entity.binding.report.error(found.message, found.span, found.hint)


def _declare(entity: Entity, word: Word, signal: Signal, variables: dict[str, Variable]) -> None:
    tree = _parse_key(word)
    scope, sees = entity.scope_at(word.span), entity.scope_at(signal.span)
    name = tree.value.rstrip("'")
    primes = len(tree.value) - len(name)
    is_start = tree.kind == "call" and [(part.kind, part.value) for part in tree.parts] == [("number", 0)]
    if tree.kind == "call" and not is_start:
        parameters = tuple(part.value for part in tree.parts)
        if (
            primes
            or any(part.kind != "name" for part in tree.parts)
            or len(set(parameters)) < len(parameters)
        ):
            raise InputError(f'"{word.text}" cannot be defined', word.span, _EXAMPLES)
        if reserved := {"time", "dt"} & set(parameters):
            raise InputError(f'"{min(reserved)}" cannot be the name of an argument', word.span, "rename it")
        scope.define(name, UserFunction(parameters, signal, sees), word.span)
        return
    stream = tree.value + "(0)" * is_start
    bind: Any = bind_signal if is_start or primes else bind_keeping_px
    lazy = entity.lazy(
        stream, word.span, lambda: bind(signal, ANY, entity.site(f"model.{stream}", True, sees))
    )
    if not (is_start or primes):
        scope.define(name, lazy, word.span)
        return
    if primes > 2 - is_start:
        hint = f"for a third derivative, name the second: {name}'': a, and a': ..."
        raise InputError("equations go up to the second order", word.span, hint)
    variable = variables.setdefault(name, Variable(entity, name, word))
    if primes in variable.starts if is_start else variable.equation:
        what = "starting values" if is_start else "equations"
        raise InputError(f"{name} has two {what}", word.span, "keep one of them")
    if is_start:
        variable.starts[primes] = lazy
    else:
        variable.order, variable.equation = primes, lazy
        variables[name] = variables.pop(name)


def _parse_key(word: Word) -> Expr:
    try:
        tree = parse(word.text.replace('"', "''"))
    except FormulaError:
        tree = None
    if leibniz := _LEIBNIZ.fullmatch(word.text):
        primed = leibniz["name"] + "'" * (2 if leibniz["second"] else 1)
        raise InputError("a derivative is written with primes", word.span, f"write {primed}")
    if tree is None or tree.kind not in ("name", "call"):
        raise InputError(f'"{word.text}" cannot be defined', word.span, _EXAMPLES)
    return tree
