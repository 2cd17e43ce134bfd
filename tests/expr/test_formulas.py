import math
import random

import pytest
from pytest import approx

import animc
from tests.scenes import error, load, read, value


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 + 2*3 - 4/8", 6.5),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("-7 % 3", 2),
        ("7 % -3", -2),
        ("3² − 2·2 × 2³", -23),
        ("10⁻²", 0.01),
        ("1e-3 + 010 + .5", 10.501),
        ("1 < 2 < 3", 1),
        ("3 > 2 >= 3", 0),
        ("not 1 == 2 and (0 or 5)", 1),
        ("1 if 0 else 2 if 0 else 3", 3),
        ("30°", math.pi / 6),
        ("30deg + 1rad", math.pi / 6 + 1),
        ("tau - 2*π", 0),
        ("ln(e) + log10(1000) + sqrt(16) + abs(-1) + sign(-3)", 8),
        ("[floor(-1.5), ceil(-1.5), round(2.5), round(-2.5), round(1.256, 2)]", [-2, -1, 3, -3, 1.26]),
        ("min(3, 1, 2) + max([4, 9]) + sum([1, 2, 3]) + mean([2, 4])", 19),
        ("clamp(5, 0, 2) + lerp(10, 20, 0.25)", 14.5),
        ("degrees(atan2(1, 1)) + radians(180)", 45 + math.pi),
        ("2*[1, 2] + [3, 4]/2 - [1, 1]", [2.5, 5]),
        ("length([3, 4]) + dot([1, 2], [3, 4]) + cross([1, 0], [0, 2])", 18),
        ("unit([3, 4])", [0.6, 0.8]),
        ("unit([0, 0])", [0, 0]),
        ("polar(2, 60°).x", 1),
        ("[5, 2, 8][2] + [[1, 2], [3, 4]][1].y", 12),
        ("[1, 2] == [1, 2]", 1),
        ("\"a\" == 'a' and 'a' != 'b'", 1),
        ("width + height + duration + dt", 2010 + 1 / 120),
        ("ease_in(0.25) + ease_out(0.25) + ease_in_out(0.25)", 0.625),
        ("Red", [255, 0, 0, 1]),
        ("#0f08", [0, 255, 0, 8 / 15]),
        ("none", [0, 0, 0, 0]),
        ("rgba(10, 20, 30, 50%)", [10, 20, 30, 0.5]),
        ("rgb(100% 0% 0% / 0.25)", [255, 0, 0, 0.25]),
        ("hsl(120, 100%, 25%)", [0, 127.5, 0, 1]),
        ("hsl(120deg, 100, 25)", [0, 127.5, 0, 1]),
        ("mix(black, [200, 100, 0], 0.5)", [100, 50, 0, 1]),
        ("mix(none, red, 0.5)", [255, 0, 0, 0.5]),
    ],
)
def test_value(formula, expected):
    assert value(formula) == approx(expected, abs=1e-9)


def test_colour_map_has_its_published_ends():
    assert value("colormap(viridis, 0)") == approx([68, 1, 84, 1], abs=2)
    assert value("colormap(viridis, 7)") == approx([253, 231, 37, 1], abs=2)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("2x", 'write "2*x"'),
        ("2(1 + t)", 'write "2*("'),
        ("9,81", "write 9.81"),
        ("9.81 m", "if m is a unit"),
        ("(1 + 2", "never closed"),
        ("1 +", "ends where a value"),
        ("t = 1", '"=="'),
        ("1 if t", 'no "else"'),
        ("sinn(t)", 'did you mean "sin"'),
        ("log(2)", "ln(x) or log10(x)"),
        ("sin", "it is a function"),
        ("sin(1, 2)", "too many arguments"),
        ("[1, 2] + 1", "cannot join a point and a number"),
        ("[1, 2] * [1, 2]", "dot(a, b)"),
        ("red + 1", "mix("),
        ("[1, 2][2]", "past the end of the list"),
        ("1/0", "divides by zero"),
        ("sqrt(-1)", "square root of a negative"),
        ("10^400", "too large"),
        ("#12", "not a colour"),
        ("time", "cannot read"),
        ("__import__('os')", "unknown function"),
        ("t.__class__", 'has no "__class__"'),
        ("(" * 100 + "1" + ")" * 100, "the limit is 64"),
        ("1+" * 5000 + "1", "the limit is 10,000"),
    ],
)
def test_mistake(formula, message):
    with pytest.raises(animc.AnimcError) as caught:
        value(formula)
    assert message in str(caught.value)
    assert caught.value.exit_status == 2


@pytest.mark.slow
def test_the_longest_and_deepest_formulas_work():
    assert value("t+" * 4999 + "t", t=1) == 5000
    assert value("(" * 64 + "t" + ")" * 64, t=2) == 2
    assert value("sin(" * 60 + "0" + ")" * 60) == 0


def test_a_value_that_is_not_finite_names_its_formula_and_time():
    problem = error("""
        model:
          root: sqrt(0.5 - t)
          x': 2*root
    """)
    assert '"sqrt(0.5 - t)" has no finite value at t = 0.50' in str(problem)
    assert "scene.yaml:2:9" in str(problem)
    assert problem.exit_status == 1


def test_the_branch_not_taken_does_not_count():
    scene = load("objects: [{type: circle, id: c, count: 3, model: {v: 1/index if index > 0 else 7}}]")
    assert read(scene, "c.v") == [7, 1, 0.5]
    assert value("1/t if t > 0 else 3") == 3
    assert value("t > 0 and 1/t > 1") == 0


def test_names_resolve_innermost_first_and_in_any_order():
    scene = load("""
        params: {a: b + 1, b: 2, e: 0.5, red: 3, θ: 1, lambda: 4, v_0: 5, index: 9}
        model:
          f(a, b): a*b + t + e
          sin: 10
          late: ball.k + sin + sin(0)
        objects:
          - type: group
            id: outer
            count: 2
            model: {a: 100}
            objects: [{type: circle, id: inner, model: {k: a + b + index}}]
          - {type: circle, id: ball, radius: 7, model: {k: self.radius, x: 42}}
    """)
    assert read(scene, "[a, e, red, θ + lambda + v_0, f(3, 4), late, ball.x]", 1) == [
        3,
        0.5,
        3,
        10,
        13.5,
        17,
        42,
    ]
    assert read(scene, "inner.k") == [102, 103]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("params: {a: b, b: a}", "a → b → a"),
        ("model: {f(x): f(x), y: f(1)}", "calls itself"),
        ("model: {f(x): x + unknown}", 'unknown name "unknown"'),
        ("params: {a: 1}\nmodel: {a: 2}", 'two things are called "a"'),
        ("params: {t: 1}", "cannot be given another meaning"),
        ("params: {fps: 1}", "is a setting"),
        ("params: {a: t}", "a param is a constant"),
        ("model: {x(0): y, y(0): 1 + x}", "depends on itself"),
        ("model: {x''': 1}", "second order"),
        ("model: {x': 1, x'': 1}", "two equations"),
        ("model: {x': 1, x'(0): 1}", "second-order"),
        ("model: {r'': [0, -1]}", "r(0): [0, 0]"),
        ("model: {x': past(x, t - 1)}", "only in what is drawn"),
        ("objects: [{type: circle, id: a, at: b.at}, {type: circle, id: b, at: a.at}]", "a.at → b.at → a.at"),
    ],
)
def test_mistaken_names(text, message):
    assert message in str(error(text))


def _random_formula(rng, depth):
    """The same formula for animc and for Python."""
    if depth == 0:
        return rng.choice([("x", "x"), ("t", "t"), *[(n, n) for n in ("2.0", "0.5", "3.25")]])
    (a, pa), (b, pb), (c, pc) = (_random_formula(rng, rng.randrange(depth)) for _ in range(3))
    sign = rng.choice(["+", "-", "*", "/", "%"])
    return rng.choice(
        [
            (f"{a} {sign} {b}", f"{pa} {sign} {pb}"),
            (f"({a} {sign} {b})", f"({pa} {sign} {pb})"),
            (f"-{a}", f"-{pa}"),
            (f"({a})^2", f"({pa})**2"),
            (f"({a} if {b} < {c} else {b})", f"({pa} if {pb} < {pc} else {pb})"),
            (f"min({a}, abs({b}))", f"min({pa}, abs({pb}))"),
        ]
    )


@pytest.mark.slow
def test_random_formulas_agree_with_python_for_floats_and_arrays():
    rng, compared = random.Random(1), 0
    scene = load(
        "model: {x: 1.75 + 0*t}\nobjects: [{type: circle, id: c, count: 2, model: {x: 1.75 + 0*index}}]"
    )
    for _ in range(300):
        ours, python = _random_formula(rng, 4)
        try:
            expected = eval(python, {"x": 1.75, "t": 0.375})
        except ZeroDivisionError:
            continue
        single = read(scene, ours, 0.375)
        assert single == approx(expected, rel=1e-12, abs=1e-12), ours
        assert read(scene, f"0*c.index + ({ours.replace('x', 'c.x')})", 0.375) == [single] * 2, ours
        compared += 1
    assert compared > 250


@pytest.mark.slow
def test_any_text_gives_a_value_or_a_located_error():
    rng, scene = random.Random(2), load("objects: [{type: circle, id: c, count: 2, velocity: [1, 0]}]")
    pieces = [
        *"+-*/%^()[],.<>'\"#°²1209 ",
        "if",
        "else",
        "and",
        "not",
        "c",
        ".x",
        "t",
        "sum(",
        "red",
        "px",
        "min(",
        "past(",
    ]
    values = 0
    for _ in range(3000):
        try:
            scene.data("".join(rng.choices(pieces, k=rng.randint(1, 7))), at=0.5)
            values += 1
        except animc.AnimcError as problem:
            assert problem.diagnostics
    assert values > 50
