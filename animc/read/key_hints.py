"""Hints for an unknown key or object type: what the author probably meant."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection

from animc.diagnostics import InputError, Span, did_you_mean
from animc.expr.values import ADD_Z
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Spec
from animc.spelling import probably_meant

# What other tools call our keys. The first of ours that the mapping can have is offered.
_KEY_SYNONYMS = {
    **dict.fromkeys(("color", "colour"), ("fill", "background", "stroke")),
    **dict.fromkeys(("position", "pos", "center"), ("at",)),
    **dict.fromkeys(("src", "image", "path"), ("file",)),
    **dict.fromkeys(("linewidth", "thickness"), ("stroke_width",)),
    "r": ("radius",),
    "width": ("max_width", "stroke_width"),
    "size": ("font_size",),
    "alpha": ("opacity",),
    "angle": ("rotation",),
    "name": ("id", "title", "label"),
    "label": ("text",),
    "text": ("label", "say"),
    "children": ("objects",),
    **dict.fromkeys(("under", "beneath"), ("below",)),
    **dict.fromkeys(("next_to", "beside"), ("right_of",)),
    **dict.fromkeys(("caption", "speak", "narration"), ("say",)),
    **dict.fromkeys(("write", "create", "add", "fade_in"), ("show",)),
    **dict.fromkeys(("fade_out", "remove"), ("hide",)),
    **dict.fromkeys(("set", "move", "animate"), ("change",)),
    "transform": ("morph",),
    "indicate": ("highlight",),
    "pause": ("wait",),
    "play": ("run",),
    "target": ("of", "around", "body", "bodies"),
    "on": ("rest_on", "bodies"),
    **dict.fromkeys(("body", "object", "of"), ("of", "body", "bodies")),
    **dict.fromkeys(("mu", "μ"), ("friction",)),
    **dict.fromkeys(("dynamic", "sliding"), ("kinetic",)),
    **dict.fromkeys(("bounciness", "elasticity"), ("restitution",)),
    "moment_of_inertia": ("inertia",),
    **dict.fromkeys(("strength", "magnitude"), ("field", "force")),
    "value": ("field", "force", "resistance", "capacitance", "inductance", "voltage"),
    **dict.fromkeys(("pulley", "pulleys", "via"), ("over",)),
    **dict.fromkeys(("n", "index", "ior"), ("refractive_index",)),
    **dict.fromkeys(("f", "focus"), ("focal_length",)),
    **dict.fromkeys(("buff", "padding"), ("gap",)),
}
# Keys whose value is only a part of ours, so that renaming them would not do.
_COMPONENT_KEYS = {
    **dict.fromkeys(("x", "y"), ("at", "[100, 200]")),
    **dict.fromkeys(("width", "height"), ("size", "[120, 80]")),
    **dict.fromkeys(("vx", "vy"), ("velocity", "[3, 4]")),
    **dict.fromkeys(("ax", "ay"), ("acceleration", "[0, -9.81]")),
    "speed": ("velocity", "{speed: 5, angle: 30°}"),
    **dict.fromkeys(
        ("static_friction", "kinetic_friction", "mu_s", "mu_k"), ("friction", "{static: 0.4, kinetic: 0.3}")
    ),
}
# Keys that belong elsewhere, each with a key that tells where it has been written, and the hint.
_MISPLACED_KEYS = {
    **dict.fromkeys(
        ("from", "to"), ("between", "write its two ends in one list, as in between: [[0, 2], ball]")
    ),
    "between": ("motor", 'write "body", and "at" for the place; "to" names a second body'),
    "over": ("between", 'only a "rope" passes over a pulley'),
    **dict.fromkeys(
        ("hinge", "pivot"), ("rigid", "add an object such as {type: hinge, body: plank, at: [0, 0]}")
    ),
    "open": ("closed", 'a switch is open unless it is "closed", as in "closed: t > 2"'),
    **dict.fromkeys(
        ("frequency", "amplitude"), ("voltage", 'write a formula, as in "voltage: 10*sin(2*pi*50*t)"')
    ),
    **dict.fromkeys(
        ("power", "voltage"), ("resistance", 'give its "resistance": for 6 V and 3 W that is 6^2/3')
    ),
    "motor": ("rigid", "that goes on its hinge, as in {type: hinge, body: wheel, motor: 2}"),
    "force": ("rigid", 'add {type: push, force: [5, 0], bodies: box} to the "forces" of the scene'),
    **dict.fromkeys(("fixed", "static"), ("rigid", 'what has "collide: true" and is no body stays in place')),
}
# The same for optics, by the key and the one that tells where it has been written.
_OPTICAL_KEYS = {
    ("from", "towards"): 'a ray starts "at" a point',
    **dict.fromkeys(
        (("to", "towards"), ("direction", "towards")), 'write its "angle", or a point that it aims "towards"'
    ),
    ("length", "towards"): 'a ray goes on until it is stopped, as by a line with "opaque: true"',
    ("power", "focal_length"): 'write "focal_length", which is 1/power',
    ("refractive_index", "focal_length"): 'a thin lens has only a "focal_length"; for a thick one, '
    'give the index to a "combine" of two circles',
    (
        "x",
        "equation",
    ): 'for x as a formula of y, write point: [u^2/4, u] and a "range"; to move it, use "at"',
}
# The same for a view with z.
_SPACE_KEYS = {
    ("equation", "mesh"): 'solve it for "z", or give the surface as a "point" of u and v',
    **dict.fromkeys(
        (("x", "mesh"), ("y", "mesh")),
        "for its extent, write range: {x: [0, 1], y: [0, 1]}; for a formula, write point: [u^2, u, v]",
    ),
    ("z", "fill_to"): 'give the curve as a "point" of u, as in point: [u, 0, u^2], with a "range"',
    ("normal", "axis"): 'in a view with "z", tilt it with "rotation: 90°" and "axis: [1, 0, 0]"',
}
_INSTEAD_IN_SPACE = {
    **dict.fromkeys(
        ("rod", "rope", "hinge", "pulley"), 'joints are flat; use a "spring" force, or a "model"'
    ),
    "ground": 'give the body "edges: bounce", and draw the floor as a "polygon"',
}
_NOT_FORCES = {
    "friction": 'friction is a key of a body or a ground, as in "friction: 0.3"',
    "normal": 'animc finds it for a body that has "rest_on" or "rigid: true"',
    **dict.fromkeys(("tension", "rope", "rod", "hinge"), 'rods, ropes and hinges go under "objects"'),
}
_OPTICAL_SHAPES = {
    "mirror": 'give a line, an arc or a curve "mirror: true"',
    **dict.fromkeys(("prism", "glass", "slab"), 'give a polygon or another shape a "refractive_index"'),
    "screen": 'give a line "opaque: true"',
}
_SHAPES_IN_SPACE = {
    "plane": 'in a view with "z", use a "surface", as in z: 1 - x/2, or a "polygon"; a slope is a "ground"',
    "pyramid": 'in a view with "z", make it of a "polygon" for each face',
    "torus": 'use a "surface" with point: [(2 + cos(v))*cos(u), (2 + cos(v))*sin(u), sin(v)] and a "range"',
}
_TYPE_SYNONYMS = {
    "cube": "cuboid",
    **dict.fromkeys(("beam", "laser", "light"), "ray"),
    **dict.fromkeys(("force", "applied", "constant", "pull", "thrust"), "push"),
    "weight": "gravity",
    **dict.fromkeys(("source", "cell", "supply", "generator"), "battery"),
    **dict.fromkeys(("potentiometer", "rheostat"), "resistor"),
    "bulb": "lamp",
    "coil": "inductor",
    "led": "diode",
    **dict.fromkeys(("rectangle", "square", "box", "block"), "rect"),
    **dict.fromkeys(("ball", "dot"), "circle"),
    **dict.fromkeys(("string", "cord"), "rope"),
    **dict.fromkeys(("floor", "wall", "ramp", "incline"), "ground"),
    **dict.fromkeys(("pivot", "pin"), "hinge"),
    "sprite": "image",
    "label": "text",
    "triangle": "polygon",
    "graph": "plot",
    "vector": "arrow",
    "bracket": "brace",
}


def type_hint(word: str, types: list[str]) -> str:
    word = unicodedata.normalize("NFKC", word)  # full-width letters
    if "gravity" in types and "rope" not in types and word in _NOT_FORCES:
        return _NOT_FORCES[word]
    if word in _OPTICAL_SHAPES and "ray" in types:
        return _OPTICAL_SHAPES[word]
    if word in _SHAPES_IN_SPACE and "surface" in types:
        return _SHAPES_IN_SPACE[word]
    if word in ("row", "column") and "group" in types:
        return f'did you mean "group", with "layout: {word}"?'
    if (alias := _TYPE_SYNONYMS.get(word.lower())) in types:
        return f'did you mean "{alias}"' + (', with "sides: 3"?' if alias == "polygon" else "?")
    return did_you_mean(word, types) or f"the types here are {', '.join(types)}"


def key_hint(name: str, spec: type[Spec], written: Collection[str]) -> str:
    """`written` are the keys of the same mapping."""
    name = unicodedata.normalize("NFKC", name)
    known = [key for key in spec.keys if key not in spec.refused]
    if params := getattr(spec, "param_names", ()):
        meant = probably_meant(name, params)
        return f'did you mean "{meant}"?' if meant else _instance_key_hint(name, spec, written, known, params)
    return _built_in_key_hint(name, spec, written, known)


def _instance_key_hint(
    name: str, spec: type[Spec], written: Collection[str], known: list[str], params: Collection[str]
) -> str:
    """The hint for an instance of a defined type, where the name is like none of its params."""
    hint = _built_in_key_hint(name, spec, written, [key for key in known if key not in params])
    listed = f"the params of this type are {', '.join(params)}"
    return (
        f"{listed}; it takes the keys of a group too" if hint.startswith("the keys") else f"{hint}\n{listed}"
    )


def _built_in_key_hint(name: str, spec: type[Spec], written: Collection[str], known: list[str]) -> str:
    if "label" not in written and spec.keys.get("font_size") is ObjectSpec.font_size:
        known.remove("font_size")  # it is only that of a label
    if name in ("x", "y") and "series" in known:
        return "write series: [{y: ...}] for a value against t"
    if name == "title" and issubclass(spec, ObjectSpec) and "text" not in known:
        if "view" in known:
            return 'put {type: text, area: top, text: ...} under its "objects"'
        return 'did you mean "label"?'
    if name in ("until", "to", "limit") and "rerun" in known:
        return f'it belongs inside "run", as in run: {{{name}: ...}}'
    if name in ("speed", "duration", "ease", "wait") and "until" in known and "by" in known:
        return f'it belongs beside "run", as in {{run: {{until: ...}}, {name}: ...}}'
    if name in _MISPLACED_KEYS and (misplaced := _MISPLACED_KEYS[name])[0] in known:
        return misplaced[1]
    for hints in (_OPTICAL_KEYS, _SPACE_KEYS):
        if hint := next((hints[name, key] for key in known if (name, key) in hints), None):
            return hint
    if name == "around" and "below" in known:
        return 'only a "rect" or an "ellipse" goes around another object'
    if name.lower() in _COMPONENT_KEYS and (whole := _COMPONENT_KEYS[name.lower()])[0] in known:
        return f'it is a part of "{whole[0]}", as in {whole[0]}: {whole[1]}'
    if (
        name.lower() in ("size", "width", "height", "diameter")
        and "radius" in known
        and ("font_size" not in known or spec.keys["font_size"] is ObjectSpec.font_size)
    ):
        return 'write "radius", with half of the width'
    first_word, _, rest = name.partition(" ")
    if rest and first_word in known and first_word not in written and name.replace(" ", "_") not in known:
        return (
            f'did you mean "{first_word}"? If "{rest}" starts its value, put a colon before it and quote it'
        )
    other = _synonym(name.lower(), spec, known)
    if other and other in written:
        return f'"{other}" is already given here: keep one of them'
    meant = other or probably_meant(name, known)
    if meant:
        return f'did you mean "{meant}"?'
    if "params" in known:
        return f'a number of your own goes under "params"; the keys here are {", ".join(known)}'
    return f"the keys here are {', '.join(known)}"


def _synonym(name: str, spec: type[Spec], known: list[str]) -> str | None:
    ours = _KEY_SYNONYMS.get(name, ())
    paint = getattr(spec, "usual_paint", None)
    if "fill" in ours and paint:
        ours = (paint[0], *ours)
    return next((key for key in ours if key in known), None)


def misplaced_type(name: str, span: Span, in_space: bool, types: list[str]) -> InputError:
    """For a type that exists only in flat views, or only in those with z. `types` do exist there."""
    if not in_space:
        return InputError(f'"{name}" does not work in a flat view', span, ADD_Z)
    hint = _INSTEAD_IN_SPACE.get(name) or f"put it in a panel of its own; these work: {', '.join(types)}"
    return InputError(f'"{name}" does not work in a view with "z"', span, hint)
