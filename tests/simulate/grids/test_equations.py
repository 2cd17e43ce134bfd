"""Heat, waves and matter waves against closed forms."""

import math

import numpy as np
import pytest

from tests.scenes import error, findings, load, read

pytestmark = pytest.mark.slow


def grid(keys, top="", view="{x: [0, 1], y: [0, 1]}"):
    fill = ", fill: none" * ("cells: [" in keys)
    return f"{top}\nview: {view}\nobjects: [{{type: grid, id: g, {keys}{fill}}}]"


def worst_error(text, exact, t):
    return read(load(text), f"max(abs(g.u - ({exact})))", t)


@pytest.mark.parametrize(
    ("boundary", "shape", "squared"),
    [
        ("zero", "sin(pi*X)*sin(pi*Y)", 2),
        ("free", "cos(pi*X)*cos(2*pi*Y)", 5),
        ("wrap", "sin(2*pi*(X + Y) + 1)", 8),
    ],
)
@pytest.mark.parametrize("primes", ["'", "''"], ids=["heat", "drum"])
def test_heat_and_a_drum_converge_at_second_order(primes, boundary, shape, squared):
    rate = 0.05 * squared * math.pi**2
    amplitude = math.exp(-rate * 0.25) if primes == "'" else math.cos(math.sqrt(rate) * 0.25)
    start, exact = (shape.replace("X", f"{at}x").replace("Y", f"{at}y") for at in ("", "g."))
    model = f"boundary: {boundary}, model: {{u{primes}: 0.05*laplace(u), u(0): {start}}}"
    errors = [
        worst_error(
            grid(f"cells: [{n}, {n * 3 // 2}], {model}", "duration: 0.25"), f"{amplitude}*{exact}", 0.25
        )
        for n in (12, 24, 48)
    ]
    assert [errors[0] / errors[1], errors[1] / errors[2]] == pytest.approx([4, 4], rel=0.05)


def test_heat_in_copper_takes_the_steps_that_it_needs():
    text = grid(
        "cells: 50, model: {u': 1.17e-4*laplace(u), u(0): 80*sin(pi*x/0.1)}",
        "duration: 0.2\nsimulate: 10",
        "{x: [0, 0.1], y: [0, 1]}",
    )
    scene, found = findings(text)
    assert read(scene, "sample(g.u, 0.05)", 10) == pytest.approx(
        80 * math.exp(-1.17e-1 * math.pi**2), rel=1e-3
    )
    assert found == []


def test_light_crosses_a_micrometre():
    model = "{u'': 299792458^2*laplace(u), u(0): exp(-((x - 2e-6)/2e-7)^2)}"
    text = grid(
        f"cells: 800, model: {model}", "duration: 0.2\nsimulate: 1e-6/299792458", "{x: [0, 4e-6], y: [0, 1]}"
    )
    exact = "(exp(-((g.x - 1e-6)/2e-7)^2) + exp(-((g.x - 3e-6)/2e-7)^2))/2"
    assert worst_error(text, exact, 1e-6 / 299792458) < 1e-3


def test_an_electron_keeps_its_norm_and_spreads_as_it_should():
    hbar, mass, sigma, k, t = 1.054571817e-34, 9.1093837e-31, 1e-9, 2e9, 2e-14
    start = f"exp(-(x/{2 * sigma})^2 + 1i*{k}*x)/(tau*{sigma}^2)^0.25"
    keys = f"cells: 750, model: {{psi': 1i*{hbar / 2 / mass}*laplace(psi), psi(0): {start}}}"
    scene = load(grid(keys, f"duration: 0.2\nsimulate: {t}", "{x: [-1e-8, 2e-8], y: [0, 1]}"))
    norm, mean, square = (read(scene, f"sum(abs(g.psi)^2*g.x^{n})*4e-11", t) for n in range(3))
    assert norm == pytest.approx(1, abs=1e-9)
    assert mean / (hbar * k / mass * t) == pytest.approx(1, rel=3e-3)
    spread = math.hypot(sigma, hbar * t / 2 / mass / sigma)
    assert math.sqrt(square - mean**2) / spread == pytest.approx(1, rel=3e-3)


def test_a_high_potential_costs_no_norm():
    keys = "cells: 40, model: {psi': 1i*(0.01*laplace(psi) - 150*psi), psi(0): sqrt(2)*sin(pi*x)}"
    assert read(load(grid(keys)), "mean(abs(g.psi)^2)", 1) == pytest.approx(1, abs=2e-4)


@pytest.mark.parametrize("cells", ["200", "[200, 2]", "[2, 200]"])
@pytest.mark.parametrize("way", [1, -1])
def test_an_absorbing_rim_returns_little_of_a_wave(cells, way):
    """The wave is 16 cells long. Across its way the cells are so wide that it is a plane one."""
    s, along, across = ("y", "y", "x") if cells == "[2, 200]" else ("x", "x", "y")
    wave = f"f(s): exp(-((s - 0.5)/0.12)^2)*sin(tau*s/0.08), u(0): f({s})"
    model = f"{{u'': laplace(u), {wave}, u'(0): {-way}*gradient(f({s})){f'.{s}' * (cells != '200')}}}"
    text = grid(
        f"cells: {cells}, boundary: absorb, model: {model}", view=f"{{{along}: [0, 1], {across}: [0, 1e9]}}"
    )
    assert read(load(text), "max(abs(g.u))", 1) < 0.02


@pytest.mark.parametrize("sign", [1, -1])
def test_an_absorbing_rim_lets_a_packet_out(sign):
    model = f"{{psi': {sign}*0.008i*laplace(psi), psi(0): exp(-((x - 0.5)/0.15)^2 + 70i*x)}}"
    scene = load(grid(f"cells: 120, boundary: absorb, model: {model}", "duration: 1.4"))
    assert read(scene, "max(abs(g.psi))", 1.4) < 0.01


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("equation", ["u'': 400*laplace(u)", "u': 0.6i*laplace(u)"])
def test_noise_does_not_grow_at_an_absorbing_rim_at_the_longest_steps(seed, equation):
    columns, rows = np.random.default_rng(seed).integers(2, 9, 2)
    cells = f"[{columns}, {rows}]" if seed % 3 else columns
    keys = f"cells: {cells}, boundary: absorb, model: {{{equation}, u(0): 'random(-1, 1)'}}"
    scene = load(grid(keys, f"seed: {seed}\ndt: 0.5"))
    assert read(scene, "max(abs(g.u))", 1) < 1


def test_the_dark_fringes_of_a_double_slit_lie_where_the_paths_differ_by_half_wavelengths():
    """The wall is so near the source that the space between them has no slow tone of its own."""
    scene = load("""
        duration: 7
        dt: 1/25
        view: {x: [0, 7], y: [-6, 6]}
        objects:
          - type: grid
            id: g
            cells: [70, 120]
            boundary: absorb
            model: {u'': laplace(u)}
            fixed:
              - {where: column == 0, set: {u: 'sin(tau*t)*min(t, 1)'}}
              - {where: column == 2 and abs(abs(y) - 1.2) > 0.1, set: {u: 0}}
            fill: none
    """)
    angles = np.radians(np.arange(4, 46, 0.5))
    points = [(0.25 + 4 * math.cos(angle), 4 * math.sin(angle)) for angle in angles]
    strength = np.array([read(scene, f"sample(g.u^2 + (g.u'/tau)^2, [{x}, {y}])", 7) for x, y in points])
    paths = np.array([math.hypot(x - 0.25, y + 1.2) - math.hypot(x - 0.25, y - 1.2) for x, y in points])
    for difference in (0.5, 1.5):
        near = abs(paths - difference) < 0.4
        assert paths[near][strength[near].argmin()] == pytest.approx(difference, abs=0.05)
        assert strength[near].min() < 0.25 * strength[near].max()


def test_a_diffusivity_that_grows_gets_shorter_steps():
    """Barenblatt's solution of the porous medium equation, and a factor that grows with t."""
    keys = "cells: 100, model: {u': laplace(u^2), u(0): 'max(1 - x^2/12, 0)'}"
    scene = load(grid(keys, view="{x: [-6, 6], y: [0, 1]}"))
    assert read(scene, "sample(g.u, 0)", 1) == pytest.approx(2 ** (-1 / 3), rel=2e-3)
    text = grid("cells: 40, model: {u': t^3*laplace(u), u(0): sin(pi*x)}", "duration: 1\ndt: 0.5")
    assert worst_error(text, "exp(-pi^2/4)*sin(pi*g.x)", 1) < 2e-4


def test_a_stencil_written_by_hand_is_subdivided_too():
    model = "{u': '400*(shift(u, 1) - 2*u + shift(u, -1))', u(0): sin(tau*x)}"
    decay = math.exp(-400 * (2 - 2 * math.cos(math.tau / 100)))
    assert worst_error(grid(f"cells: 100, boundary: wrap, model: {model}"), f"{decay}*sin(tau*g.x)", 1) < 1e-9


def test_a_quick_source_and_a_brief_one_are_followed():
    scene = load(
        grid("cells: 4, model: {u': 900*cos(900*t), v': 1000 if 0.101 < t < 0.102 else 0}", "duration: 0.2")
    )
    assert read(scene, "[mean(g.u), mean(g.v)]", 0.2) == pytest.approx([math.sin(180), 1], abs=1e-4)


def test_the_scene_and_a_grid_can_drive_each_other():
    """A body warms a rod evenly, and cools by as much."""
    keys = "cells: 8, boundary: free, model: {u': laplace(u) + 200*(T - u)}"
    scene = load(grid(keys, "duration: 0.01\nmodel: {T(0): 1, T': 200*(mean(g.u) - T)}"))
    assert read(scene, "T", 0.01) == pytest.approx((1 + math.exp(-4)) / 2, rel=1e-5)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (
            "u'': 299792458^2*laplace(u)",
            ["u changes so fast that 1 s would take", "the limit is", "simulate: "],
        ),
        ("u': u^2, u(0): 2", ["u changes so fast from t = 500 ms", "without bound"]),
        ("u': 1e9*laplace(u^2), u(0): x", ["u changes so fast that 1 s would take"]),
        ("u': 1000*u, u(0): 1", ["g.u grows beyond any number at t = 0.7"]),
        ("u': sqrt(x + 0.5 - 2*t)", ["square root of a negative", "column 0, row 0"]),
    ],
)
def test_what_cannot_be_followed_is_a_located_error(model, words):
    found = error(grid(f"cells: 20, model: {{{model}}}"))
    assert all(word in str(found) for word in words), found
    assert found.diagnostics[0].span.line == 2


def test_a_tank_drains_although_its_rate_has_no_bound_at_the_end():
    scene = load(grid("cells: 2, model: {u': '-sqrt(max(u, 0))', u(0): x/5}"))
    assert read(scene, "g.u", 0.6) == pytest.approx([0, (math.sqrt(0.15) - 0.3) ** 2], abs=1e-6)


def test_a_current_carries_a_wave_round_and_is_warned_of_at_a_rim():
    model = "model: {u': -gradient(u), u(0): sin(tau*x)}"
    assert worst_error(grid(f"cells: 100, boundary: wrap, {model}"), "sin(tau*(g.x - 0.3))", 0.3) < 2e-3
    assert "zigzags" in findings(grid(f"cells: 4, {model}"))[1][0]


def test_waves_too_short_for_the_cells_are_warned_of():
    keys = "cells: 20, model: {u'': laplace(u)}, fixed: {where: column == 0, set: {u: sin(tau*5*t)}}"
    assert "only 4 cells long" in findings(grid(keys))[1][0]
    assert findings(grid(keys.replace("20", "40")))[1] == []


def test_a_wrong_sign_is_pointed_out():
    assert "negative factor" in findings(grid("cells: 4, model: {u': -laplace(u)}"))[1][0]


@pytest.mark.parametrize(("boundary", "shape"), [("zero", "sin(pi*x)"), ("free", "cos(pi*x)")])
def test_the_gradient_of_a_gradient_obeys_the_rim(boundary, shape):
    keys = f"cells: 40, boundary: {boundary}, model: {{u': gradient(0.1*gradient(u)), u(0): {shape}}}"
    exact = f"{math.exp(-0.1 * math.pi**2)}*{shape.replace('x', 'g.x')}"
    assert worst_error(grid(keys), exact, 1) < 3e-4


def test_two_metals_in_series_carry_the_same_flow():
    model = "model: {k: 1 if x < 0.5 else 4, u': gradient(k*gradient(u))}"
    held = "fixed: [{where: column == 0, set: {u: 1}}, {where: column == 29, set: {u: 0}}]"
    scene, warnings = findings(grid(f"cells: 30, {model}, {held}", "duration: 0.4"))
    left, right = read(scene, "[sample(gradient(g.u), 0.25), sample(gradient(g.u), 0.75)]", 0.4)
    assert left / right == pytest.approx(4, rel=1e-3) and not warnings


@pytest.mark.parametrize("boundary", ["free", "wrap"])
def test_a_plate_of_mixed_metals_keeps_its_heat(boundary):
    model = "u(0): random(), q: (0.01 + 0.1*random())*gradient(u), u': gradient(q.x).x + gradient(q.y).y"
    scene = load(grid(f"cells: [9, 7], boundary: {boundary}, model: {{{model}}}"))
    assert read(scene, "mean(g.u)", 1) == pytest.approx(read(scene, "mean(g.u)"), rel=1e-12)
    assert read(scene, "max(g.u) - min(g.u)", 1) < 0.1


def test_a_drift_in_a_potential_ends_in_boltzmanns_distribution():
    model = "model: {u(0): 1, u': laplace(u) + gradient(u*gradient(3*x))}"
    scene = load(grid(f"cells: 20, boundary: free, {model}"))
    assert read(scene, "g.u", 1) == pytest.approx(
        [3 * math.exp(-3 * x) / (1 - math.exp(-3)) for x in read(scene, "g.x")], rel=0.01
    )


def test_a_gaussian_pulse_is_followed_whatever_the_dt():
    keys = "cells: 4, boundary: free, model: {u': 0.01*laplace(u) + exp(-((t - 0.52)/0.01)^2)}"
    assert read(load(grid(keys, "dt: 1/10")), "mean(g.u)", 1) == pytest.approx(0.01 * math.sqrt(math.pi))
