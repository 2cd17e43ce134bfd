"""Each likely mistake gets one located message with a hint, and what is meant gets none."""

import pytest

from tests.apparatus import FLOOR, text
from tests.scenes import error, findings

BOX = "type: rect, id: b, size: 1, mass: 2"
ON = f"{BOX}, rest_on: floor"
BALL = "type: circle, id: b, at: [0, 3], radius: 0.5, mass: 2"
WHEEL = "type: pulley, id: wheel, at: [0.5, 5], radius: 0.5"
ROD = "type: rod, between: [[0, 5], b]"
HOIST = "type: rope, between: [b, [1, 1]], over: wheel"
LUMP = "type: group, id: lump, at: [4, 4], rigid: true, objects: [{type: rect, id: part, size: 1%s}]"
GRAVITY = "{type: gravity}"


def scene_of(objects, options):
    """The first of the objects is on line 7."""
    return text(FLOOR, *(f"{{{one}}}" for one in objects), duration=0.1, **options)


@pytest.mark.parametrize(
    ("objects", "options", "line", "words"),
    [
        ([f"{BOX}, rest_on: flor"], {}, 7, 'did you mean "floor"'),
        ([f"{BOX}, rest_on: ground"], {}, 7, '"id: ground"'),
        ([f"{BOX}, rest_on: true"], {}, 7, "expected the id"),
        ([f"{BOX}, rest_on: b"], {}, 7, "on itself"),
        ([f"{BOX}, rest_on: w", "type: text, id: w, text: hi"], {}, 7, "cannot be rested on"),
        ([f"{BOX}, track: w", "type: text, id: w, text: hi"], {}, 7, "cannot be a track"),
        ([f"{BOX}, track: floor, velocity: red"], {}, 7, "a speed along the track"),
        ([f"{ON}, at: [60, 0]"], {}, 7, "nowhere below"),
        ([f"{ON}, collide: false"], {}, 7, "would fall through"),
        ([f"{BOX}, on: floor"], {}, 7, '"rest_on"'),
        ([f"{ON}, mu: 0.3"], {}, 7, '"friction"'),
        ([f"{ON}, friction: [0.4, 0.3]"], {}, 7, "{static: 0.4"),
        ([f"{ON}, friction: true"], {}, 7, "takes a number"),
        ([f"{ON}, friction: {{static: 0.1, kinetic: 0.3}}"], {}, 7, "swap"),
        ([f"{ON}, label: '{{self.tension}}'"], {}, 7, "that of the rod"),
        ([f"{ON}, acceleration: [self.normal.y, 0]"], {}, 7, "cannot read what the solver finds"),
        ([f"{BALL}, rigid: true, inertia: ring"], {}, 7, '"hoop"'),
        (["type: rect, rigid: maybe, inertia: 1"], {}, 7, "true or false"),
        (["type: text, text: hi, rigid: true"], {}, 7, "cannot be a solid body"),
        (["type: panel, rigid: true, objects: []"], {}, 7, 'cannot have "rigid"'),
        (["type: ground, from: [0, 2], to: [1, 2], mass: 9", ON], {}, 7, "cannot be a body"),
        (["type: rect, size: 1 + t, rigid: true"], {}, 7, "keep its shape"),
        (["type: circle, rest_on: floor"], {"top": "view: auto"}, 6, "cannot be measured in px"),
        ([LUMP % ", mass: 1"], {}, 7, 'cannot have "mass"'),
        ([LUMP % ", charge: 1"], {}, 7, 'cannot have "charge"'),
        ([LUMP % ""], {"forces": "{type: spring, between: [part, [0, 0]], stiffness: 1}"}, 3, "{body: lump"),
        ([BALL, "type: rod, between: [[0, 5], bb]"], {}, 8, 'no object has the id "bb"'),
        ([BALL, "type: rod, between: [[0, 5], b.at]"], {}, 8, 'leave out ".at"'),
        ([BALL, "type: rod, between: [floor, b]"], {}, 8, "not in one place"),
        ([BALL, "type: rod, to: b"], {}, 8, "between: [[0, 2], ball]"),
        ([f"{BALL}, label: '{{r.tension}}'", "type: string, id: r"], {}, 8, '"rope"'),
        ([f"{BOX}, rest_on: r", "type: ramp, id: r"], {}, 8, '"ground"'),
        (["type: ball, id: b, mass: 1", ROD], {"forces": "{type: push, force: [1, 0], bodies: b}"}, 7, '"circle"'),
        ([BALL, f"{ROD}, mass: 1"], {}, 8, "it is massless"),
        ([BALL, f"{ROD}, length: 2 + t"], {}, 8, "must not change"),
        (["type: circle, id: b", ROD], {}, 8, "neither end"),
        ([f"{BALL}, count: 2", ROD], {}, 8, "has many copies"),
        ([f"{BALL}, count: 2", "type: rod, count: 2, between: ['b[index]', 'b[index + 1]']"], {}, 8, "no b[2]"),
        ([BALL, WHEEL.replace("0.5, 5", "t, 5"), HOIST], {}, 8, "stay in place"),
        ([BALL, f"{WHEEL}, mass: 0", HOIST], {}, 8, "is massless"),
        ([BALL, WHEEL.replace("pulley", "circle"), HOIST], {}, 9, "is no pulley"),
        ([f"{BALL}, rigid: false", "type: hinge, body: b"], {}, 8, '"rigid: true"'),
        ([f"{BALL}, rigid: true", "type: hinge, body: b, motor: true"], {}, 8, "takes a number"),
        ([f"{BALL}, rigid: true", "type: hinge, body: b, to: [0, 0]"], {}, 8, 'leave "to" out'),
        ([f"{BALL}, rigid: true, motor: 2"], {}, 7, "on its hinge"),
        ([f"type: group, at: [t, 0], objects: [{{{BALL}}}, {{{ROD}}}]"], {}, 7, "a group that moves"),
        ([ON], {"forces": "{type: push, force: 5}"}, 3, "polar(5, 30°)"),
        ([ON], {"forces": "{type: push, force: [5, 0], on: b}"}, 3, '"bodies"'),
        ([ON], {"forces": "{type: friction}"}, 3, "a key of a body"),
        ([f"{ON}, charge: 1"], {"forces": "{type: magnetic, field: [0, 0, 1]}"}, 3, "out of the screen"),
        ([ON], {"top": "define: {box: {params: {friction: 1}, objects: []}}"}, 4, 'call it "mu"'),
    ],
)  # fmt: skip
def test_errors(objects, options, line, words):
    (found,) = error(scene_of(objects, options)).diagnostics
    assert words in f"{found.message} {found.hint}"
    assert found.span.line == line


@pytest.mark.parametrize(
    ("objects", "options", "words"),
    [
        ([BALL], {}, 'can fall through "floor"'),
        ([BALL, WHEEL, HOIST], {}, 'can fall through "floor"'),
        ([BALL, WHEEL, "type: rope, between: [b, [0.5, 5]]"], {}, '"over: wheel"'),
        ([ON], {"forces": ""}, "it stays as it is"),
        ([f"{ON}, friction: 0.3, velocity: [1, 0]"], {"forces": ""}, "it feels no friction"),
        ([f"{BALL}, rest_on: floor, friction: 0.3"], {}, "slides like a block"),
        ([ON], {"forces": GRAVITY + ", {type: push, force: [1, 0], at: [0, 1]}"}, "makes no difference"),
        ([ON], {"top": "integrator: euler"}, '"integrator" has no effect'),
        ([ON], {"top": "tolerance: 1e-3"}, "a solver of their own"),
    ],
)
def test_warnings(objects, options, words):
    (found,) = findings(scene_of(objects, options))[1]
    assert words in found and "hint: " in found


def test_friction_with_nothing_to_touch_is_no_drag():
    (found,) = findings(text(f"{{{BALL}, friction: 0.1}}", duration=0.1))[1]
    assert "type: drag" in found


@pytest.mark.parametrize(
    ("objects", "options"),
    [
        ([f"{BALL}, collide: false"], {}),
        ([f"{BALL}, edges: bounce"], {}),
        ([f"{BALL}, events: [{{when: self.y < 0, stop: true}}]"], {}),
        ([BALL.replace("0, 3", "0, -0.6")], {}),
        ([BALL.replace("0, 3", "60, 3")], {}),
        ([BALL], {"forces": ""}),
        ([BALL], {"forces": GRAVITY + ", {type: spring, between: [b, [0, 5]], stiffness: 9}"}),
        ([BALL, ROD], {}),
        ([f"{ON}, velocity: [1, 0]"], {"forces": ""}),
        ([f"{BALL}, rest_on: floor, friction: 0.3, rigid: false"], {}),
        ([ON], {"top": "integrator: euler\nmodel: {q': 1}"}),
    ],
)
def test_no_false_alarms(objects, options):
    assert not findings(scene_of(objects, options))[1]
