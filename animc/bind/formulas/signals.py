"""Binds a signal (a formula, a list, keyframes or text) to the kind of value that its key needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from animc.bind.bounding_boxes import box_around
from animc.bind.entity import Site, Tween
from animc.bind.formulas.expressions import FormulaBinder
from animc.bind.formulas.kinds import of_kind, require_in_range
from animc.bind.formulas.references import named_copies, not_removed, reduced_entities
from animc.bind.formulas.space_values import in_space
from animc.bind.scope import Dynamic, Namespace
from animc.bind.timing import duration_of, end_of_t
from animc.diagnostics import InputError, Span, did_you_mean
from animc.expr import easing, stateful_ops, values
from animc.expr.functions import polar
from animc.expr.graph import Node
from animc.expr.keyframes import Ease, keyed, same_instant
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.program import constant_value
from animc.expr.signal import (
    Formula,
    Keyframes,
    Latex,
    Listed,
    Placeholder,
    Polar,
    Signal,
    WrittenGradient,
    WrittenText,
    part_of,
)
from animc.expr.values import (
    GradientNodes,
    TemplateField,
    Text,
    TextTemplate,
    Value,
    WrongKind,
    describe,
    nodes_of,
)
from animc.schema.forms import Kind, SignalForm
from animc.text.numerals import SI_FORMAT

ANY = SignalForm(Kind.ANY)
_ANGLE, _NUMBER, _COLOR = SignalForm(Kind.ANGLE), SignalForm(Kind.NUMBER), SignalForm(Kind.COLOR)
_ITEM_KINDS = {Kind.POINTS: Kind.POINT, Kind.ANGLES: Kind.ANGLE}
_IN_PIXELS = (Kind.PIXELS, Kind.DASHES, Kind.AREA)


def binder_for(formula: Formula, site: Site) -> FormulaBinder:
    return FormulaBinder(formula, site, lambda body, inside: bind_keeping_px(body, ANY, inside))


def bind_signal(signal: Signal, form: SignalForm, site: Site) -> Any:
    """The signal's value, with lengths in px turned into the units of the view that it is in."""
    if form.kind in (Kind.POINT, Kind.LENGTH) and site.scope.entity.space.in_pixels:
        _refuse_percent(signal)
    value, space, graph = bind_keeping_px(signal, form, site), site.scope.entity.space, site.graph
    is_deep = (form.kind in (Kind.POINT, Kind.POINTS) or form.in_depth) and site_in_space(site)
    is_deep |= form.kind is Kind.ANY and space.has_depth and values.is_triple(value)
    if form.kind in _IN_PIXELS:
        value = values.map_nodes(lambda node: graph.replace(node, graph.px, graph.number(1)), value)
    elif is_deep:
        value = space.resolve_points(value)
    elif form.kind is Kind.POINTS:
        value = tuple((space.resolve_px(x), space.resolve_px(y, axis=1)) for x, y in value)
    elif values.is_point(value) and form.kind not in (Kind.RANGE, Kind.ANGLES):
        value = space.resolve_px(value[0]), space.resolve_px(value[1], axis=1)
    else:
        is_height = site.stream[1].rpartition(".")[2] == "y"  # of a curve, a series, bounds or a body
        value = space.resolve_px(value, axis=int(is_height))
    if form.constant and any(node.varies for node in nodes_of(value)):
        site.scope.entity.binding.changes.require_unchanged(value, signal.span)
        raise InputError(
            "this value must not change over time", signal.span, "use only numbers and params here"
        )
    if form.constant:
        value = values.map_nodes(_folded, value)
        identity, key = site.stream
        is_setting = not identity and key in site.scope.entity.spec.keys
        if is_setting and any(node.op != "constant" for node in nodes_of(value)):
            raise InputError(f'"{key}" must be known before the simulation runs', signal.span)
    return value


def site_in_space(site: Site) -> bool:
    """Whether points have three numbers there. A stage's forces are for all that is inside it."""
    entity = site.scope.entity
    if entity.binding.has_depth and entity.inside and site.stream[1].startswith("forces"):
        return any(one.spec.has_depth for one in entity.subtree())
    return entity.space.has_depth


def _refuse_percent(signal: Signal) -> None:
    """Here 50% would be half a pixel."""
    for item in signal.items if isinstance(signal, Listed) else (signal,):
        if isinstance(item, Formula) and (item.tree.kind, item.tree.value) == ("unit", "%"):
            hint = "write a share of the screen like width/2 or 0.3*height"
            raise InputError('only "area" measures the screen in %', item.span, hint)


def _folded(node: Node) -> Node:
    """The node as a constant, if it is one."""
    number = constant_value(node)
    return node if number is None else node.graph.number(number)


def bind_keeping_px(signal: Signal, form: SignalForm, site: Site) -> Any:
    """The signal's value with `px` left as a symbol, so that it can be used in any view."""
    resolver = site.scope.entity.binding.resolver
    try:
        if isinstance(signal, Keyframes):
            return _keyframes(signal, form, site)
        if form is ANY and isinstance(signal, Formula) and signal.tree.kind == "number":
            return site.graph.number(signal.tree.value)  # long lists are mostly these
        with resolver.noting_units() as units:
            value = _plain(signal, form.kind, site)
            value = (site_in_space(site) and in_space(value, form)) or of_kind(value, form.kind)
        for node in dict.fromkeys(nodes_of(value)):
            if (number := constant_value(node)) is not None:
                require_in_range(number, form, "angle" in units)
        return value
    except WrongKind as error:
        raise InputError(error.message, _span_of(signal), form.hint or error.hint) from None


def mentions(signal: Signal, name: str) -> bool:
    """Whether it reads the name as written. Keyframes read `t` unless they are over something else."""
    if isinstance(signal, Formula):
        return name in signal.tree.names()
    if isinstance(signal, Keyframes):
        return name == "t" if signal.over is None else mentions(signal.over, name)
    if isinstance(signal, Polar):
        return mentions(signal.speed, name) or mentions(signal.angle, name)
    return isinstance(signal, Listed) and any(mentions(item, name) for item in signal.items)


def _span_of(signal: Signal) -> Span:
    if isinstance(signal, Formula) and signal.tree.end - signal.tree.start < len(signal.text) - 2:
        return part_of(signal.span, signal.text, signal.tree.start, signal.tree.end)
    return signal.span


def _plain(signal: Signal, kind: Kind, site: Site) -> Value:
    """Binds any signal but keyframes."""
    if isinstance(signal, Formula) and signal.tree.kind == "list" and kind in (Kind.AREA, *_ITEM_KINDS):
        signal = Listed(tuple(signal._replace(tree=part) for part in signal.tree.parts), signal.span)
    if isinstance(signal, Listed) and len(signal.items) == 1:
        (item,) = signal.items
        if isinstance(item, Formula) and item.tree.kind == "for":
            signal = item._replace(tree=item.tree._replace(kind="list", value=None, parts=(item.tree,)))
    match signal:
        case Formula() if kind is Kind.EQUATION:
            return _formula(_left_minus_right(signal), site)
        case Formula() | Listed() | Polar() | WrittenGradient() if kind is Kind.TARGET:
            return _target(signal, site)
        case Formula() if kind is Kind.PLACE:
            with binder_for(signal, site).as_origin() as binder:
                found = binder.value_or_namespace(signal.tree)
                found = found.as_value(site) if isinstance(found, Dynamic) else found
                return found.box(site) if isinstance(found, Namespace) else found
        case Formula():
            return _per_copy(signal, site) if kind is Kind.PER_COPY else _formula(signal, site)
        case Listed() if kind is Kind.ITEMS:
            return _items(signal, site)
        case Listed() if kind is Kind.AREA:
            return tuple(_area(signal, site))
        case Listed():
            form = SignalForm(_ITEM_KINDS[kind]) if kind in _ITEM_KINDS else ANY
            return values.list_of([bind_keeping_px(item, form, site) for item in signal.items], signal.span)
        case Polar():
            return polar(
                bind_keeping_px(signal.speed, _NUMBER, site), bind_keeping_px(signal.angle, _ANGLE, site)
            )
        case WrittenGradient():
            colors = tuple(bind_keeping_px(color, _COLOR, site) for color in signal.colors)
            angle = bind_keeping_px(signal.angle, _ANGLE, site) if signal.angle else site.graph.number(0)
            return GradientNodes(colors, angle, signal.radial)
        case WrittenText():
            parts = tuple(_template_part(part, site) for part in signal.parts)
            return site.scope.entity.binding.text(
                TextTemplate(parts, signal.text, signal.span, signal.markdown)
            )
    raise InputError([])  # it could not be read, and that has been reported


def _formula(formula: Formula, site: Site) -> Value:
    with binder_for(formula, site).as_origin() as binder:
        return binder.value(formula.tree)


def dynamic_value(signal: Signal, site: Site) -> Dynamic | None:
    """The signal as a traced program's value, if it is one."""
    if not (site.scope.entity.root.spec.has_records and isinstance(signal, Formula)):
        return None
    if signal.tree.kind not in ("name", "member", "index", "if"):
        return None
    with binder_for(signal, site).as_origin() as binder:
        found = binder.value_or_namespace(signal.tree)
    return found if isinstance(found, Dynamic) else None


def _left_minus_right(equation: Formula) -> Formula:
    tree = equation.tree
    if tree.kind != "compare":
        raise WrongKind('an equation has two sides, with "==" between them', "write it like x^2 + y^2 == 4")
    if tree.value != ("==",):
        hint = 'to shade a region, use "fill_to", or a field with a "fill" such as red if x < y else none'
        raise WrongKind('an equation has one "==", and no other comparison', hint)
    return equation._replace(tree=tree._replace(kind="arithmetic", value=("-",)))


def _target(signal: Signal, site: Site) -> values.BoxNodes:
    if isinstance(signal, Formula) and signal.tree.kind == "list":
        signal = Listed(tuple(signal._replace(tree=part) for part in signal.tree.parts), signal.span)
    if isinstance(signal, Listed) and signal.items:
        return box_around([_target(item, site) for item in signal.items], site)
    if isinstance(signal, Formula):
        with binder_for(signal, site).as_origin() as binder:
            if isinstance(found := binder.value_or_namespace(signal.tree), Namespace):
                return found.box(site)
    raise WrongKind(
        "expected the id of an object", 'write one such as title or dot[3]; a point goes under "at"'
    )


def _per_copy(formula: Formula, site: Site) -> Node:
    """A number for each of the copies that it names, even where they all have the same."""
    over = named_copies(formula.tree, site)
    if over is None:
        raise WrongKind("this names no copies", "write something like gas.speed, where gas has a count")
    node = values.as_number(_formula(formula, replace(site, reducing=over)))
    node = node if node.each else node + 0 * stateful_ops.each(site.graph.read(over.index), over)
    if site.scope.copies:  # each copy of the plot finds its own values by their rows
        return node
    return stateful_ops.only_where(not_removed(reduced_entities(formula.tree, site), over, site), node)


def _items(signal: Listed, site: Site) -> tuple[Value, ...]:
    """If one word means nothing, as in [a, e, red], all words but the scene's own names are text."""
    words = {
        place: binder_for(item, site)
        for place, item in enumerate(signal.items)
        if isinstance(item, Formula) and item.tree.kind == "name" and site.scope.find(item.tree.value) is None
    }
    if all(binder.is_built_in(binder.formula.tree.value) for binder in words.values()):
        words = {}
    binding = site.scope.entity.binding
    return tuple(
        binding.plain_text(words[place].formula.text.strip(), item.span)
        if place in words
        else bind_keeping_px(item, ANY, site)
        for place, item in enumerate(signal.items)
    )


def _area(signal: Listed, site: Site) -> Iterator[Node]:
    entity = site.scope.entity
    for position, item in enumerate(signal.items):
        with entity.binding.resolver.noting_units() as units:
            node = bind_keeping_px(item, _NUMBER, site)
        yield node * entity.space.size[position % 2] if "%" in units else node


def _template_part(part: str | Placeholder | Latex, site: Site, in_maths: bool = False) -> Any:
    if isinstance(part, Latex):
        return tuple(_template_part(inner, site, in_maths=True) for inner in part.parts)
    if isinstance(part, str):
        return part
    if recorded := dynamic_value(part.formula, site):
        with binder_for(part.formula, site).as_origin():
            value, left = recorded.in_text(site, part.format)
        part = part._replace(format=left)
    else:
        value = bind_signal(part.formula, ANY, site)
    leaves = value if isinstance(value, tuple) else (value,)
    if not all(isinstance(leaf, Node | Text | Complex) for leaf in leaves):
        hint = "show its entries one by one, as in {M[0][1]}" if isinstance(leaves[0], tuple) else None
        raise InputError(f"{describe(value)} cannot be shown as text", part.formula.span, hint)
    is_text = any(isinstance(leaf, Text) for leaf in leaves)
    try:
        if is_text or not SI_FORMAT.fullmatch(part.format):
            format("" if is_text else 0 if part.format[-1:] in tuple("bdoxX") else 0.0, part.format)
    except ValueError:
        message = f'the format "{part.format}" does not suit {describe(value)}'
        raise InputError(message, part.formula.span) from None
    if any(isinstance(leaf, Complex) for leaf in leaves):
        texts = tuple(_complex_text(Complex.of(values.as_scalar(z)), part, site, in_maths) for z in leaves)
        return TemplateField(texts if isinstance(value, tuple) else texts[0], "")
    return TemplateField(value, part.format)


def _complex_text(z: Complex, part: Placeholder, site: Site, in_maths: bool) -> Text:
    """Such as 3 − 4i, with the format for each part. A part that is only the other's rounding shows as 0."""
    re, im = ((abs(a) < 1e-14 * abs(b)).select(0, a) for a, b in ((z.re, z.im), (z.im, z.re)))
    size = TemplateField(abs(im), part.format.replace("+", ""))

    def with_sign(sign: str) -> Node:
        parts = (TemplateField(re, part.format), f" {sign} ", size, "i")
        template = TextTemplate((parts,) if in_maths else parts, part.formula.text, part.formula.span)
        return site.scope.entity.binding.text(template).number

    return Text((im < 0).select(with_sign("-" if in_maths else "−"), with_sign("+")))


def _keyframes(signal: Keyframes, form: SignalForm, site: Site) -> Value:
    graph, scene = site.graph, site.scope.entity.root
    times: list[Node] = []
    for key in signal.keys:
        if key.time is None:
            end = end_of_t(scene) if site.follows_t or _is_t(signal.over) else duration_of(scene)
            times.append(end.apply("max", times[-1]))
            continue
        time = bind_keeping_px(key.time, _NUMBER, site)
        if signal.last_is_duration and times:
            if (time < 0).constant:
                raise InputError("a duration cannot be negative", key.time.span)
            time += times[-1]
        times.append(time)
    slack = same_instant(times)
    for (earlier, later), key in zip(pairwise(times), signal.keys[1:], strict=True):
        if (later < earlier - slack).constant:
            message = f"this key at {later.data:g} comes after one at {earlier.data:g}"
            raise InputError(
                message, key.time.span if key.time else signal.span, "put the keys in order of time"
            )
    clock = graph.t if site.follows_t else graph.time
    now = bind_keeping_px(signal.over, _NUMBER, site) if signal.over else clock
    keyed_values = [bind_keeping_px(key.value, form, site) for key in signal.keys]
    eases = [bind_ease(key.ease, site) for key in signal.keys]
    steps = form.kind is Kind.BOOLEAN or all(_is_truth(key.value) for key in signal.keys)
    moves = len(times) > 1 and keyed_values[-1] != keyed_values[-2]
    if moves and not signal.repeat and (end_time := times[-1].constant) is not None:
        scene.binding.tweens.append(Tween(now, end_time, signal.span))
    return keyed(now, times, keyed_values, eases, signal.repeat, steps)


def _is_t(signal: Signal | None) -> bool:
    return isinstance(signal, Formula) and signal.text.strip() == "t"


def _is_truth(signal: Signal) -> bool:
    return isinstance(signal, Formula) and signal.text.lower() in ("true", "false")


def bind_ease(formula: Formula | None, site: Site) -> Ease:
    if formula is None:
        return Ease(easing.EASINGS["linear"])
    tree = formula.tree
    if tree.kind == "name" and tree.value in easing.EASINGS:
        return Ease(easing.EASINGS[tree.value])
    if tree.kind == "call" and tree.value == "cubic_bezier" and len(tree.parts) == 4:
        points = tuple(map(binder_for(formula, site).number, tree.parts))
        if any(((x < 0) | (x > 1)).constant for x in points[::2]):
            raise InputError("the first and third numbers of cubic_bezier must be from 0 to 1", formula.span)
        return Ease(easing.cubic_bezier, points)
    hint = did_you_mean(formula.text, [*easing.EASINGS, "cubic_bezier(a, b, c, d)"])
    raise InputError(f'unknown easing "{formula.text}"', formula.span, hint or "try linear or ease_in_out")
