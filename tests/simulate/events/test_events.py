import math
import re

import numpy as np
import pytest
from pytest import approx

from tests.scenes import error, load, read

INTEGRATORS = ["euler", "symplectic_euler", "verlet", "rk4", "adaptive"]
DROP = """
    duration: 12
    model: {y'': -10, y(0): 5, hits(0): 0, first(0): 0}
    events:
      - when: %s
        set: {y': -0.8*y', hits: hits + 1, first: t if hits == 0 else first}
"""


def test_a_when_fires_at_the_instant_inside_the_step():
    scene = load(DROP % "y < 0", dt=0.37)
    assert read(scene, "[first, hits, y]", 1.8) == approx([1, 1, 3.2], abs=1e-9)
    assert read(scene, "hits", 0.999) == 0
    assert read(scene, "hits", 1.001) == 1


@pytest.mark.slow
@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("condition", ["y < 0", "y <= 0", "0 > 2*y", "y < 0 and y' < 0"])
def test_a_bounce_comes_to_rest_and_resting_fires_nothing(condition, integrator):
    data = load((DROP % condition).replace("0.8", "0.5"), integrator=integrator).data("y", "y'", "hits")
    assert data["y"].min() >= -1e-9
    if integrator != "euler":  # which gains enough on each flight to keep hopping
        assert (data["y"][-100:] == 0).all() and (data["y'"][-100:] == 0).all()
        assert 5 < data["hits"][-100] == data["hits"][-1] < 15


def test_what_lies_on_the_floor_leaves_when_pulled_away():
    scene = load("""
        duration: 3
        model: {v': -10 if t < 1 else 2, y': v, hits(0): 0}
        events: [{when: y < 0, set: {v: -0.5*v, hits: hits + 1}}]
    """)
    assert read(scene, "[y, hits]", 0.9) == [0, 0]
    assert read(scene, "[y, hits]", 3) == approx([4, 0], abs=0.02)


def test_a_ball_rides_a_moving_floor_and_falls_off_a_table():
    riding = load(
        "model: {y'': -10, floor: 0.1*sin(3*t), y'(0): 0.3}\nevents: [{when: y < floor, set: {y': 0.3*cos(3*t)}}]"
    )
    assert np.abs(riding.data("y - floor")["y - floor"]).max() < 1e-9
    table = load(
        "duration: 2\nmodel: {y'': -10, x: t}\nevents: [{when: y < 0 and x < 1, set: {y': -0.5*y'}}]"
    )
    assert read(table, "y", 1) == 0
    assert read(table, "y", 2) == approx(-5, abs=0.1)


def test_a_crossing_that_turns_nothing_round_goes_through():
    scene = load(
        "duration: 2\nmodel: {y'': -10, y(0): 5, n(0): 0}\nevents: [{when: y < 0, set: {y': y'/2, n: n + 1}}]"
    )
    assert read(scene, "[y, n]", 2) == approx([-10, 1])


def test_one_condition_for_both_walls_misses_none():
    scene = load(
        "dt: 0.1\nmodel: {x'': 0, x'(0): 65.5, n(0): 0}\nevents: [{when: abs(x) > 1, set: {x': -x', n: n + 1}}]"
    )
    assert read(scene, "[x, n]", 1) == approx([0.5, 33], abs=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize(("ratio", "count"), [(1, 3), (100, 31), (10_000, 314)])
def test_galperin_from_events(ratio, count):
    scene = load(f"""
        duration: 12
        params: {{M: {ratio}}}
        model: {{a'': 0, a(0): 1, b'': 0, b(0): 2, b'(0): -1, n(0): 0}}
        events:
          - {{when: a < 0, set: {{a': -a', n: n + 1}}}}
          - when: b < a
            set: {{a': ((1 - M)*a' + 2*M*b')/(1 + M), b': ((M - 1)*b' + 2*a')/(1 + M), n: n + 1}}
    """)
    assert read(scene, "n", 12) == count


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "duration: 9\nmodel: {y'': -10}\nevents: [{id: bowl, when: abs(y) > 1, set: {y': -0.5*y'}}]",
        "model: {x(0): 1}\nevents: [{id: bowl, when: x > 0, set: {x: -1}}, {when: x < 0, set: {x: 1}}]",
        "duration: 2\nmodel: {x': s, s(0): 1}\nevents: [{id: bowl, when: x > 1, set: {s: -1}}, {when: x < 1, set: {s: 1}}]",
    ],
)
def test_firing_without_end_stops_the_run_by_name(text):
    problem = error(text.replace("{when: x <", "{id: bowl2, when: x <"))
    assert re.search('the event "bowl2?" fires without end', str(problem))
    assert problem.exit_status == 2


def test_many_firings_at_one_instant_that_do_end():
    scene = load("""
        model: {n(0): 0, go(0): 1}
        events: [{when: go and n < 3000, set: {go: 0, n: n + 1}}, {when: not go, set: {go: 1}}]
    """)
    assert read(scene, "n") == 3000


def test_timers():
    scene = load("""
        dt: 0.1
        model: {a(0): 0, b(0): 0, c(0): 0, when(0): 0, start(0): 0}
        events:
          - {every: dt, set: {a: a + 1}}
          - {every: 0.03, set: {b: b + 1}}
          - {every: 0.1, if: a % 2 == 0, set: {c: c + 1}}
          - {at: 0.25, set: {when: t}}
          - {when: t >= 0, set: {start: start + 1}}
    """)
    assert read(scene, "[a, b, c, when, start]", 0) == [0, 0, 0, 0, 1]
    assert read(scene, "[a, b, c, when, start]", 0.3) == [3, 10, 1, 0.25, 1]
    assert read(scene, "[a, b, c]", 1) == [10, 33, 5]


def test_a_mapping_assigns_at_once_and_a_list_in_order():
    scene = load("""
        model: {a(0): 1, b(0): 2, c(0): 1, d(0): 2, order(0): 0}
        events:
          - {at: 0, set: {a: b, b: a, order: 10*order + 1}}
          - {at: 0, set: [{c: d}, {d: c, order: 10*order + 2}]}
          - {when: order == 12, set: {order: 10*order + 3}}
    """)
    assert read(scene, "[a, b, c, d, order]") == [2, 1, 2, 2, 123]


def test_an_event_splits_the_step_only_for_state_coupled_to_it():
    alone = "dt: 0.1\nintegrator: euler\nmodel: {x': x, x(0): 1, n(0): 0}"
    with_event = load(alone + "\nevents: [{every: 0.03, set: {n: n + 1}}]")
    assert read(with_event, "x", 1) == read(load(alone), "x", 1) == approx(1.1**10)


def test_a_condition_that_the_step_misses_shows_in_no_frame():
    scene = load("dt: 0.5\nmodel: {n(0): 0, x': 1}\nevents: [{when: abs(x - 0.2) < 0.1, set: {n: 1}}]")
    assert scene.data("n")["n"].max() == 0


def test_stop_caps_t_even_at_a_singularity():
    scene = load("duration: 5\nmodel: {h': -sqrt(h), h(0): 1, z': 1}\nevents: [{when: h < 0.01, stop: true}]")
    data = scene.data("h", "z")
    assert [data[name][-1] for name in ("t", "h", "z")] == approx([1.8, 0.01, 1.8], abs=1e-6)


APEX = """
    duration: 8
    size: 100x10
    model: {y'': -10, y'(0): 12}
    events: [{id: apex, when: y' < 0, pause: 3}]
    objects: [{type: rect, anchor: top_left, size: [10*t, 10], fill: black}]
"""


def shown_t(scene, time):
    return (255 - scene.frame(time)[5, :, 0]).sum() / 2550


def test_a_pause_holds_t_while_time_runs_on():
    scene = load(APEX)
    assert [shown_t(scene, time) for time in (1, 2, 4.2, 5, 8)] == approx([1, 1.2, 1.2, 2, 5], abs=0.01)
    assert read(scene, "[apex.t, apex.time]") == approx([1.2, 1.2])


def test_a_clock_slows_and_rewinds():
    slow = load(APEX + "    clock: time/2")
    assert read(slow, "apex.time") == approx(2.4)
    assert [shown_t(slow, time) for time in (2, 5, 7)] == approx([1, 1.2, 2], abs=0.01)
    rewinding = load(APEX.replace("pause: 3", "pause: 0") + "    clock: {keys: [[0, 0], [4, 6], [8, 0]]}")
    assert [shown_t(rewinding, time) for time in (2, 4, 7)] == approx([3, 6, 1.5], abs=0.01)
    assert "negative" in str(error("clock: 0.5 - time"))


def test_the_simulation_cannot_read_the_video_once_the_clocks_part():
    text = "model: {x': c.x}\nobjects: [{type: circle, id: c, at: [{from: 0, to: 2}, 0]}]"
    assert read(load(text), "x", 1) == approx(1)
    assert "video's time" in str(error(text + "\nclock: time/2"))


def test_a_curve_of_the_past_is_a_travelling_wave():
    text = """
        duration: 6
        dt: 0.02
        size: 300x100
        view: {x: [0, 6], y: [-1, 1]}
        model: {u'': -4*u, u(0): 0.8}
        objects: [{type: curve, y: %s}]
    """
    looked_up, exact = (load(text % y).frame(6).astype(int) for y in ("past(u, t - x)", "0.8*cos(2*(t - x))"))
    assert exact.min() < 100
    assert np.abs(looked_up - exact).max() <= 12


def test_past_looks_back():
    scene = load("""
        duration: 3
        model: {x'': -x, x(0): 1}
        objects: [{type: circle, id: echo, count: 3, at: [past(x, t - index), 0]}]
    """)
    assert read(scene, "echo.x", 1.5) == approx([math.cos(1.5), math.cos(0.5), 1], abs=1e-8)
