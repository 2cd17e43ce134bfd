"""What is removed no longer counts, even where it went with a group."""

import numpy as np
import pytest
from pytest import approx

from tests.scenes import load, read

GONE = "events: [{at: 0.5, remove: true}]"


def in_a_removed_group(inside, rest=""):
    return load(f"objects:\n- {{type: group, {GONE}, objects: [{inside}]}}\n{rest}")


@pytest.mark.parametrize("many", ["count: 3", "emit: {burst: 3}"])
def test_its_copies_leave_counts_and_reductions(many):
    scene = in_a_removed_group(f"{{type: circle, id: c, {many}, at: [1 + index, 0]}}")
    summary = "[c.count, sum(c.x), mean(c.x), min(c.x), max(-c.x)]"
    assert read(scene, summary, 0.25) == [3, 6, 2, 1, -1]
    assert read(scene, summary, 0.5) == [0, 0, 0, 0, 0]


def test_a_part_removed_from_one_copy_of_a_group():
    scene = load("""
        objects:
          - type: group
            id: g
            count: 3
            model: {total: sum(c.x)}
            objects: [{type: circle, id: c, at: [index, 0], events: [{at: 0.5, if: index == 2, remove: true}]}]
    """)
    assert read(scene, "[g.count, c.count, mean(c.x), max(c.x), g[0].total]", 1) == [3, 2, 0.5, 1, 1]


def test_inside_the_group_a_count_is_still_a_constant():
    scene = in_a_removed_group("{type: circle, id: a, count: 3}, {type: circle, id: b, count: a.count}")
    assert read(scene, "b.count") == 3


def test_a_model_sees_the_count_fall_at_the_instant():
    scene = in_a_removed_group("{type: circle, id: c, count: 4}", "model: {n': c.count}\ndt: 0.3")
    assert read(scene, "n", 1) == approx(2)


def test_a_histogram_empties():
    plot = "- {type: plot, series: [{histogram: c.index, stroke: red}]}\nsize: 320x180"
    scene = in_a_removed_group("{type: circle, id: c, count: 3, visible: false}", plot)
    red = [np.count_nonzero(scene.frame(time)[..., 0] > scene.frame(time)[..., 1] + 50.0) for time in (0, 1)]
    assert red[0] > 100 > red[1]


def test_its_bodies_halt_and_its_emitters_end():
    scene = in_a_removed_group(
        "{type: circle, id: b, velocity: [2, 0]}, {type: circle, id: p, emit: {rate: 10}}"
    )
    assert read(scene, "[b.x, b.vx, p[99].index]", 1) == approx([1, 0, 5], abs=1e-9)


@pytest.mark.parametrize(
    "obstacle", ["type: circle, mass: 1", "type: circle, mass: 1, count: 1", "type: rect"]
)
def test_nothing_hits_it(obstacle):
    ball = "- {type: circle, id: ball, velocity: [100, 0], collide: true}"
    scene = in_a_removed_group(f"{{{obstacle}, at: [100, 0], collide: true}}", ball)
    assert read(scene, "[ball.x, ball.hits]", 1) == approx([100, 0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("force", "many"),
    [
        ("{type: attraction}", ""),
        ("{type: attraction}", "count: 2,"),
        ("{type: coulomb}", "emit: {burst: 2},"),
        ("{type: spring, between: [ball, c], stiffness: 1}", ""),
        ("{type: spring, between: [ball, c], stiffness: 1}", "count: 2,"),
        ("{type: spring, between: [ball, 'c[1]'], stiffness: 1}", "count: 2,"),
    ],
)
@pytest.mark.filterwarnings("ignore:warning. no force acts on this charge")
def test_it_pulls_nothing(force, many):
    scene = in_a_removed_group(
        f"{{type: circle, id: c, {many} at: [5, {'index' if many else 0}], mass: 1e3, charge: 1}}",
        f"- {{type: circle, id: ball, mass: 1, charge: 1}}\nforces: [{force}]".replace(
            "attraction", "attraction, strength: 1e-4"
        ),
    )
    assert read(scene, "ball.vx", 1) == read(scene, "ball.vx", 0.6) != 0


def test_a_spring_does_not_jump_to_the_next_copy():
    scene = load("""
        forces: [{type: spring, between: [ball, 'c[0]'], stiffness: 1}]
        objects:
          - {type: circle, id: ball, mass: 1}
          - {type: circle, id: c, count: 2, at: [1 + index, 0], events: [{at: 0.5, if: index == 0, remove: true}]}
    """)
    assert read(scene, "ball.vx", 1) == approx(np.sin(0.5))


@pytest.mark.parametrize("event", ["at: 0.5", "when: y > 1.125"])
def test_its_second_order_variables_halt(event):
    scene = load(f"""
        objects: [{{type: circle, id: c, model: {{y'': 1, y'(0): 2}}, events: [{{{event}, remove: true}}]}}]
    """)
    assert read(scene, "[c.y, c.y']", 1) == approx([1.125, 0])
