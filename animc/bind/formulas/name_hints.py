"""Hints for an unknown name or function in a formula."""

from __future__ import annotations

from collections.abc import Collection

from animc import color
from animc.bind.entity import Entity, Site
from animc.bind.formulas.references import COPY_NAMES, Reference
from animc.bind.scope import UserFunction
from animc.diagnostics import did_you_mean
from animc.expr.signal import Formula
from animc.expr.values import ADD_Z
from animc.schema.common_forms import ANCHORS, TARGET
from animc.schema.document import Document
from animc.schema.forms import Kind, SignalForm
from animc.schema.objects import AreaKeys, ObjectSpec

# Names from textbooks and other languages, with how formulas write them.
_FUNCTIONS = {
    "log": "write ln(x) or log10(x)",
    "lg": "write log10(x)",
    **dict.fromkeys(("log2", "ld", "lb"), "write ln(x)/ln(2)"),
    "tg": "write tan(x)",
    **dict.fromkeys(("cot", "ctg", "cotan"), "write 1/tan(x)"),
    "sec": "write 1/cos(x)",
    **dict.fromkeys(("csc", "cosec"), "write 1/sin(x)"),
    "arcsin": "write asin(x)",
    "arccos": "write acos(x)",
    **dict.fromkeys(("arctan", "arctg"), "write atan(x)"),
    "arctan2": "write atan2(y, x)",
    "coth": "write 1/tanh(x)",
    "asinh": "write ln(x + sqrt(x^2 + 1))",
    "acosh": "write ln(x + sqrt(x^2 - 1))",
    "atanh": "write ln((1 + x)/(1 - x))/2",
    "sinc": "write sin(x)/x if x != 0 else 1",
    "pow": "write a^b",
    "sqr": "write x^2 for the square, or sqrt(x) for the root",
    "cbrt": "write sign(x)*abs(x)^(1/3)",
    "int": "write floor(x)",
    **dict.fromkeys(("norm", "mag"), "write length(v)"),
    **dict.fromkeys(("integrate", "quad"), "write integral(x^2, x, 0, 3)"),
    "diff": "write derivative(x^2, x, 3)",
    **dict.fromkeys(("comb", "ncr", "choose"), "write binom(n, k)"),
    **dict.fromkeys(("laplacian", "lap", "del2"), "in a grid, write laplace(u)"),
    "grad": "in a grid, write gradient(u)",
    "div": "in a grid, write gradient(v.x).x + gradient(v.y).y; to divide whole numbers, write a // b",
    "erfc": "write 1 - erf(x)",
    "gamma": "write integral(s^(x - 1)*exp(-s), s, 0, inf)",
    "inv": "write inverse(M)",
    "trace": "write M[0][0] + M[1][1]",
    **dict.fromkeys(("std", "stdev"), "write sqrt(sum((v - mean(L))^2 for v in L)/(len(v for v in L) - 1))"),
    "lcm": "write a*b/gcd(a, b)",
    **dict.fromkeys(("re", "real", "im", "imag"), "write z.re or z.im"),
    "complex": "write x + y*1i",
    "hypot": "write length([x, y])",
    "mod": "write a % b",
    **dict.fromkeys(("uniform", "rand"), "write random(a, b)"),
    **dict.fromkeys(("avg", "average"), "write mean([a, b])"),
}
_COLOR = "write a colour's English name, such as red, or a code such as #e63946"
# What to say of a lone unknown word under these keys.
_EXPECTED = {
    **dict.fromkeys(("fill", "stroke", "background"), _COLOR),
    "at": "write a point, such as [width/2, height/2]",
    "visible": "write true, false or a condition",
}
INFINITY = ("inf", "infinity")
_NUMBERS = ("time", "dt", "duration", "width", "height", "pi", "tau", "true", "false")
_COLORS = ("ink", "paper", "muted", "accent1", *color.NAMED)
_PART_OF = {"x": "at", "y": "at", "vx": "velocity", "vy": "velocity", "vz": "velocity", "speed": "velocity"}
_DEFINE = 'define it under "params" or "model"'


def function_hint(name: str, site: Site, built_in: Collection[str]) -> str:
    own = [
        key
        for scope in site.scope.outwards()
        for key, meaning in scope.names.items()
        if isinstance(meaning, UserFunction)
    ]
    if name.endswith("'") and name[:-1] in own:
        return f"for the slope at 2, write derivative({name[:-1]}(x), x, 2)"
    return (
        did_you_mean(name, own)
        or _FUNCTIONS.get(name.lower())
        or did_you_mean(name, built_in)
        or f'define it under "model", as in {name}(x): 2*x'
    )


def name_hint(name: str, formula: Formula, site: Site, functions: Collection[str]) -> str:
    entity, stream = site.scope.entity, site.stream[1]
    known = [key for scope in site.scope.outwards() for key in scope.names]
    if isinstance(site.scope.find(name, function=True), UserFunction):
        return f"it is a function: write {name}(...)"
    if f" // {name}" in formula.text and not did_you_mean(name, known):
        from animc.expr.typos import COMMENT_HINT

        return f"{COMMENT_HINT}; or {_DEFINE}"
    if hint := _hint_for_local(name, entity):
        return hint
    if stream.startswith("fits.") and stream.endswith(".formula") and name == formula.text:
        return 'write the formula out, such as a*x + b, and list its parameters under "guess"'
    if name in functions:
        return f"it is a function: write {name}(...); or, for a value of your own, {_DEFINE}"
    if stream == "area" and entity.spec.given.get(AreaKeys.area) is formula and formula.tree.kind != "list":
        near = did_you_mean(formula.text, [*ANCHORS, *known])
        return near or f"write one of {', '.join(ANCHORS)}, or [left, top, width, height]"
    if getattr(entity.spec.keys.get(stream), "form", None) is TARGET:
        ids = [one.id for one in entity.root.subtree() if one.id]
        ids += [key for key in known if isinstance(site.scope.find(key), Reference)]  # those of a definition
        return did_you_mean(name, ids) or f'give the object that you mean "id: {name}"'
    if entity.cells and (name.startswith(("nabla", "Δ")) or name.endswith(("_x", "_xx"))):
        return f"for derivatives in space, write gradient(u) or laplace(u); or {_DEFINE}"
    for word, table in entity.root.spec.get(Document.data):
        if table.record and name in table.record.variables:
            return f"for the program's variable, write {word.text}.{name}"
    if name == "i":
        copy = "for the number of a copy, write index; " if entity.copies else ""
        return f"{copy}for the imaginary unit, write 1i; or {_DEFINE}"
    if name in INFINITY:
        return "only a limit of an integral can be endless; here, write a number that is large enough"
    if name in COPY_NAMES:
        return COPY_NAMES[name]
    if name == "x" and stream.startswith("series"):
        return 'a series runs over t; for a graph of x, put {type: curve, y: ...} under "objects"'
    if name == "z" and (entity.samples or stream.startswith("forces")) and not entity.space.has_depth:
        return f"{_DEFINE}; {ADD_Z}"
    if name in ("x", "y", "z") and stream == "axis":
        return f"write it as a direction: {[int(name == one) for one in 'xyz']}"
    if name in ("x", "y", "z", "u", "v") and "mesh" in entity.spec.keys and entity.samples:
        return 'a surface\'s "z" is a formula of x and y, and its "point" a formula of u and v'
    if name in ("x", "u") and entity.samples:
        return 'a curve\'s "y" is a formula of x, and its "point" a formula of u'
    key = _PART_OF.get(name, name)
    is_own = key in entity.spec.spans or (name in _PART_OF and entity.is_body)
    if entity.parent and key != stream and is_own and key in entity.values.lazies:
        return f"for this object's own, write self.{name}; or {_DEFINE}"
    if name.endswith("'") and (variable := name.rstrip("'")) in known:
        return f"{variable} has no equation of that order"
    if len(name) == 2 and all(letter in (*known, "t") for letter in name):
        return f"to multiply, write {name[0]}*{name[1]}"
    if name in ("np", "numpy", "math", "Math"):
        return f'leave out "{name}."'
    is_alone = name == formula.text and (stream != "at" or entity.spec.given.get(ObjectSpec.at) is formula)
    built_in = [*_NUMBERS, *(_COLORS if _may_be_color(formula, site) else ())]
    own = did_you_mean(name, known)
    near = own or did_you_mean(name, built_in)
    if stream.startswith("params.") and is_alone and not own:
        text = f'or text, write {{text: {name}}}; otherwise define "{name}" under "params"'
        return f"{near} F{text}" if near else f"f{text}"
    return near or (is_alone and _EXPECTED.get(stream)) or _DEFINE


def _hint_for_local(name: str, reader: Entity) -> str | None:
    """For a name that a definition has, outside that definition."""
    for instance in (reader, *reader.root.subtree()):
        if instance.local and name in instance.local.names and instance.spec.instantiation:
            if instance is reader and name in reader.values.lazies:
                return f"for this object's own, write self.{name}; or {_DEFINE}"
            path = f"write {instance.id}.{name}" if instance.id else f'give one "id: a", and write a.{name}'
            return f'it belongs to the type "{instance.spec.instantiation.type}": {path}'
    return None


def _may_be_color(formula: Formula, site: Site) -> bool:
    key = site.scope.entity.spec.keys.get(site.stream[1])
    if key and isinstance(key.form, SignalForm) and key.form.kind not in (Kind.PAINT, Kind.COLOR, Kind.TEXT):
        return False
    return formula.tree.kind not in ("arithmetic", "negate", "compare")
