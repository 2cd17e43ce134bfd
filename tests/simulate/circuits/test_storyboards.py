"""Steps that throw switches and change the values of parts."""

from math import exp, log

import pytest
from pytest import approx

from tests.circuits import battery, capacitor, resistor, switch, text_of
from tests.scenes import error, load, read

CLOSE = "change: {S.closed: true}"


def charging(steps, more=""):
    parts = battery(0, 1, 10), switch(1, 2, "false"), resistor(2, 3, "1k"), capacitor(3, 0, "1mF")
    return text_of(*parts, more=f"{more}\nsteps: [{steps}]").replace("duration: 1\n", "")


@pytest.mark.parametrize(
    ("steps", "more", "closes"),
    [
        (f"{{wait: 1}}, {{{CLOSE}, wait: 2}}", "", 1.5),
        (f"{{wait: 1}}, {{{CLOSE}, duration: 0, wait: 2}}", "", 1),
        (f"{{wait: 1}}, {{{CLOSE}, wait: 2}}", "simulate: 8\nduration: 4", 3),
        (f"{{run: 0.3}}, {{wait: 5}}, {{{CLOSE}, run: 2, speed: 4}}", "", 0.3),
        (f"{{{CLOSE}, run: 2}}", "", 0),
    ],
)
def test_a_step_closes_a_switch(steps, more, closes):
    scene = load(charging(steps, more))
    assert read(scene, "R.current", closes) == 0
    assert read(scene, "C.voltage", closes + 1) == approx(10 * (1 - exp(-1)), rel=1e-9)


def test_a_run_waits_for_what_its_change_brings_about():
    scene = load(charging(f"{{run: 1}}, {{{CLOSE}, run: {{until: C.voltage > 5}}}}", "hold: 0"))
    assert scene.duration == approx(1 + log(2), abs=1e-5)


def test_a_value_moves_during_its_step_and_builds_on_the_one_before():
    steps = "{change: {R.resistance: 3k}, ease: linear}, {change: {R.resistance: 2*R.resistance}, wait: 1}"
    scene = load(text_of(battery(0, 1, 6), resistor(1, 0, "1k"), more=f"steps: [{steps}]", duration=3))
    assert [read(scene, "R.current", t) for t in (0, 0.5, 1, 2.5)] == approx([6e-3, 3e-3, 2e-3, 1e-3])


@pytest.mark.slow
def test_a_change_lasts_into_later_takes_and_not_into_earlier_ones():
    steps = f"{{run: 1}}, {{rerun: {{}}, run: 1}}, {{{CLOSE}, run: 1}}, {{rerun: {{}}, run: 1}}"
    scene = load(charging(steps, "size: 320x180").replace("resistor", "lamp"))
    frames = (scene.frame(time).astype(int) for time in (0.9, 1.9, 2.1, 3.1))
    is_lit = [((frame[..., 1] - frame[..., 2] > 60) & (frame[..., 1] > 200)).sum() > 50 for frame in frames]
    assert is_lit == [False, False, True, True]


@pytest.mark.parametrize(
    ("steps", "more", "words"),
    [
        (f"{{run: 1}}, {{{CLOSE}}}", "", "give the step a run"),
        (f"{{run: {{until: t > 1}}}}, {{{CLOSE}, run: 1}}", "", 'after an "until"'),
        (f"{{run: 2}}, {{run: {{to: 1}}}}, {{{CLOSE}, run: 3}}", "", "shown already"),
        (f"{{{CLOSE}}}", "clock: time^2", 'with "clock"'),
        (f"{{{CLOSE}}}", "events: [{at: 0.1, pause: 1}]", 'with "pause"'),
        ("{change: {C.initial: 1}}", "", '"rerun" with another value'),
    ],
)
def test_what_would_not_be_sound_is_refused(steps, more, words):
    assert words in str(error(charging(steps, more)))


def test_the_hint_for_a_param_names_the_parts_key():
    more = "params: {r: 4}\nsteps: [{change: {r: 2}}]"
    assert "change: {R.resistance: ...}" in str(error(text_of(resistor(0, 1, "r"), more=more)))
