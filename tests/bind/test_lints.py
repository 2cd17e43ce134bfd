"""Scenes that run, but not as their authors will have meant."""

import re

import pytest
from pytest import approx

from tests.scenes import findings, read

ROOM = "duration: 3\nview: {x: [0, 10], y: [0, 5]}\nobjects:\n"
BALL = "  - {type: circle, id: b, at: [1, 2], radius: 0.5, velocity: [4, 0], collide: true}\n"
WALL = "{type: line, from: [5.5, 0], to: [5.5, 5], collide: true, %s}"
PAIR = "forces: [{type: %s}]\nobjects: [{type: circle, count: 2, at: [1e11*index, 0], %s}]"
THROW = "duration: 5\nmodel: {y'': -9.81, y'(0): 5}\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{ROOM}{BALL}  - {WALL % 'end: 0.5'}", '"end" only hides'),
        (f"{ROOM}{BALL}  - {WALL % 'start: 2'}", '"start" only hides'),
        (
            f"{ROOM}{BALL}  - {{type: group, id: g, end: 1, objects: [{WALL % 'id: w'}]}}",
            '"end" only hides "g"',
        ),
        (
            f"{ROOM}{BALL}  - {{type: circle, mass: 5, end: 1}}\nforces: [{{type: attraction}}]",
            "pulls on others",
        ),
        ("objects: [{type: plot, series: [{y: 325*sin(2*pi*60*t)}]}]", "false shape"),
        ("objects: [{type: plot, series: [{y: 1e-15*sin(2*pi*50*t)}]}]", "false shape"),
        (f"events: [{{at: 0.1, pause: 1}}]\n{ROOM}{BALL}  - {WALL % 'end: 2'}", "pauses left out"),
        (PAIR % ("attraction", "mass: 6e24"), "strength: 6.674e-11"),
        (PAIR % ("coulomb", "mass: 1, charge: -2e-6"), "strength: 8.988e9"),
        ("tolerance: 1e-6", '"tolerance" has no effect'),
        ("objects: [{type: circle, mass: 1, charge: 1}]", "no force acts on this charge"),
        (THROW + "events: [{when: y <= 0, set: {y': -0.8*y'}}]", "write < in place of <="),
        (THROW + "events: [{when: 0 >= y, stop: true}]", "> in place of >="),
        ("model: {y'': 2, y(0): 1}\nevents: [{when: y <= 1, stop: true}]", "at the very start"),
        (
            "objects: [{type: circle, emit: {rate: 3, start: 0.1}, velocity: [0, 1], events: [{when: self.y <= 0, remove: true}]}]",
            "at the very start",
        ),
        ("model: {x: 5e-10}\nchecks: [{expect: x, near: 1e-10}]", 'add "within: 1e-13"'),
        ("model: {x': -30*x, x(0): 1e-3}\nchecks: [{at: 0.5, expect: x, near: 3e-10}]", "exceeds the value"),
        ("checks: [{expect: '[2e-6, 0]', near: [1.5e-6, 0]}]", "is over 1% of"),
    ],
)
def test_a_located_warning(text, words):
    (warning,) = findings(text)[1]
    assert warning.startswith("warning: ") and words in warning and "scene.yaml:" in warning


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        f"{ROOM}{BALL}  - {WALL % 'end: 3'}",
        f"{ROOM}{BALL}  - {WALL % 'visible: false'}",
        f"{ROOM}  - type: group\n    start: 1\n    end: 2\n    objects:\n    {BALL}      - {WALL % 'id: w'}",
        PAIR % ("attraction, strength: 1", "mass: 6e24"),
        PAIR % ("attraction", "mass: 1e6"),
        PAIR % ("coulomb", "mass: 6e24, charge: 0.1"),
        "tolerance: 1e-6\nintegrator: adaptive",
        "objects: [{type: plot, series: [{y: sin(2*pi*15*t)}, {y: floor(5*t) % 2}, {y: 1/3 + t - t}]}]",
        "simulate: 50ms\nobjects: [{type: plot, series: [{y: 325*sin(2*pi*60*t)}]}]",
        "objects: [{type: circle, charge: 2, acceleration: '[self.charge, 0]'}]",
        THROW + "events: [{when: y < 0, set: {y': -0.8*y'}}]",
        THROW + "events: [{when: y <= 0 and y' < 0, set: {y': -0.8*y'}}]",
        THROW + "events: [{when: y >= 0, id: up}, {when: t >= 0, id: go}]",
        "model: {x: 1e-10}\nchecks: [{expect: x, near: 1e-10, within: 1e-6}, {expect: x, near: 0}]",
        "checks: [{expect: sin(pi*t), near: sin(pi)}]",
        "hold: 1\nmodel: {n: {from: 0, to: 100}}",
        "model: {n: {from: 0, to: 100, duration: 0.9}}",
        "model: {n: {from: 0, to: 100, repeat: loop}}",
        "model: {n: {keys: [[0, 0], [0.5, 1], [1, 1]]}}",
    ],
)
def test_nothing_to_say(text):
    assert findings(text)[1] == []


@pytest.mark.slow
@pytest.mark.parametrize("key", ["end: 0.5", "start: 2"])
@pytest.mark.parametrize("clock", ["", "simulate: 2\n"])
def test_the_mend_for_a_hidden_wall_works(key, clock):
    mend = re.search(r'hint: .*?"(.+)"', findings(f"{clock}{ROOM}{BALL}  - {WALL % key}")[1][0])[1]
    scene, said = findings(f"{clock}{ROOM}{BALL}  - {WALL % mend}")
    assert read(scene, "b.x", 2) == approx(9) and not said


def test_a_tie_at_the_start_still_fires():
    scene, _ = findings(THROW + "events: [{when: y <= 0, set: {y': -0.8*y'}}]")
    assert read(scene, "y'", 0) == -4


@pytest.mark.parametrize(
    "text",
    [
        "model: {n: {from: 0, to: 100}}",
        "simulate: 5ms\nmodel: {n: {from: 0, to: 100}}",
        "objects: [{type: circle, radius: {keys: [[0, 1], [0.99, 5]]}, opacity: {from: 0, to: 1}}]",
    ],
)
def test_a_tween_that_ends_after_the_last_frame(text):
    (notice,) = findings(text)[1]
    assert notice.startswith("notice: ") and '"hold: 1"' in notice
