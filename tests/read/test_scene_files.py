import copy
import random
from fractions import Fraction

import pytest
from pytest import approx

import animc
from tests.scenes import error, load, read


def test_an_error_shows_its_place_and_the_mend():
    lines = str(error("objects:\n  - type: circle\n    raduis: 20")).splitlines()
    assert lines[0] == 'error: unknown key "raduis"'
    assert lines[1].endswith("scene.yaml:3:5")
    assert lines[2:] == ["  3 |     raduis: 20", "    |     ^^^^^^", '  hint: did you mean "radius"?']


def test_all_errors_come_at_once_and_each_only_once():
    problem = error("""
        duration: 2
        integrator: rk5
        params: {g: nine}
        model: {y'': -g, E: 2y}
        objects:
          - {type: circel}
          - {type: circle, radius: -1, at: [0, yy], color: red}
          - {type: line}
    """)
    assert [(d.span.line, d.span.column) for d in problem.diagnostics] == [
        (2, 13), (3, 13), (4, 21), (6, 12), (7, 28), (7, 40), (7, 45), (8, 5),
    ]  # fmt: skip
    assert problem.exit_status == 2


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("2", 2), ("2s", 2), ("500ms", 0.5), ("1:30", 90), ("1/60", 1 / 60), ("2*T", 3), ("4.1", 4.1)],
)
def test_times(written, seconds):
    assert load(f"duration: {written}\nparams: {{T: 1.5s}}").duration == seconds


@pytest.mark.parametrize(
    ("duration", "fps", "frames"), [(4.1, 30, 123), (1.1, 50, 55), ("0.1*3", 10, 3), (1.01, 10, 11)]
)
def test_frame_count(duration, fps, frames):
    assert sum(1 for _ in animc.load({"duration": duration, "fps": fps, "size": [2, 2]}).frames()) == frames


@pytest.mark.parametrize(
    ("size", "pixels"),
    [("640×360", (640, 360)), ("[2*w, w]", (200, 100)), ("1080p", (1920, 1080)), ("4K", (3840, 2160))],
)
def test_sizes(size, pixels):
    assert load(f"size: {size}\nparams: {{w: 100}}").size == pixels


def test_toml_says_the_same_with_dotted_targets():
    scene = load(
        """
        duration = 2
        [params]
        big = 1_000
        [[objects]]
        type = "circle"
        id = "ball"
        velocity = { speed = 2, angle = "60°" }
        [[events]]
        at = 1
        set = { ball.vx = 0, ball.at = { keys = [[0, [5, "big"]]] } }
        """,
        suffix=".toml",
    )
    assert read(scene, "ball.at", 2) == approx([5, 1000 + 3**0.5])


def test_overrides_keep_kind_and_unit():
    text = """
        params: {alpha: 50°, wait: 200ms, name: {text: A}, v: {value: 3, min: 0, max: 9}, p: [1°, 2°]}
        model: {same: name == "3.10"}
    """
    scene = load(
        text,
        set={"alpha": 30, "wait": "500", "name": "3.10", "v": "2*4", "p": "[90, 180]"},
        dt=Fraction(1, 50),
    )
    assert read(scene, "[degrees(alpha), wait, same, v, degrees(p.y), dt]") == approx(
        [30, 0.5, 1, 8, 180, 0.02]
    )
    assert read(load(text, set={"alpha": "pi/2"}), "degrees(alpha)") == 90
    assert 'did you mean "alpha"' in str(error(text, set={"alfa": 1}))
    assert "the value set for v" in str(error(text, set={"v": "fast"}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version: 2\nnew_key: 1", "format version 2"),
        ("duration: 0", "above 0"),
        ("duration: t", "must not change"),
        ("size: 9000x100", "the limit is 8,192"),
        ("size: big", "1280x720"),
        ("duration: 20000", "the limit is 500,000"),
        ("dt: 1e-8", "the limit is 10,000,000"),
        ("clock: 1e9*time", "the limit is 10,000,000"),
        ("events: [{every: 1e-9, stop: true}]", "the limit is 200,000"),
        ("objects: [{type: circle, count: 1e12}]", "the limit is 200,000"),
        ("objects: [{type: circle, emit: {rate: 1e9, life: 1}}]", "the limit is 200,000"),
        ("objects: [{type: circle, emit: {rate: 1e12*t}}]", "the limit is 200,000"),
        (
            "objects: [{type: group, count: 1e5, objects: [{type: circle, count: 1e5}]}]",
            "the limit is 200,000",
        ),
        ("objects: [{type: circle, count: 5001, mass: 1, collide: true}]", "the limit is 5,000"),
        (
            "forces: [{type: attraction}]\nobjects: [{type: circle, count: 6000, mass: 1}]",
            "the limit is 5,000",
        ),
        ("model: {n': p.count}\nobjects: [{type: circle, id: p, emit: {rate: 1e9*t}}]", "the limit is 5,000"),
        ("objects: [{type: circle, count: 2.5}]", "whole number"),
        ("objects: [{type: circle, opacity: 255}]", "from 0 to 1"),
        ("objects: [{type: circle, fill: [300, 0, 0]}]", "0 to 255"),
        ("objects: [{type: circle, fill: rde}]", 'did you mean "red"'),
        ("objects: [{type: circle, at: 3}]", "[x, y]"),
        ("objects: [{type: circle, at: {x: 1, y: 2}}]", "[x, y]"),
        ("objects: [{type: circle, edges: bounce}]", "only a body"),
        ("objects: [{type: circle, velocity: [t, 0]}]", "only a starting value"),
        ("objects: [{type: image, file: gone.png}]", "there is no file"),
        ("objects: [{type: path, d: M 0 0 X}]", "scene.yaml:1:33"),
        ("objects: {type: circle}", "expected a list"),
        ("view: {x: [1, 1], y: [0, 1]}", "range is empty"),
        ("view: auto\nobjects: [{type: circle, radius: 1, mass: 1, edges: bounce}]", 'needs "bounds"'),
        ("events: [{when: t > 0}]", "does nothing"),
        ("events: [{when: t > 0, at: 1, stop: true}]", "cannot have both"),
        ("params: {a: 1}\nevents: [{at: 1, set: {a: 2}}]", "not a variable"),
        ("model: {x(0): 0, y: 2*x}\nevents: [{at: 1, set: {y: 2}}]", "not a variable"),
        ("events: [{at: 1, set: {t: 2}}]", "not a variable"),
        ("forces: [{type: gravity}]", "no body to act on"),
        ("objects: [{type: star, mass: 1, collide: true}]", "cannot collide"),
    ],
)
def test_refusals(text, message):
    problem = error(text)
    assert message in str(problem)
    assert problem.exit_status == 2
    assert all(diagnostic.span and diagnostic.span.line for diagnostic in problem.diagnostics)


@pytest.mark.slow
def test_formulas_that_double_at_each_step_are_refused():
    functions = {f"f{n + 1}(x)": f"f{n}(x) + f{n}(x + 1)" for n in range(40)}
    lists = {f"a{n + 1}": f"[a{n}, a{n}]" for n in range(40)}
    for model in ({"f0(x)": "x*t", **functions, "y": "f40(1)"}, {"a0": 1, **lists}):
        with pytest.raises(animc.AnimcError, match="the limit is"):
            animc.load({"duration": 1, "model": model})


_RICH = {
    "duration": 0.1,
    "size": [32, 24],
    "params": {"g": 9.81, "who": {"text": "A"}},
    "view": {"x": [0, 10], "y": [0, 5]},
    "model": {"y''": "-g", "y(0)": 1, "f(a)": "a*y", "n(0)": 0},
    "events": [{"id": "hit", "when": "y < 0.99", "set": {"y'": "-y'", "n": "n + 1"}}],
    "forces": [{"type": "drag", "linear": 1}, {"type": "spring", "between": ["b", [0, 0]], "stiffness": 1}],
    "objects": [
        {
            "type": "circle",
            "id": "b",
            "radius": 1,
            "at": [2, 2],
            "velocity": [1, 0],
            "edges": "bounce",
            "collide": True,
        },
        {
            "type": "group",
            "id": "p",
            "emit": {"rate": 50, "life": 1},
            "objects": [{"type": "star", "count": 2}],
        },
        {
            "type": "rect",
            "size": {"keys": [[0, 1], [1, 2, "ease_in"]]},
            "fill": {"gradient": ["red", "blue"]},
        },
        {"type": "panel", "area": "left", "objects": [{"type": "line", "to": "b.at", "dash": 2}]},
    ],
    "checks": [{"at": 0, "expect": "f(2)", "near": 2}],
}
_ODD = [
    0,
    -1,
    1e300,
    0.5,
    "",
    "x",
    "t",
    "b",
    "p.x",
    "p[0].age",
    "red",
    "who",
    "1/0",
    "hit.t",
    "self.x",
    "5px",
    True,
    None,
]
_ODD += [[], [1], [0, 0], [[1, 2], [3, 4]], {}, {"type": "circle"}, {"from": 0, "to": 1}, "index", "random()"]


def mutated(rng, scene=_RICH):
    scene = copy.deepcopy(scene)
    holders = [scene]
    for holder in holders:
        holders += [
            item
            for item in (holder.values() if isinstance(holder, dict) else holder)
            if isinstance(item, dict | list)
        ]
    keys = [key for holder in holders if isinstance(holder, dict) for key in holder]
    for holder in rng.sample(holders, rng.randint(1, 2)):
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[rng.choice(keys) if isinstance(holder, dict) and rng.random() < 0.4 else key] = rng.choice(
                _ODD
            )
    return scene


@pytest.mark.slow
def test_a_mangled_scene_draws_or_is_refused():
    rng, drawn = random.Random(3), 0
    for _ in range(250):
        try:
            animc.load(mutated(rng)).frame(0.05)
            drawn += 1
        except animc.AnimcError as problem:
            assert problem.diagnostics
    assert drawn > 20
