import math

import numpy as np
import pytest

from animc.evaluate import history
from animc.evaluate.history import history_of
from tests.compose.staged import Staged

BOUNCING = """
    duration: 2
    dt: 0.1
    model: {y'': -10, y(0): 5, stairs: floor(t / 0.777)}
    events: [{when: y < 0, set: {y': -y'}}]
"""


def sampled(scene, *formulas):
    return history_of(scene.run).track([scene.loaded.plan.formula(text) for text in formulas])


def test_coarse_steps_are_divided_and_the_bounce_is_a_sample():
    scene = Staged(BOUNCING)
    t, values, _ = sampled(scene, "y").of()
    assert (t[0], t[-1]) == (0, 2)
    assert 0 < np.diff(t).min() <= np.diff(t).max() <= 1 / 90 + 1e-12
    assert values[:, 0] == pytest.approx(5 - 5 * np.minimum(t, 2 - t) ** 2, abs=1e-7)
    assert values.min() == pytest.approx(0, abs=1e-7)


def test_jumps_have_a_sample_on_both_sides():
    scene = Staged(BOUNCING)
    t, values, jumps = sampled(scene, "y'").of()
    (row,) = jumps.nonzero()[0]
    assert (t[row], values[row - 1, 0], values[row, 0]) == pytest.approx((1, -10, 10), abs=1e-4)
    t, _, jumps = sampled(scene, "stairs").of()
    assert t[jumps] == pytest.approx([0.777, 1.554], abs=1e-5)
    assert not sampled(scene, "tanh((t - 0.555) * 2000)").of().jumps.any()


def test_one_replay_serves_all_that_was_asked(monkeypatch):
    scene, asked = Staged("{duration: 1, model: {x': 1}}"), []
    at = scene.run.at
    monkeypatch.setattr(scene.run, "at", lambda t: asked.append(t) or at(t))
    tracks = [sampled(scene, "x"), sampled(scene, "2*x")]
    assert not asked
    assert tracks[1].of().values == pytest.approx(2 * tracks[0].of().values)
    assert asked == tracks[0].of().t.tolist()
    assert sampled(scene, "x") is tracks[0]


def test_long_runs_are_thinned():
    scene = Staged("{duration: 10, dt: 1e-5}")
    times = history_of(scene.run).times
    assert 2000 < len(times) <= 4097


def test_copies_are_followed_for_their_own_lives_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(history, "_MOST_NUMBERS", 2000)
    scene = Staged("{duration: 4, objects: [{type: circle, emit: {rate: 2, life: 1}, at: [age, index]}]}")
    entity = scene.loaded.plan.scene.children[0]
    track = history_of(scene.run).track(entity.values["at"], entity.copies)
    assert len(track.table[0]) <= 2000 / 4 + 10
    for serial in set(track.table[0].tolist()):
        t, values, _ = track.of(serial)
        assert values[:, 0] == pytest.approx(t - values[0, 1] / 2)
        assert values[:, 0].max() < 1
        assert math.isclose(values[:, 1].min(), values[:, 1].max())
