"""Grids that run, but not as their author means."""

import pytest

from tests.scenes import findings

HEAT = "model: {u': laplace(u), u(0): 20}"
ENDS = "fixed: {where: column == 0 or column == 19, set: {u: 100}}"
WAVES = "fixed: {where: column == 0, set: {u: sin(tau*t)}}, model: {u'': c^2*laplace(u), c: %s}"


def warnings_of(keys):
    return findings(
        f"duration: 0.1\nview: {{x: [0, 10], y: [0, 1]}}\nobjects: [{{type: grid, cells: 20, {keys}}}]"
    )[1]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("model: {u(0): 0}, fixed: {where: x == 0, set: {u: 1}}", "centre: 0.25, 0.75"),
        ("model: {u(0): 0}, fixed: {where: t < 1 and x >= 10, set: {u: 1}}", "true in no cell"),
        ("model: {u(0): 0}, fixed: {where: column == 20, set: {u: 1}}", '"column == 19"'),
        ("model: {u(0): 100 if x == 5 else 0}", "true in no cell"),
        ("model: {u': x == 5}", "true in no cell"),
        ("model: {u(0): 0}, events: [{at: 0, if: x == 5, set: {u: 1}}]", "true in no cell"),
        (HEAT, "starts at 20, but the rim holds it at 0"),
        (HEAT + ", fixed: {where: column == 0, set: {u: 100}}", "the rim holds it at 0"),
        (WAVES % "'8 if x < 5 else 2'", "only 4 cells long"),
    ],
)
def test_a_pitfall_is_warned_of(keys, words):
    (found,) = warnings_of(keys)
    assert words in found


@pytest.mark.parametrize(
    "keys",
    [
        "model: {u(0): 0}, fixed: {where: x == 0.25, set: {u: 1}}",
        "model: {u(0): 0}, fixed: {where: x < t, set: {u: 1}}",
        "model: {u(0): 0}, fixed: {where: 'false', set: {u: 1}}",
        "model: {u': laplace(u), u(0): sin(pi*x/10)}",
        "model: {u': -u, u(0): 20}",
        HEAT + ", boundary: zero",
        f"{HEAT}, {ENDS}",
        WAVES % "'8 if x < 5 else 6'",
    ],
)
def test_what_is_sound_gets_no_warning(keys):
    assert warnings_of(keys) == []
