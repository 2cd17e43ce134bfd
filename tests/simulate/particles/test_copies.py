import math

import numpy as np
import pytest
from pytest import approx

from tests.scenes import error, load, read

# Copies step on clocks of their own, unless something in their equations or events joins them.
BOTH_WAYS = pytest.mark.parametrize("joined", ["0", "0*p.count"])


def emitter(emit, joined="0", keys="", top="", **options):
    text = f"duration: 4\n{top}\nobjects: [{{type: circle, id: p, emit: {emit}, acceleration: [0, 2 + {joined}], {keys}}}]"
    return load(text, **options)


@BOTH_WAYS
def test_births_fall_between_steps_and_life_is_half_open(joined):
    scene = emitter("{rate: 4, life: 1, start: 0.5, end: 3}", joined, "model: {born(0): t}", dt=0.3)
    assert scene.data("p.count", at=[0.49, 0.5, 1.49, 1.5, 2.99, 3, 3.75])["p.count"].tolist() == [
        0,
        1,
        4,
        4,
        4,
        3,
        0,
    ]
    assert read(scene, "[min(p.index), p[3].born, p[3].age, p[3].y, p[3].life]", 2) == approx(
        [3, 1.25, 0.75, 0.5625, 1]
    )


@pytest.mark.slow
@BOTH_WAYS
def test_a_varying_rate_is_integrated(joined):
    scene = emitter("{rate: 2*t, burst: 2}", joined, "model: {born(0): t}", dt=0.7)
    assert read(scene, "[p[0].born, p[5].born, p[14].born]", 3) == approx([0, math.sqrt(2), math.sqrt(7)])
    assert read(scene, "p.count", 3) == 20
    switched = emitter("{rate: {keys: [[1, 0], [1, 10], [2, 10], [2, 0]]}}", joined)
    assert switched.data("p.count", at=[0.99, 1.55, 4])["p.count"] == approx([0, 6, 10.5], abs=0.5)


def test_a_burst_without_a_rate_comes_once():
    assert emitter("{burst: 7, start: 1}").data("p.count", at=[0.9, 1, 4])["p.count"].tolist() == [0, 7, 7]


@BOTH_WAYS
def test_events_belong_to_each_copy(joined):
    keys = "model: {n(0): 0}, events: [{every: 0.25, set: {n: n + 1}}, {when: self.y > 1, remove: true}]"
    scene = emitter("{rate: 3}", joined, keys, dt=0.2)
    assert read(scene, "[p.count, p[4].n, p[5].n, p[6].n, min(p.index)]", 2.1) == [3, 3, 1, 0, 4]


def test_an_emitter_follows_a_body_without_disturbing_it():
    rocket = "dt: 0.1\nintegrator: euler\nobjects:\n  - {type: circle, id: r, velocity: [0, 3], acceleration: [1, 0]}\n"
    scene = load(rocket + "  - {type: circle, id: smoke, emit: {rate: 7}, at: r.at, velocity: [0, 0]}")
    assert read(scene, "r.x", 1) == read(load(rocket), "r.x", 1)
    assert read(scene, "smoke[3].at", 1) == approx(read(scene, "r.at", 3 / 7))


def test_one_copys_bounce_does_not_split_anothers_step():
    text = "dt: 0.1\nintegrator: euler\nobjects: [{type: circle, id: c, count: %d, at: [640, 360], edges: bounce, "
    text += "velocity: [0, 9000*index], acceleration: [50, 0]}]"
    assert read(load(text % 3), "c[0].x", 1) == read(load(text % 1), "c[0].x", 1) == approx(640 + 22.5)


@pytest.mark.slow
def test_nested_copies():
    scene = load("""
        duration: 4
        objects:
          - type: group
            id: shell
            emit: {rate: 1, life: 1.8}
            model: {alive: spark.count, outer: sum(spark.code)}
            objects:
              - {type: star, id: tip, count: index + 1}
              - type: circle
                id: spark
                emit: {rate: 10, start: 0.5, life: 0.25}
                velocity: [1, 0]
                model: {code: 100*shell.index + index}
    """)
    assert read(scene, "[shell.count, spark.count, tip.count]", 2.52) == [2, 4, 5]
    assert read(scene, "[shell[1].alive, shell[1].outer, shell[2].alive, shell[2].outer]", 2.52) == [
        3,
        327,
        1,
        200,
    ]
    assert read(scene, "[shell.count, tip.count, max(spark.x)]", 2.81) == approx([1, 3, 0.21])


def test_reductions_and_indexing():
    scene = load("""
        params: {k: 10}
        objects:
          - type: circle
            id: c
            count: 4
            at: [index, index^2]
            model: {left: c[index - 1].y, smaller: sum(c.y < self.y), off: self.x - mean(c.x), n: count}
          - {type: circle, id: nobody, count: 0}
    """)
    assert read(scene, "[sum(c.y), mean(k*c.x), min(c.y), max(c.y), sum(c.x < 2), c.count]") == [
        14,
        15,
        0,
        9,
        2,
        4,
    ]
    assert read(scene, "mean(c.at)") == [1.5, 3.5]
    assert read(scene, "mean((c.x - mean(c.x))^2)") == 1.25
    assert read(scene, "[c[-5].x, c[99].x, c[2].y]") == [0, 3, 4]
    assert read(scene, "[c.left, c.smaller, c.off, c.n]")[2] == [1, 2, 0.5, 4]
    assert (
        read(scene, "[sum(nobody.x), mean(nobody.x), min(nobody.x), max(nobody.x), nobody[0].index]")
        == [0] * 5
    )
    assert "mean(c.x)" in str(error("model: {a: c.x}\nobjects: [{type: circle, id: c, count: 2}]"))


def test_a_derived_value_may_read_earlier_copies_of_itself():
    scene = load("""
        objects:
          - type: line
            id: arm
            count: 5
            to: tip
            model:
              base: arm[index - 1].tip if index > 0 else [0, 0]
              tip: base + [1, index*t]
              fib: arm[index - 1].fib + arm[index - 2].fib if index > 1 else 1
    """)
    assert read(scene, "arm[4].tip", 1) == [5, 10]
    assert read(scene, "arm.fib") == [1, 1, 2, 3, 5]


def test_a_chain_of_beads_swings_in_its_normal_mode():
    scene = load("""
        objects:
          - type: circle
            id: bead
            count: 9
            model:
              u'': 100*(bead[index - 1].u - 2*u + bead[index + 1].u) if 0 < index < 8 else 0
              u(0): sin(pi*index/8)
    """)
    assert read(scene, "bead[4].u", 1) == approx(math.cos(20 * math.sin(math.pi / 16)), abs=1e-7)


def test_events_reach_other_copies_in_order_of_index():
    scene = load("""
        dt: 0.1
        duration: 2
        model: {j(0): 0, log(0): 0}
        events:
          - every: dt
            set:
              - {"bar[j].v": "min(bar[j].v, bar[j + 1].v)", "bar[j + 1].v": "max(bar[j].v, bar[j + 1].v)"}
              - {j: (j + 1) % 3}
        objects:
          - {type: rect, id: bar, count: 4, model: {v(0): "[5, 2, 8, 1][index]"}, events: [{at: 1, set: {log: 10*log + v}}]}
    """)
    assert read(scene, "bar.v", 2) == [1, 2, 5, 8]
    assert read(scene, "log", 2) == 1258


DRAWS = "{type: circle, id: c, count: 4000, model: {u: random(2, 4), v: random(2, 4), n: normal(5, 2), i: randint(1, 3), k: choice(7, 9)}}"


def test_draws_have_their_distributions():
    data = {name: np.array(read(load(f"objects: [{DRAWS}]"), f"c.{name}")) for name in "uvnik"}
    assert data["u"].min() >= 2 and data["u"].max() < 4
    assert [data["u"].mean(), data["n"].mean(), data["n"].std(), data["k"].mean()] == approx(
        [3, 5, 2, 8], abs=0.1
    )
    assert np.bincount(data["i"].astype(int)) == approx([0, 1333, 1333, 1333], abs=100)
    assert abs(np.corrcoef(data["u"], data["v"])[0, 1]) < 0.05


def test_a_draw_depends_on_the_seed_and_not_on_other_objects_or_time():
    alone = read(load(f"objects: [{DRAWS}]"), "c.u")
    assert (
        read(load(f"objects: [{{type: star, count: 5, radius: random(1, 2)}}, {DRAWS}]"), "c.u", 0.7) == alone
    )
    assert read(load(f"objects: [{DRAWS.replace('4000', '9')}]"), "c.u") == alone[:9]
    assert read(load(f"objects: [{DRAWS}]", seed=1), "c.u") != alone


@pytest.mark.slow
def test_an_event_draws_afresh_at_each_firing():
    scene = load("""
        duration: 2
        dt: 0.01
        model: {decayed(0): 0}
        objects:
          - {type: circle, id: walker, count: 2000, model: {s(0): 0}, events: [{every: dt, set: {s: s + choice(-1, 1)}}]}
          - {type: circle, id: atom, count: 2000, events: [{every: 0.1, if: random() < 0.1, remove: true, set: {decayed: decayed + 1}}]}
    """)
    assert read(scene, "mean(walker.s^2)", 1) == approx(100, rel=0.1)
    assert read(scene, "atom.count", 1) == approx(2000 * 0.9**10, rel=0.08)
    assert read(scene, "atom.count + decayed", 2) == 2000


def test_a_histogram_of_a_value_that_all_copies_share():
    scene = load(
        "objects: [{type: circle, id: g, count: 3}, {type: plot, series: [{histogram: g.x, stroke: red}]}]"
    )
    assert (scene.frame(size=320)[..., 0].astype(int) - scene.frame(size=320)[..., 1] > 50).sum() > 200


def test_noise_is_smooth_and_bounded():
    noise = load("duration: 20").data("noise(t)", every=0.01)["noise(t)"]
    assert 0.3 < np.abs(noise).max() <= 1
    assert np.abs(np.diff(noise, 2)).max() < 0.01


def test_a_position_may_follow_from_a_coordinate_of_the_copy_before():
    scene = load("""
        duration: 1
        objects: [{type: circle, id: c, count: 3, at: ['c[index - 1].x + 2 if index else 1', 0]}]
    """)
    assert read(scene, "c.x") == [1, 3, 5]
