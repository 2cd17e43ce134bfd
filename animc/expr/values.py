"""The types of formula values (numbers, lists, colours, text), made of nodes, and their arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from animc import limits, portable_math
from animc.diagnostics import InputError, Span
from animc.expr.graph import Graph, Node
from animc.expr.numbers.complex_numbers import Complex
from animc.immutable import immutable

NO_ITEM = -1.5e308  # pads a list whose length steps change
ADD_Z = 'for three dimensions, add "z" to the view, as in view: {x: [-2, 2], y: [-2, 2], z: [-2, 2]}'


class WrongKind(Exception):
    """A type error in a formula. The caller that knows its place in the file converts it with `at`."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message, self.hint = message, hint

    def at(self, span: Span | None) -> InputError:
        return InputError(self.message, span, self.hint)


@immutable()
class Color:
    """A colour as red, green, blue and alpha."""

    channels: tuple[Node, ...]  # as Rgba


@immutable()
class Text:
    """A text, as the number of its template."""

    number: Node  # the index of its TextTemplate among the scene's


@immutable()
class GradientNodes:
    """A linear or radial colour gradient."""

    colors: tuple[Color, ...]
    angle: Node
    radial: bool


Value = Node | Complex | tuple[Any, ...] | Color | Text | GradientNodes
Point = tuple[Node, Node]
Vector = tuple[Node, ...]  # of two numbers, or three in a view with z


@immutable()
class TemplateField:
    """A place in a text template where a value is filled in."""

    value: Value
    format: str


@immutable()
class TextTemplate:
    """A bound text: plain strings and fields, with each piece of maths as a tuple of LaTeX and fields."""

    parts: tuple[str | TemplateField | tuple[str | TemplateField, ...], ...]
    source: str  # as written, for locating errors
    span: Span | None
    markdown: bool = False  # its plain strings are Markdown


def describe(value: Value) -> str:
    if isinstance(value, tuple):
        return "a point" if is_point(value) else f"a list of {len(value)}"
    if isinstance(value, Complex):
        return "a complex number"
    return {Node: "a number", Color: "a colour", Text: "text", GradientNodes: "a gradient"}[type(value)]


def is_point(value: Value) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(isinstance(item, Node) for item in value)


def as_number(value: Value) -> Node:
    if not isinstance(value, Node):
        hint = "take its .x or .y, or its length(...)" if is_point(value) else None
        hint = "take its .re or .im, or its abs(...)" if isinstance(value, Complex) else hint
        raise WrongKind(f"expected a number, not {describe(value)}", hint)
    return value


def as_scalar(value: Value) -> Node | Complex:
    return value if isinstance(value, Complex) else as_number(value)


def as_point(value: Value) -> Point:
    """A complex number is its place in the plane."""
    if isinstance(value, Complex):
        return value.re, value.im
    if not (isinstance(value, tuple) and is_point(value)):
        hint = f"write it as [x, y]; {ADD_Z}" if is_triple(value) else "write it as [x, y]"
        raise WrongKind(f"expected a point, not {describe(value)}", hint)
    return value[0], value[1]


def is_triple(value: Value) -> bool:
    return isinstance(value, tuple) and len(value) == 3 and all(isinstance(item, Node) for item in value)


def as_triple(value: Value) -> tuple[Node, ...]:
    """A point in space. One of two numbers has z = 0."""
    if isinstance(value, tuple) and is_triple(value):
        return value
    if not (isinstance(value, Complex) or is_point(value)):
        hint = (
            "to blend two points, use lerp(a, b, p)" if isinstance(value, Color) else "write it as [x, y, z]"
        )
        raise WrongKind(f"expected a point, not {describe(value)}", hint)
    x, y = as_point(value)
    return x, y, x.graph.number(0)


def item_suffixes(value: Value, in_space: bool) -> list[str]:
    """For the names of its numbers, such as ".x" or "[3]". Three are a point only in a scene with a space."""
    is_place = is_point(value) or (in_space and is_triple(value))
    return [f".{'xyz'[place]}" if is_place else f"[{place}]" for place, _ in enumerate(nodes_of(value))]


def alike(one: Value, other: Value) -> tuple[Value, Value]:
    """Beside a point in space, a flat one has z = 0."""
    if (is_triple(one) and is_point(other)) or (is_point(one) and is_triple(other)):
        return as_triple(one), as_triple(other)
    return one, other


def as_color(value: Value) -> Color:
    if isinstance(value, tuple) and is_triple(value):
        return Color((*value, value[0].graph.number(1)))
    if not isinstance(value, Color):
        hint = "write a name like red, #e63946 or [230, 57, 70]; for transparency, rgba(230, 57, 70, 0.5)"
        if isinstance(value, Node) and value.constant is None:
            hint = "to show a number as a colour, write colormap(viridis, p), where p runs from 0 to 1"
        raise WrongKind(f"expected a colour, not {describe(value)}", hint)
    return value


def color_of(graph: Graph, rgba: Sequence[float]) -> Color:
    return Color(tuple(map(graph.number, rgba)))


def list_of(items: Sequence[Value], span: Span | None) -> tuple[Value, ...]:
    if not items:
        raise WrongKind("this list is empty")
    # Lists of lists can double at each step, like aliases in a file.
    size = sum(1 for _ in islice(nodes_of(tuple(items)), limits.NODES + 1))
    limits.require_within(size, limits.NODES, "numbers in a list", span)
    return tuple(items)


def padded(lists: Sequence[tuple[Value, ...]], graph: Graph) -> list[tuple[Value, ...]]:
    """Lists of numbers and texts, each made as long as the longest with NO_ITEM."""
    longest, gap = max(lists, key=len), graph.number(NO_ITEM)
    gaps = tuple(Text(gap) if isinstance(item, Text) else gap for item in longest)
    return [(*items, *gaps[len(items) :]) for items in lists]


def nodes_of(value: Value) -> Iterator[Node]:
    """Every node in a value, in order."""
    pending: list[Any] = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Node):
            yield item
        elif isinstance(item, tuple):
            pending += reversed(item)
        elif isinstance(item, Complex):
            pending += (item.im, item.re)
        elif isinstance(item, GradientNodes):
            pending += (item.angle, item.colors)
        else:
            pending.append(item.number if isinstance(item, Text) else item.channels)


def map_nodes(function: Callable[..., Node], *values: Value) -> Any:
    """A value of the same shape as the others, each node made from the nodes in the same place."""
    first = values[0]
    if any(isinstance(value, Color) for value in values):
        return Color(tuple(map(function, *(as_color(value).channels for value in values))))
    alike: Any = values
    if Complex in (kinds := set(map(type, values))) and kinds <= {Complex, Node}:
        numbers = [Complex.of(value) for value in alike]
        return Complex(function(*(z.re for z in numbers)), function(*(z.im for z in numbers)))
    for other in values[1:]:
        uneven = isinstance(first, tuple) and isinstance(other, tuple) and len(first) != len(other)
        if type(other) is not type(first) or uneven:
            raise WrongKind(f"{describe(first)} and {describe(other)} do not go together here")
    if isinstance(first, Node):
        return function(*values)
    if isinstance(first, Text):
        return Text(function(*(text.number for text in alike)))
    if isinstance(first, GradientNodes):
        colors = map_nodes(function, *(ramp.colors for ramp in alike))
        return GradientNodes(colors, function(*(ramp.angle for ramp in alike)), first.radial)
    mapped = (map_nodes(function, *items) for items in zip(*alike, strict=True))
    return BoxNodes(*mapped) if isinstance(first, BoxNodes) else tuple(mapped)


def with_nodes(shape: Value, nodes: Iterable[Node]) -> Any:
    """A value of that shape, made of these nodes in order."""
    remaining = iter(nodes)
    return map_nodes(lambda _: next(remaining), shape)


def shaped_like(value: Value, model: Value) -> Any:
    """The value, which must have the model's shape. Three numbers become a colour where the model is one."""
    shaped = map_nodes(lambda node, _: node, value, model)
    if is_wider(shaped, model):
        raise WrongKind(f"{describe(value)} and {describe(model)} do not go together here")
    return shaped


def is_wider(value: Value, model: Value) -> bool:
    """Whether the value is complex anywhere that the model is real."""
    if isinstance(value, tuple) and isinstance(model, tuple):
        return any(map(is_wider, value, model))
    return isinstance(value, Complex) and isinstance(model, Node)


def _has_complex(value: Value) -> bool:
    return any(map(_has_complex, value)) if isinstance(value, tuple) else isinstance(value, Complex)


def partwise(function: Callable[[Node], Node], value: Value) -> Any:
    """Applies a linear function to each number, and to both parts of a complex one."""
    return map_nodes(function, value) if _has_complex(value) else elementwise(function, value)


def joined(op: str, left: Value, right: Value) -> Value:
    """Two terms of a sum, a product, a least or a greatest as one, item by item if they are lists."""
    if op in _OF_COMPLEX and (_has_complex(left) or _has_complex(right)):
        return _complex_arithmetic(op, left, right)
    return elementwise(lambda a, b: a.apply(op, b), left, right)


_OF_COMPLEX = {
    "+": Complex.__add__,
    "-": Complex.__sub__,
    "*": Complex.__mul__,
    "/": Complex.__truediv__,
    "^": Complex.__pow__,
}


def _common_length(*values: Value) -> int | None:
    """That of the lists among the values, or None if there are none."""
    lengths = {len(value) for value in values if isinstance(value, tuple)}
    if len(lengths) > 1:
        raise WrongKind(f"these lists differ in length: {' and '.join(map(str, sorted(lengths)))}")
    return lengths.pop() if lengths else None


def _complex_arithmetic(sign: str, left: Value, right: Value) -> Value:
    if sign not in _OF_COMPLEX:
        raise WrongKind(f'"{sign}" does not work on a complex number')
    if isinstance(left, Node) and isinstance(right, Node):
        return left.apply(sign, right)
    if (length := _common_length(left, right)) is None:
        return _OF_COMPLEX[sign](Complex.of(as_scalar(left)), Complex.of(as_scalar(right)))
    sides = (side if isinstance(side, tuple) else (side,) * length for side in (left, right))
    return tuple(_complex_arithmetic(sign, a, b) for a, b in zip(*sides, strict=True))


def elementwise(function: Callable[..., Node], *values: Value) -> Any:
    """Applies a function of numbers to numbers, or item by item to lists, broadcasting any numbers."""
    if (length := _common_length(*values)) is None:
        return function(*map(as_number, values))
    return tuple(
        elementwise(function, *(value[i] if isinstance(value, tuple) else value for value in values))
        for i in range(length)
    )


def arithmetic(sign: str, left: Value, right: Value) -> Value:
    for operand in (left, right):
        if not isinstance(operand, Node | Complex | tuple):
            hint = "blend colours with mix(a, b, 0.5)" if isinstance(operand, Color) else None
            raise WrongKind(f'"{sign}" does not work on {describe(operand)}', hint)
    lists = isinstance(left, tuple) + isinstance(right, tuple)
    if sign in ("+", "-") and lists == 1:
        if any(isinstance(operand, Node) and operand.constant == 0 for operand in (left, right)):
            return joined(sign, left, right)
        message = f'"{sign}" cannot join {describe(left)} and {describe(right)}'
        if isinstance(left, Complex) or isinstance(right, Complex):
            raise WrongKind(message, "write [z.re, z.im] for a point, or p.x + p.y*1i for a complex number")
        raise WrongKind(message, "write the number as a point too, like [0, g]")
    if sign == "*" and lists == 2:
        raise WrongKind(
            "two lists cannot be multiplied", "use dot(a, b) or cross(a, b), or M @ v for a matrix"
        )
    if (sign in ("/", "//") and isinstance(right, tuple)) or (sign == "^" and lists):
        hint = "for the size of a vector, use length(v); for each item, write [x^2 for x in list]"
        if any(isinstance(side, tuple) and side and isinstance(side[0], tuple) for side in (left, right)):
            hint = "for a matrix, write M @ M or inverse(M)"
        raise WrongKind(f'"{sign}" needs a number here, not a list', hint)
    if _has_complex(left) or _has_complex(right):
        return _complex_arithmetic(sign, left, right)
    if sign == "//":
        return elementwise(lambda a, b: (a / b).apply("floor"), left, right)
    return elementwise(power if sign == "^" else lambda a, b: a.apply(sign, b), left, right)


def power(base: Node, exponent: Node) -> Node:
    if exponent.constant == 2:
        return base * base
    if exponent.constant == 3:
        return base * base * base
    return base.graph.call(portable_math.power, base, exponent)


def compare(sign: str, left: Value, right: Value) -> Node:
    if sign in ("==", "!=") and not (isinstance(left, Node) and isinstance(right, Node)):
        equal = list(nodes_of(map_nodes(lambda a, b: a.apply("==", b), left, right)))
        same = equal[0]
        for part in equal[1:]:
            same = same * part
        return same.truth() if sign == "==" else ~same
    a, b = as_number(left), as_number(right)
    return b.apply(sign.replace(">", "<"), a) if ">" in sign else a.apply(sign, b)


def blend(a: Value, b: Value, p: Node) -> Value:
    """Linear interpolation that gives exactly a at p = 0 and exactly b at p = 1."""
    if isinstance(a, Color) or isinstance(b, Color):
        a, b = _visible_hue(as_color(a), as_color(b)), _visible_hue(as_color(b), as_color(a))
    elif isinstance(a, Text):
        raise WrongKind("text cannot be blended")
    return map_nodes(lambda x, y: p.apply("==", 1).select(y, x + (y - x) * p), a, b)


def _visible_hue(color: Color, other: Color) -> Color:
    """The colour, with the other's RGB if it is fully transparent, so that a fade avoids black."""
    alpha = color.channels[3]
    hue = (
        alpha.select(own, borrowed) for own, borrowed in zip(color.channels[:3], other.channels, strict=False)
    )
    return Color((*hue, alpha))


def rotated(point: Point, angle: Node) -> Point:
    """The point rotated about the origin by an angle in radians."""
    if angle.constant == 0:
        return point
    sin, cos = angle.graph.call(portable_math.sin, angle), angle.graph.call(portable_math.cos, angle)
    return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos


class BoxNodes(NamedTuple):
    """An object's bounding box. Its sides are named as they are seen on screen."""

    left: Node
    top: Node
    right: Node
    bottom: Node
    baseline: Node  # of a text
    exists: Node  # false once the object is removed, and while it has no copies
