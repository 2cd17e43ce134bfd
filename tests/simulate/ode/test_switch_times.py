"""Equations that jump: at a time, which steps end at, or back and forth without end."""

import math
import random

import numpy as np
import pytest
from pytest import approx

import animc
from tests.compose.staged import Staged
from tests.scenes import error, findings, load, read

PULSES = [
    ("1000 if t > 1.003 and t < 1.005 else 0", 2),
    ("1000*(1.003 <= t <= 1.005)", 2),
    ("1e6 if abs(t - 1.003) < 1e-6 else 0", 2),
    ("1e4 if (t - 1.003)^2 < 1e-8 else 0", 2),
    ("1000 if (t + 0.1013) % 0.5 < 5e-4 else 0", 2),
    ("1000 if sin(2*pi*t + 0.01) > cos(0.001*pi) else 0", 2),
    ("500*(sign(t - 1.003) - sign(t - 1.005))", 2),
    ("1000*(floor(500*t - 0.5) == 501)", 2),
    ("1000 if t < 0.002 else 0", 2),
    ("{keys: [[1.001, 0], [1.002, 2000], [1.003, 0]]}", 2),
]


@pytest.mark.slow
@pytest.mark.parametrize("integrator", [None, "adaptive"])
@pytest.mark.parametrize(("force", "impulse"), PULSES)
def test_a_pulse_gives_its_impulse(force, impulse, integrator):
    scene, said = findings(f"duration: 2\nmodel:\n  x'': {force}", integrator=integrator)
    assert read(scene, "x'", 2) == approx(impulse, rel=1e-6) and not said


@pytest.mark.parametrize("integrator", ["euler", "symplectic_euler", "verlet", "rk4"])
def test_no_integrator_misses_a_pulse(integrator):
    scene = load(f"duration: 2\ndt: 0.1\nmodel:\n  x'': {PULSES[0][0]}", integrator=integrator)
    assert read(scene, "x'", 2) == approx(2)


def test_the_classroom_loop_is_not_split_for_a_long_push():
    scene = load("dt: 0.1\nintegrator: euler\nmodel: {v': 1 if t < 0.25 else 0}")
    assert read(scene, "v", 1) == approx(0.3)


@pytest.mark.slow
def test_random_pulses_at_any_time_scale():
    rng = random.Random(5)
    for _ in range(25):
        span = 10 ** rng.uniform(-9, 9)
        start, width = span * rng.uniform(0, 0.9), span * 10 ** rng.uniform(-7, -2.5)
        scene = load(
            f"simulate: {span!r}\nmodel:\n  x': 1/{width!r} if {start!r} < t < {start + width!r} else 0"
        )
        assert scene.data("x", at=[start, start + width / 2, span])["x"] == approx([0, 0.5, 1], abs=1e-5)


def test_a_pulse_reaches_copies_with_clocks_of_their_own():
    scene = load("""
        objects:
          - type: circle
            id: c
            emit: {rate: 7, life: 0.45}
            acceleration: "[1000 if 0.903 < t < 0.905 else 0, 0]"
    """)
    assert read(scene, "[min(c.vx), max(c.vx)]", 0.95) == approx([2, 2])


@pytest.mark.slow
def test_a_brief_condition_fires():
    scene = load("model: {n(0): 0}\nevents: [{id: a, when: 0.503 < t < 0.505, set: {n: n + 1}}]")
    assert read(scene, "[n, a.t]", 1) == approx([1, 0.503])
    counter = load("model: {n(0): 0}\nevents: [{when: sin(2*pi*1000*t) < 0, set: {n: n + 1}}]")
    assert read(counter, "n", 1) == 1000


@pytest.mark.slow
def test_a_frame_inside_a_pulse_is_never_fed_back():
    text = f"duration: 2\nmodel:\n  x'': {PULSES[0][0]}"
    assert read(load(text), "x'", 1.004) == approx(1)
    assert np.array_equal(load(text, fps=1000).data("x")["x"][::100], load(text, fps=10).data("x")["x"])


def test_a_pulse_in_measured_data(tmp_path):
    (tmp_path / "f.csv").write_text("t,F\n0,0\n0.501,0\n0.502,1000\n0.503,0\n1,0\n", encoding="utf-8")
    data = {"run": {"file": str(tmp_path / "f.csv"), "columns": {"t": "t", "F": "F"}}}
    assert read(animc.load({"duration": 1, "data": data, "model": {"v'": "run.F"}}), "v", 1) == approx(1)


def test_plots_and_checks_see_a_pulse():
    staged = Staged(f"""
        duration: 2
        model: {{F: {PULSES[0][0]}, v': F}}
        objects: [{{type: plot, series: [{{y: F}}]}}]
        checks: [{{always: F < 10}}]
    """)
    assert staged.in_view(staged.points(1.9), 1.9)[:, 1].max() == approx(1000, rel=1e-3)
    assert "false at t = 1.003" in str(staged.loaded.failed_checks()[0])


@pytest.mark.parametrize("integrator", [None, "euler"])
def test_too_many_switches_are_warned_of(integrator):
    (warning,) = findings("model: {U': (t*1e6 % 1 < 0.1) - U}", integrator=integrator)[1]
    assert "switches over 200,000 times" in warning


@pytest.mark.slow
def test_pulse_width_modulation():
    for integrator in (None, "adaptive"):
        scene = load("model: {Q': 5 if t*2400 % 1 < 0.1 else 0}", integrator=integrator)
        assert read(scene, "Q", 1) == approx(0.5)


RAMP = "duration: 10\nmodel:\n  s'': 9.81*(sin(20°) - 0.5*cos(20°)*sign(s'))\n  s'(0): 1\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "name"),
    [
        (RAMP, "s'"),
        (RAMP + "dt: 0.001", "s'"),
        (RAMP + "integrator: symplectic_euler", "s'"),
        (RAMP.replace("sign(s')", "s'/abs(s')"), "s'"),
        (RAMP.replace("sign(s')", "(1 if s' > 0 else -1)"), "s'"),
        ("duration: 10\nmodel: {x'': -10*x - sign(x'), x(0): 0.95}", "x'"),
        ("duration: 10\nmodel: {T': -0.1*T + (5 if T < 20 else 0)}", "T"),
        (
            "duration: 3\nobjects: [{type: circle, id: b, velocity: [3, 1], acceleration: -2*unit(self.velocity)}]",
            "b.v",
        ),
        (
            "duration: 3\nobjects: [{type: circle, id: b, count: 9, model: {v': 0.3 - sign(v), v(0): index}}]",
            "b.v",
        ),
    ],
)
def test_chatter_is_warned_of(text, name):
    (warning,) = findings(text)[1]
    assert warning.startswith(f"warning: the equation for {name}") and "chatters" in warning


@pytest.mark.slow
def test_chatter_is_named_where_adaptive_gives_up():
    assert "the equation for s' chatters" in str(error(RAMP, integrator="adaptive"))


@pytest.mark.slow
def test_a_jump_that_is_crossed_is_no_chatter():
    _, said = findings("duration: 10\nmodel: {x'': -sign(x), x(0): 1}")
    assert not any("chatters" in each for each in said)


def test_the_mend_for_dry_friction_works():
    assert "{when: d*s' < 0, set: {s': 0, d: 0}}" in findings(RAMP)[1][0]
    scene, said = findings(
        RAMP.replace("sign(s'))", "d) if d != 0 else 0")
        + "  d(0): 1\nevents: [{when: d*s' < 0, set: {s': 0, d: 0}}]"
    )
    angle = math.radians(20)
    assert read(scene, "s", 10) == approx(1 / (2 * 9.81 * (0.5 * math.cos(angle) - math.sin(angle))))
    assert not said
