"""Events, fixed cells, and what keeps a grid's replay exact and its record small."""

import pickle

import numpy as np
import pytest

from animc.simulate.grids import bands, scheme
from tests.scenes import load, read


def grid(cells, *lines, top=""):
    keys = "".join(
        f"\n    {line}" for line in (f"cells: {cells}", *lines, *["fill: none"] * isinstance(cells, list))
    )
    return load(f"{top}\nview: {{x: [0, 8], y: [0, 8]}}\nobjects:\n  - type: grid\n    id: g{keys}")


@pytest.mark.slow
def test_a_glider_glides_round_a_torus():
    scene = grid(
        [8, 8],
        "boundary: wrap",
        "model: {a(0): 'row == 0 and column < 3 or [column, row] == [2, 1] or [column, row] == [1, 2]'}",
        "events: [{every: 1/32, set: {a: neighbors(a) == 3 or a and neighbours(a) == 2}}]",
    )
    first = np.reshape(read(scene, "g.a"), (8, 8))
    assert first.sum() == 5
    for moves in range(1, 9):
        assert read(scene, "g.a", moves / 8) == np.roll(first, (-moves, moves), (0, 1)).ravel().tolist()


def test_a_fire_spreads_by_one_cell_in_each_step():
    scene = grid(
        9, "model: {b(0): column == 0}", "events: [{when: neighbors(b) > 0, set: {b: 1}}]", top="dt: 0.1"
    )
    assert [read(scene, "sum(g.b)", t) for t in (0, 0.1, 0.15, 0.5)] == [1, 2, 2, 6]


def test_each_cell_fires_when_its_own_condition_turns_true():
    scene = grid(
        3,
        "model: {v': column, n(0): 0, once(0): 0}",
        "events: [{when: v > 0.95, set: {v: 0, n: n + 1}, id: spike}, {when: n > 0, set: {once: once + 1}}]",
        top="dt: 0.1\nduration: 2.2",
    )
    assert read(scene, "g.n", 2.2) == [0, 2, 4]
    assert read(scene, "g.once", 2.2) == [0, 1, 1]
    assert read(scene, "spike.t") == 0.5


def test_a_guard_chooses_cells_once_for_all_the_assignments():
    scene = grid(
        4, "model: {a(0): column, b(0): 0}", "events: [{at: 0.5, if: a > 1, set: [{a: 0}, {b: a + 7}]}]"
    )
    assert (read(scene, "g.a", 1), read(scene, "g.b", 1)) == ([0, 1, 0, 0], [0, 0, 7, 7])


def test_draws_differ_by_cell_and_by_firing_and_are_not_kept():
    scene = grid(50, "model: {a(0): 0}", "events: [{every: 0.1, set: {a: random()}}]")
    assert len({*read(scene, "g.a", 0.1), *read(scene, "g.a", 0.2)}) == 100
    run = scene._scene.takes[0].run
    assert not run.at(1.0)[run.plan.binding.system.grids[0].cells.roster_index].memo


def test_fixed_cells_hold_from_the_start_and_move_on_when_let_go():
    scene = grid(
        2,
        "model: {u'': 0}",
        "fixed: [{where: t < 0.503, set: {u: 1 + 2*t}}, {where: column == 1, set: {u: 5}}]",
    )
    assert read(scene, "g.u") == [1, 5]
    assert read(scene, "g.u", 1) == pytest.approx([3, 5])


def test_fixed_cells_may_each_have_a_changing_value_of_their_own():
    grid = "cells: 4, model: {u(0): 0, v(0): x, r: random()}, fixed: {where: x > 2, set: {u: v*t + r}}"
    scene = load(f"view: {{x: [0, 4], y: [0, 1]}}\nobjects: [{{type: grid, id: g, {grid}}}]")
    assert read(scene, "g.u - (g.x > 2)*(g.x + g.r)", 1) == pytest.approx([0] * 4)


def test_fixed_cells_outlast_events_and_follow_a_body():
    scene = grid(
        8,
        "model: {a(0): 0}",
        "events: [{every: 0.25, set: {a: 0}}]",
        "fixed: {where: abs(x - s) < 0.4, set: {a: 1}}",
        top="model: {s': 4, s(0): 0.5}",
    )
    assert read(scene, "g.a", 0.5) == [0, 0, 1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("boundary", ["zero", "free", "wrap", "absorb"])
@pytest.mark.parametrize(
    "model",
    [
        "u'': laplace(u)",
        "u': '1i*laplace(u) + shift(gradient(u).y, 1, -1) + neighbors(y)'",
        "u'': laplace(u) - mean(u) + laplace(u')",
    ],
)
def test_bands_change_no_bit(monkeypatch, boundary, model):
    def values():
        keys = f"boundary: {boundary}", f"model: {{{model}, u(0): random()}}"
        fixed = "fixed: {where: 'column == 1', set: {u: 'shift(u, 0, 1)*cos(t)'}}"
        scene = grid([3, 200], "range: {y: [0, 50]}", *keys, fixed, top="duration: 0.1\ndt: 0.05")
        return read(scene, "g.u", 0.1), bool(scene._scene.takes[0].run.world.steppers[0]._scheme._bands)

    whole, _ = values()
    for module in (bands, scheme):
        monkeypatch.setattr(module, "BAND_CELLS", 100)
    assert values() == (whole, "mean" not in model)


@pytest.mark.slow
def test_the_record_stays_small_and_a_replay_agrees_with_the_run(monkeypatch):
    monkeypatch.setattr("animc.simulate.run._KEPT_BYTES", 100_000)
    model = "model: {u': 0.1*laplace(u), u(0): random()}"
    short, long = (grid([30, 30], model, top=f"duration: {seconds}") for seconds in (0.5, 4))
    assert read(long, "g.u", 0.404) == read(short, "g.u", 0.404)
    assert len(pickle.dumps(long._scene.takes[0].run.record)) < 100_000
