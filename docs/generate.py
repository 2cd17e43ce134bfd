"""Writes docs/reference.md and its pictures. Run it after changing a key, a function or an example."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import animc
from animc.authoring.json_schema import summary, written_default
from animc.bind.formulas.calls import NAMES, SITE_FUNCTIONS
from animc.color import COLORMAPS
from animc.expr.easing import EASINGS
from animc.expr.functions import FUNCTIONS
from animc.objects.registry import OBJECT_TYPES
from animc.schema import forms
from animc.schema.document import Document
from animc.schema.forces import FORCE_TYPES
from animc.schema.forms import Form
from animc.schema.keys import Key
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Spec

DOCS = Path(__file__).parent
PICTURE_WIDTH = 480

# Every function must be here. Their arguments come from the tables that formulas use.
MEANINGS = {
    "sin cos tan": "Of an angle in radians.",
    "asin acos atan": "An angle in radians.",
    "atan2": "The angle of the point `[x, y]`, from -π to π.",
    "len": "The number of items in a list.",
    "prod": "The product of a list, or of the terms of a `for`.",
    "range": "Numbers [for a `for`](calculus.md), without `stop`. `start` and `step` may be left out.",
    "iterate": "`z` after `n` steps from `start`, each of which replaces it by `next`.",
    "escape": "The number of such steps until the condition holds, or `n`.",
    "derivative": "The exact slope at `x = at`; without `at`, at the `x` of the place where it stands.",
    "integral": "The definite integral over `x`.",
    "solve": "The `x` near `guess` where the formula is 0, or where an equation with `==` holds.",
    "factorial binom gcd": "n!, n choose k, and the greatest common divisor.",
    "erf": "The error function.",
    "conj arg": "The conjugate of a complex number, and its angle from -π to π.",
    "sinh cosh tanh": "The hyperbolic functions.",
    "sqrt exp ln log10": "The square root, e to a power, and the logarithms to base e and 10.",
    "abs sign": "The size of a number; and -1, 0 or 1.",
    "floor ceil": "The next whole number down or up.",
    "round": "Halves go away from zero. `digits` is 0 if left out.",
    "min max": "The least or the greatest. With one argument, over its copies or its list.",
    "sum mean": "Over the copies or cells that `x` names, as in `mean(gas.speed)`, a list, or a `for`.",
    "clamp": "`x`, kept between the two ends.",
    "lerp": "`a` at p = 0, `b` at p = 1, and in a straight line between and beyond.",
    "radians degrees": "From degrees to radians, and back.",
    "length unit": "A vector's length, and the vector scaled to length 1.",
    "dot cross": "The products of two vectors. `cross` is a number in the plane, and a vector in space.",
    "polar": "The point at that distance and angle.",
    "det inverse transpose": "Of a matrix, written row by row: `[[a, b], [c, d]]`. `M @ v` multiplies.",
    "midpoint": "The point halfway between two.",
    "distance": "Between two points, or from a point to a line.",
    "foot": "The point of an endless line that is nearest to `P`. A line is an id or `[A, B]`.",
    "intersect": "Where two lines or circles meet. Of two points, `which` picks 0 or 1.",
    "intersects": "Whether `intersect` has a value.",
    "random": "Evenly spread, without `high`; by default from 0 to 1. Drawn once for each copy or firing.",
    "randint": "A random whole number, with both ends.",
    "normal": "A random number from the bell curve; by default with mean 0 and sd 1.",
    "choice": "One of its arguments, at random.",
    "smooth": "Glides to each new value in that many seconds of video. Only in what is drawn.",
    "noise": "Random from -1 to 1, but smooth, with about one wiggle to the unit. `y` may be left out.",
    "past": "What the formula was at that `t`. Only in what is drawn.",
    "laplace gradient": "Of a value of a [grid's cells](grids.md), by differences, in the view's units.",
    "neighbors neighbours": "The sum over the eight cells around.",
    "shift": "The value so many cells further on.",
    "sample": "A value of a grid's cells at any point, interpolated.",
    "rgb rgba": "A colour, with channels from 0 to 255 and alpha from 0 to 1. Also `rgba(red, 0.5)`.",
    "hsl hsla": "A colour as in CSS: `hsl(210, 80%, 50%)`.",
    "mix": "A colour between two; halfway if `p` is left out.",
    "colormap": f"A colour for `p` from 0 to 1. The maps are {', '.join(f'`{name}`' for name in COLORMAPS)}.",
    "cubic_bezier": "CSS's easing. As an `ease`, it is written without `p`.",
}

# What formulas can read of an object besides its keys and its model, with the objects that have it.
READABLE = {
    "x y z": ("Any", "The parts of `at`; `z` in a view that has it."),
    "bbox": ("Any", "[Its box](placement.md)."),
    "index count age life": ("Copies", "See [copies](language.md#copies)."),
    "vx vy vz speed": ("A body", "The parts and the length of `velocity`."),
    "column row": ("A grid", "Of each cell, from 0. Its `x` and `y` are those of the cells too."),
    "hits": ("A body that bounces", "How often it has."),
    "center_of_mass": ("A body", "A point. A rigid body's `velocity` and `acceleration` are this point's."),
    "weight": ("A body", "The force of `gravity` and `attraction` on it, as a vector."),
    "momentum": ("A body", "A vector."),
    "kinetic_energy": ("A body, or a pulley with a `mass`", "With that of turning, if it has `inertia`."),
    "tip direction": (
        "A [ray](optics.md)",
        "Where it ends or was last turned, and its last way as a unit vector.",
    ),
    "turns": ("A ray", "How often it is refracted or reflected."),
    "image(P)": ("A lens", "The image of a point."),
    "normal friction_force": ("A body in [mechanics](mechanics.md)", "Vectors, summed over its contacts."),
    "slipping": ("The same", "Whether any of its contacts slides."),
    "current voltage power": ("A part of a [circuit](circuits.md)", "From `from` to `to`."),
    "charge": ("A capacitor", "On the plate at `from`."),
    "energy": ("A capacitor or an inductor", "What it holds."),
    "tension": ("A rod, a rope or a spring force", "Negative while it pushes. A rope's is at its first end."),
}

_WORDS = {
    forms.Flag: "true or false",
    forms.Plain: "text",
    forms.Name: "name",
    forms.FrameSize: "size",
    forms.ImageFile: "file",
    forms.FontFile: "file",
    forms.AnyFile: "file",
    forms.CodeFile: "file",
    forms.ListOr: "list",
    forms.PathData: "SVG path",
    forms.DefinedTypes: "by name: [a definition](own-parts.md)",
    forms.Unread: "value",
}

INTRODUCTION = """\
# Scene reference

<!-- Written by docs/generate.py. Change that, docs/examples or the scene classes, and run it again. -->

Every key, type of object and function. [The scene language](language.md) explains how they work together.

A number, point or colour can be a formula, a tween (`{from, to, start, duration, ease}`) or keyframes
(`{keys}`). One marked *fixed* cannot change over time. A *length* is in the view's units unless written
`12px`, an *angle* is in radians unless written `30°`, and a *time* is in seconds.
"""


class Page:
    def __init__(self) -> None:
        self._mappings: dict[type[Spec], str] = {}  # each mapping that a key has taken, with its heading

    def text(self) -> str:
        return "\n\n".join(block.strip("\n") for block in self._blocks()) + "\n"

    def _blocks(self) -> Iterator[str]:
        yield INTRODUCTION
        sections = ["Top level", "Every object", "Objects", "Forces", "Mappings", "Functions"]
        sections.insert(-1, "What formulas can read")
        yield " · ".join(map(_link, sections))
        yield from ("## Top level", summary(Document), self._table(Document.keys.values()))
        yield from ("## Every object", summary(ObjectSpec), self._table(ObjectSpec.keys.values()))
        yield "A `panel`, `plot` or `scene` takes an `area`, and no other key that moves or places an object."
        yield from ("## Objects", " · ".join(map(_link, OBJECT_TYPES)))
        yield "Each picture shows the end of its example."
        for word, spec in OBJECT_TYPES.items():
            yield from (f"### {word}", summary(spec), *_example(word))
            yield self._table(key for key in spec.keys.values() if ObjectSpec.keys.get(key) is not key)
        yield from ("## Forces", "Each is an item of `forces`, with one of these as its `type`.")
        for word, spec in FORCE_TYPES.items():
            yield from (f"### {word} force", summary(spec), self._table(spec.keys.values()))
        yield "## Mappings"
        described: set[type[Spec]] = set()
        while spec := next((one for one in self._mappings if one not in described), None):
            described.add(spec)
            yield from (f"### {self._mappings[spec]}", summary(spec), self._table(spec.keys.values()))
        yield from _readable()
        yield from _functions()

    def _table(self, keys: Iterable[Key]) -> str:
        rows = [[f"`{key.name}`", self._takes(key.form, key.name), _default(key), key.doc] for key in keys]
        return _table(["Key", "Takes", "Default", "Meaning"], rows)

    def _takes(self, form: Form, name: str) -> str:
        match form:
            case forms.SignalForm():
                kind = "whole number" if form.whole else form.kind.value
                return kind + _bounds(form) + (", fixed" if form.constant else "")
            case forms.Choice():
                words = ", ".join(f"`{word}`" for word in form.words)
                return f"{words} or {self._takes(form.otherwise, name)}" if form.otherwise else words
            case forms.Many():
                return ("one or a list: " if form.or_one else "list: ") + self._takes(form.item, name)
            case forms.Named():
                return f"by name: {self._takes(form.item, name)}"
            case forms.RecordForm():
                return _link(self._heading(form.spec, name)) + (" or `true`" if form.switch else "")
            case forms.Typed():
                return _link(f"{form.noun}s")
            case forms.ByShape():
                plain, mapping = self._takes(form.otherwise, name), self._takes(form.mapping, name)
                return plain if plain.endswith(mapping) else f"{plain} or {mapping}"
        return _WORDS[type(form)]

    def _heading(self, spec: type[Spec], key_name: str) -> str:
        """A mapping goes by the name of the first key that takes it."""
        taken = key_name in OBJECT_TYPES or key_name in self._mappings.values()
        return self._mappings.setdefault(spec, f"{key_name} mapping" if taken else key_name)


def _bounds(form: forms.SignalForm) -> str:
    if form.least is not None and form.most is not None:
        return f", {form.least:g} to {form.most:g}"
    return " > 0" if form.positive else f" ≥ {form.least:g}" if form.least is not None else ""


def _default(key: Key) -> str:
    default = written_default(key)
    return "required" if key.required else f"`{default}`" if default else ""


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


def _table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _example(word: str) -> Iterator[str]:
    text = (DOCS / "examples" / f"{word}.yaml").read_text(encoding="utf-8")
    note = "# fragment: it needs the file that it names\n" if "file:" in text else ""
    yield f"![The {word} example](images/{picture_path(word).name})"
    yield f"```yaml\n{note}{text}```"


def _readable() -> Iterator[str]:
    rows = [[" ".join(f"`{name}`" for name in names.split()), *rest] for names, rest in READABLE.items()]
    yield "## What formulas can read"
    yield "By an object's `id`, as in `ball.speed`: its keys, the names in its `model`, and these."
    yield _table(["Name", "Of", "Meaning"], rows)


def _functions() -> Iterator[str]:
    if missing := set(NAMES) - set(" ".join(MEANINGS).split()) - set(EASINGS):
        raise SystemExit(f"add a meaning for {', '.join(sorted(missing))} to docs/generate.py")
    usage = (
        dict.fromkeys(NAMES, "x")
        | {"range": "start, stop, step"}
        | {name: f.usage for name, f in (FUNCTIONS | SITE_FUNCTIONS).items()}
    )
    rows = [
        [" ".join(f"`{name}({usage[name]})`" for name in names.split()), text]
        for names, text in MEANINGS.items()
    ]
    yield from ("## Functions", _table(["Function", "Meaning"], rows))
    yield "### Easings"
    yield "Each is a value for `ease`, and a function of `p` that goes from 0 to 1."
    yield ", ".join(f"`{name}`" for name in EASINGS)


def picture_path(word: str) -> Path:
    return DOCS / "images" / f"reference-{word}.png"


def picture(word: str) -> np.ndarray:
    scene = animc.load(DOCS / "examples" / f"{word}.yaml")
    return scene.frame(scene.duration, size=PICTURE_WIDTH)


def main() -> None:
    (DOCS / "reference.md").write_bytes(Page().text().encode("utf-8"))
    (DOCS / "images").mkdir(exist_ok=True)
    for word in OBJECT_TYPES:
        Image.fromarray(picture(word)).save(picture_path(word), optimize=True)


if __name__ == "__main__":
    main()
