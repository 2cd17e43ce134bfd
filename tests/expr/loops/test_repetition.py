"""Comprehensions, `iterate` and `escape`, against Python's own and against closed forms."""

import math
import random

import pytest

from animc.expr.parser import parse
from animc.expr.tokens import FormulaError
from tests.scenes import error, load, read, value


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sum(k for k in range(101))", 5050),
        ("sum(range(1, 101))", 5050),
        ("sum([k for k in range(100*t)])", 4950),
        ("prod(k for k in range(1, 6))", 120),
        ("prod([2, 3, 4])", 24),
        ("mean(k for k in range(100) if k % 2 == 1)", 50),
        ("min((k - 40.25)^2 for k in range(100))", 1 / 16),
        ("max(-k for k in range(3, 100))", -3),
        ("len([k for k in range(100*t) if gcd(k, 100) == 1])", 40),
        ("len(range(0, 0.9, 0.3))", 3),
        ("len(range(2.5))", 3),
        ("[binom(n, 2) for n in range(3, 6)]", [3, 6, 10]),
        ("[sum(k for k in range(0)), prod(k for k in range(5, 0))]", [0, 1]),
        ("range(5, 0, -2)", [5, 3, 1]),
        ("[a*b for a in range(1, 4) for b in range(a) if b > 0]", [2, 3, 6]),
        ("mean(p for p in [[0, 0], [4, 0], [2, 3]])", [2, 1]),
        ("sum([k, 1] for k in range(50) if k > 47)", [97, 2]),
        ("sum([5, 6, 7][k % 3] for k in range(300))", 1800),
        ("sum(1/k if k > 0 else 0 for k in range(3))", 1.5),
        ("iterate([p.y, p.x + p.y], p, [0, 1], 10*t)", [55, 89]),
        ("iterate(2*x, x, 3, 0)", 3),
        ("iterate(sum(x for k in range(30))/15, x, t, 10)", 1024),
        ("escape(n/2 if n % 2 == 0 else 3*n + 1, n, 27, n == 1, 1000)", 111),
        ("[escape(x + 1, x, 0, x >= k, 3) for k in range(5)]", [0, 1, 2, 3, 3]),
    ],
)
def test_values(formula, expected):
    assert value(formula, 1) == expected


def test_a_long_sum_is_added_in_order_and_stays_a_small_graph():
    total = 0.0
    for k in range(1, 100_001):
        total += 1 / (k * k)
    scene = load("model: {s: 'sum(t/k^2 for k in range(1, 100001))'}")
    assert read(scene, "s", 1) == total
    assert len(scene._scene.plan.binding.graph._nodes) < 200


def test_random_comprehensions_agree_with_python():
    chance, scene = random.Random(1), load("")
    for _ in range(60):
        a, b, step = chance.randint(-9, 9), chance.randint(10, 60), chance.randint(1, 4)
        kind = chance.choice(["sum", "min", "max"])
        inner = chance.choice(["", "for j in range(abs(k) + 1)", "for j in [1, 2] if j + k != 3"])
        term = chance.choice(["k*k - 7*k", "k//3 + k % 4", "k if k > 2 else -k"]) + " + j" * bool(inner)
        formula = (
            f"{kind}({term} for k in range({a}, {b}, {step}) {inner} if k % 7 != 0 or k > 9 or k == {a})"
        )
        assert read(scene, formula) == eval(formula), formula


def test_the_parser_gives_a_tree_or_a_located_error_for_any_mix_of_words():
    chance = random.Random(2)
    words = ["for", "in", "if", "else", "k", "2i", "1", "//", "@", "(", ")", "[", "]", ",", "sum(", "range("]
    for _ in range(3000):
        text = " ".join(chance.choices(words, k=chance.randint(1, 9)))
        try:
            parse(text)
        except FormulaError as found:
            assert -1 <= found.start <= found.end <= len(text) + 1


def test_the_new_words_are_still_free_as_names():
    scene = load("params: {for: 2, in: 3, range: 4, len: 5}\nmodel: {'solve(x)': 2*x}")
    assert read(scene, "for*in + solve(len) + sum(k for k in range(range))") == 22


def test_bounds_differ_by_copy_and_change_with_time():
    scene = load("""
        objects:
          - type: circle
            id: c
            count: 40
            model:
              s: sum(k for k in range(index*t + 1))
              p: iterate(2*x, x, 1, index)
              n: escape(x + 1, x, 0, x >= 5, index)
              before: sum(c[k].p for k in range(index))
        """)
    assert read(scene, "c.s", 1) == [n * (n + 1) / 2 for n in range(40)]
    assert read(scene, "c.s", 0) == [0] * 40
    assert read(scene, "c.p") == [2**n for n in range(40)]
    assert read(scene, "c.n") == [min(n, 5) for n in range(40)]
    assert read(scene, "c.before") == [2**n - 1 for n in range(40)]
    assert read(scene, "sum(c[k].p for k in range(3))") == 7
    assert read(scene, "sum(sum(c.index*k for k in range(100)))") == 780 * 4950


def test_a_step_changes_the_bound():
    text = """
        params: {n: 1}
        objects: [{type: rect, at: [0, 0], size: ['%s', 100]}]
        steps: [{wait: 1}, {change: {n: 30}}, {wait: 1}]
        """
    summed, closed = load(text % "sum(k for k in range(n + 1))"), load(text % "n*(n + 1)/2")
    for time in (0, "end"):
        assert (summed.frame(time, size=(160, 90)) == closed.frame(time, size=(160, 90))).all()


def test_a_field_has_the_mandelbrot_set_in_every_pixel():
    scene = load("""
        view: {x: [-2.5, 1.5], y: [-1.125, 1.125]}
        objects: [{type: field, fill: 'rgb(10*escape(z^2 + x + y*1i, z, 0, abs(z) > 2, 25), 0, 0)'}]
        """)

    def steps(c):
        z, n = 0, 0
        while abs(z) <= 2 and n < 25:
            z, n = z * z + c, n + 1
        return n

    rows = [[complex(x + 0.5 - 1000, 450 - y - 0.5) * 4 / 1600 for x in range(1600)] for y in (200, 300)]
    found = scene.frame(0, size=(1600, 900))[[200, 300], :, 0]
    assert found.tolist() == [[10 * steps(c) for c in row] for row in rows]


def test_in_equations_events_and_functions():
    scene = load("""
        model:
          series(x, n): sum(x^k/factorial(k) for k in range(n))
          y': series(t, 30)
          rang(0): 0
        events: [{when: 'series(t, 30) > 2', set: {rang: t}}]
        """)
    assert read(scene, "y", 1) == pytest.approx(math.e - 1, rel=1e-8)
    assert read(scene, "rang", 1) == pytest.approx(math.log(2), rel=1e-8)


def test_a_yaml_list_of_one_comprehension():
    scene = load("""
        params: {squares: [k^2 for k in range(1, 4)]}
        objects:
          - type: polygon
            id: p
            points:
              - polar(1, k*90°) for k in range(4)
          - {type: polygon, id: q, points: [[k, k^2] for k in range(3)]}
        """)
    assert read(scene, "squares") == [1, 4, 9]
    assert read(scene, "p.points[2]") == pytest.approx([-1, 0])
    assert read(scene, "q.points[2]") == [2, 4]


def test_over_the_rows_of_a_table():
    scene = load(f"data: {{run: {{rows: {{F: {list(range(100))}}}}}}}")
    assert read(scene, "sum(x*t for x in run.F if x > 97)", 1) == 197
    assert read(scene, "[2*x for x in run.F if x < 3]") == [0, 2, 4]
    assert read(scene, "sum(run.F[i + 1] - run.F[i] for i in range(len(run.F) - 1))") == 99


def test_draws_differ_by_term_and_copy_and_do_not_depend_on_the_length():
    def sums(formula):
        return read(
            load(f"objects: [{{type: circle, id: c, count: 2000, model: {{s: '{formula}'}}}}]"), "c.s"
        )

    for formula, variance in [
        ("sum(randint(1, 6) - 3.5 for k in range(50))", 50 * 35 / 12),
        ("sum(normal() for k in range(2) for j in [1, 1])", 4),
        ("iterate(x + normal(), x, 0, 30)", 30),
    ]:
        assert sum(s * s for s in sums(formula)) / 2000 == pytest.approx(variance, rel=0.1)
    assert sums("[random() for k in range(9)][3]") == sums("sum(random() for k in range(99) if k == 3)")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("k for k in range(3)", "cannot stand here"),
        ("sum(k for k in 3)", "range(n)"),
        ("sum(t for t in range(3))", "is the time"),
        ("sum(k for k range(3))", '"in"'),
        ("sum(k for k in range(0, 3, 0))", "cannot be 0"),
        ("sum(1/k for k in range(-50, 50))", "k = 0"),
        ("max(k for k in range(0))", "no terms"),
        ("[k for k in range(t)]", "cannot change"),
        ("[k for k in range(3) if k < t]", "must be constant"),
        ("[k for k in range(1e6)]", "limit is 20,000"),
        ("[[k for k in range(999)] for j in range(999)]", "limit is 20,000"),
        ("sum(k for k in range(1e12))", "limit is 10,000,000"),
        ("sum(j*k for k in range(9999) for j in range(9999))", "limit is 10,000,000"),
        ("iterate(x + 1, x, 0, 1e9)", "limit is 10,000,000"),
        ("iterate(x^2, x, 2, 50)", "step 10 "),
        ("iterate([x, x], x, 2, 5)", "starts as a number"),
        ("iterate(y, x, 2, 5)", "does not occur"),
    ],
)
def test_mistakes(formula, words):
    found = error(f"model:\n  a(0): '{formula}'")
    assert words in str(found)
    assert found.diagnostics[0].span.line == 2
