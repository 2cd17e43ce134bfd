import math
import os
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from tests.scenes import error, load, read

SPRING = "duration: 10\nparams: {m: 0.5, k: 4, r: 0.1}\nmodel: {y'': (-k*y - r*y')/m, y(0): 0.8}"


def exact_spring(t):
    omega = math.sqrt(8 - 0.01)
    return 0.8 * math.exp(-0.1 * t) * (math.cos(omega * t) + 0.1 / omega * math.sin(omega * t))


@pytest.mark.parametrize(
    ("integrator", "order"), [("euler", 1), ("symplectic_euler", 1), ("verlet", 2), ("rk4", 4)]
)
def test_order_of_convergence(integrator, order):
    coarse, fine = (
        abs(read(load(SPRING, integrator=integrator, dt=dt, duration=2), "y", 2) - exact_spring(2))
        for dt in (0.004, 0.002)
    )
    assert math.log2(coarse / fine) == approx(order, abs=0.1)


def test_the_classroom_loop_gives_the_classroom_numbers():
    scene = load(SPRING, integrator="symplectic_euler", dt=0.01)
    assert scene.data("y", at=[1, 10])["y"] == approx([-0.683796276, -0.294046877], abs=1e-9)
    throw = "duration: 10\ndt: 0.05\nmodel: {y'': -9.81, y'(0): 25}"
    assert load(throw, integrator="symplectic_euler").data("y", at=[2.5, 10])["y"] == approx(
        [31.230625, -242.9525]
    )
    assert read(load(throw), "y", 2.5) == approx(31.84375, abs=1e-12)


def test_first_order_equations_update_in_written_order():
    options = {"integrator": "symplectic_euler", "dt": 1}
    assert read(load("model: {x(0): 0, v': 1, x': v}", **options), "x", 1) == 1
    assert read(load("model: {v(0): 0, x': v, v': 1}", **options), "x", 1) == 0


@pytest.mark.parametrize("tolerance", [1e-6, 1e-11])
def test_adaptive_keeps_its_tolerance_with_huge_and_partial_steps(tolerance):
    scene = load(f"{SPRING}\ntolerance: {tolerance}", integrator="adaptive", dt=2.5)
    for t in (1.234, 10):
        assert 0 < abs(read(scene, "y", t) - exact_spring(t)) < 20 * tolerance


@pytest.mark.parametrize(("degrees", "period"), [(30, 2.0409898895), (60, 2.1528746669)])
def test_pendulum_period(degrees, period):
    scene = load(f"""
        duration: 3
        dt: 0.001
        model: {{θ'': -9.81*sin(θ), θ(0): {degrees}°}}
        events: [{{id: back, when: θ' < 0 and t > 1.5, stop: true}}]
    """)
    assert read(scene, "back.t") == approx(period, abs=1e-9)


FIGURE_EIGHT = """
    duration: 6.32591398
    dt: 6.32591398/1000
    params: {r: [0.97000436, -0.24308753], v: [-0.93240737, -0.86473146]}
    forces: [{type: attraction}]
    objects:
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("objects", "first"),
    [
        (
            "[{type: circle, id: a, at: r, velocity: -v/2}, {type: circle, at: -r, velocity: -v/2}, {type: circle, velocity: v}]",
            "a",
        ),
        (
            '[{type: circle, id: a, count: 3, at: "[r, -r, [0, 0]][index]", velocity: v if index == 2 else -v/2}]',
            "a[0]",
        ),
    ],
)
def test_the_figure_eight_closes(objects, first):
    scene = load(f"{FIGURE_EIGHT}      {objects}")
    assert read(scene, f"length({first}.at - r)", 6.32591398) < 1e-7
    assert read(scene, f"length({first}.at - r)", 3) > 1


def test_a_point_can_be_a_variable():
    scene = load("duration: 7\nmodel: {r'': -r/length(r)^3, r(0): [1, 0], r'(0): [0, sqrt(1/length(r))]}")
    assert read(scene, "r", math.pi) == approx([-1, 0], abs=1e-8)
    assert list(scene.data()) == ["t", "r.x", "r.y", "r'.x", "r'.y"]


def test_between_steps_is_a_partial_step_that_is_never_fed_back():
    scene = load("dt: 0.5\nintegrator: euler\nmodel: {x': x, x(0): 1}")
    assert scene.data("x", at=[0.75, 0.25, 1, 0.5])["x"].tolist() == [1.875, 1.25, 2.25, 1.5]


@pytest.mark.slow
def test_state_is_the_same_at_any_fps_and_in_any_order():
    text = "duration: 60\nmodel: {y'': -9.81, y(0): 1}\nevents: [{when: y < 0, set: {y': -y'}}]"
    slow, fast = load(text, fps=7).data("y"), load(text, fps=21).data("y")
    assert np.array_equal(slow["y"], fast["y"][::3])
    assert np.array_equal(load(text).data("y", at=slow["t"][::-5])["y"], slow["y"][::-5])


def test_blowing_up_is_an_error():
    assert "no finite value at t = " in str(error("duration: 3\nmodel: {x': x^2, x(0): 1}"))
    assert "at t = 1" in str(error("duration: 3\nmodel: {x': x^2, x(0): 1}", integrator="adaptive"))


CHAOS = """
import hashlib, animc
scene = animc.load({
    "duration": 4, "size": "160x120", "forces": [{"type": "attraction", "strength": 500, "softening": 5}],
    "model": {"a''": "-9.81*sin(a) + 3*cos(2*t)*exp(-tanh(a')^2) + atan2(a, 2)*abs(a)^1.3", "a(0)": 3},
    "objects": [{"type": "circle", "id": "c", "count": 12, "radius": 5, "at": "[random(0, 160), random(0, 120)]",
                 "velocity": "polar(normal(60, 9), random(0, tau))", "edges": "bounce", "collide": True},
                {"type": "star", "at": [80, 60], "radius": 30, "rotation": "a", "opacity": 0.5}]})
data = scene.data()
print(hashlib.sha256(b"".join(data[name].tobytes() for name in data) + scene.frame(3.9).tobytes()).hexdigest())
"""


@pytest.mark.slow
def test_state_and_pixels_do_not_depend_on_the_cpu():
    features = np._core._multiarray_umath
    plain_cpu = {
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2",
        "NPY_DISABLE_CPU_FEATURES": " ".join(
            name for name in features.__cpu_dispatch__ if features.__cpu_features__[name]
        ),
    }
    usual, plain = (
        subprocess.run(
            [sys.executable, "-c", CHAOS], env=os.environ | more, capture_output=True, check=True
        ).stdout
        for more in ({}, plain_cpu)
    )
    assert len(usual) > 64
    assert usual == plain
