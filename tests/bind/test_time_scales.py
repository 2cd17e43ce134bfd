import math
from fractions import Fraction

import pytest
from pytest import approx

import animc
from animc.expr.times import match_time, parse_time, shown_time
from animc.layout.tick_format import numeral
from animc.preview.sliders import sliders_of
from tests.compose.staged import Staged
from tests.scenes import error, load, read

RC = "duration: 8\nsimulate: 5ms\nmodel: {U': (5 - U)/(1000*1e-6)}\n"


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("3ns", "3e-9"),
        ("2.5 \N{MICRO SIGN}s", "2.5e-6"),
        ("2.5\N{GREEK SMALL LETTER MU}s", "2.5e-6"),
        ("1/4 us", "2.5e-7"),
        ("1.5min", "90"),
        ("1 hour", "3600"),
        ("2hours", "7200"),
        ("1 day", "86400"),
        ("27.3 days", "2358720"),
        ("1 year", "31557600"),
        ("4.5e9 years", "1.420092e17"),
    ],
)
def test_units(text, seconds):
    assert match_time(text) == Fraction(seconds)
    assert float(parse_time(shown_time(float(seconds)))) == approx(float(seconds), rel=1e-2)


@pytest.mark.parametrize(
    ("text", "mend"), [("2h", "2 hours"), ("5 d", "5 days"), ("3 yr", "3 years"), ("9 sec", "9 s")]
)
def test_other_units_are_refused_with_ours(text, mend):
    assert f"write {mend}" in str(error(f"simulate: {text}"))


def test_simulate_runs_t_evenly_with_a_step_to_suit():
    scene = load(RC)
    data = scene.data("U", "dt")
    assert data["t"] == approx([0.005 * k / 240 for k in range(240)], abs=1e-18)
    assert data["dt"][0] == 0.005 / 960
    assert read(scene, "U", "5ms") == approx(5 * (1 - math.exp(-5)), abs=1e-9) and not scene.notices
    assert read(load(RC, dt="1us"), "dt") == 1e-6


def test_the_earth_goes_round_in_a_year():
    scene = load("""
        duration: 10
        simulate: 2 years
        params: {GM: 1.32712440018e20, AU: 1.495978707e11}
        model: {r'': -GM*r/length(r)^3, r(0): [AU, 0], r'(0): [0, sqrt(GM/AU)]}
        events: [{id: round, when: r.y > 0 and t > 200*86400}]
    """)
    assert read(scene, "round.t/86400") == approx(365.2568983, abs=1e-4)  # the Gaussian year
    assert read(scene, "round.time") == approx(5, abs=1e-3)


@pytest.mark.parametrize("unit", ["ns", "us", "min", "years"])
def test_events_keys_and_births_at_any_scale(unit):
    scene = load(f"""
        simulate: 10 {unit}
        params: {{one: 1 {unit}}}
        model:
          n(0): 0
          ramp: {{from: 0, to: 1}}
          jump: {{keys: [[3 {unit}, 0], [3 {unit}, 1]]}}
        events: [{{every: 2 {unit}, set: {{n: n + 1}}}}, {{id: last, at: 10 {unit}}}]
        objects: [{{type: circle, id: c, emit: {{rate: 1/one, life: 2.5 {unit}}}}}]
    """)
    assert read(scene, "[n, ramp, jump, c.count]", f"2.9999 {unit}") == approx([1, 0.29999, 0, 2])
    assert read(scene, "[n, ramp, jump, c.count]", f"3 {unit}") == approx([1, 0.3, 1, 3])
    assert read(scene, "[n, last.time]", "end") == approx([5, 1])


def test_a_clock_far_slower_than_the_step():
    text = "clock: time*1e-10\nmodel: {x': 1e10}"
    for scene in (load(text), load(text, dt=0.01)):
        assert scene.data("x", at=[2e-11, 1e-10])["x"] == approx([0.2, 1])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (RC + "clock: time", 'cannot have both "clock" and "simulate"'),
        ("model: {x': 1 if t < 2.5ms else 0}", "a time is a number of seconds: write 0.0025"),
        ("simulate: 0", "above 0"),
        ("simulate: t", "must not change"),
        ("simulate: 1 year\ndt: 1", "steps: the limit is"),
        ("clock: time*1e6\nmodel: {x': 1}", '"simulate: 3 days"'),
        ("simulate: 1\nparts: [{scene: {duration: 1}}]", 'both "parts" and "simulate"'),
        (
            RC
            + "objects: [{type: circle, id: c, radius: {from: 1, to: 2}}, {type: circle, acceleration: [c.radius, 0]}]",
            'once there is "simulate"',
        ),
    ],
)
def test_refusals(text, words):
    assert words in str(error(text))


def test_it_needs_a_duration():
    with pytest.raises(animc.AnimcError, match='"duration" is missing'):
        animc.load({"simulate": "5ms"})


def test_a_param_keeps_its_unit_of_time():
    text = "params: {T: 2 days}\nsimulate: T"
    assert read(load(text, set={"T": "3"}), "T") == 3 * 86400
    assert read(load(text, set={"T": "3 hours"}), "T") == 3 * 3600
    (slider,) = sliders_of(load(text)._scene.plan)
    assert (slider.start, slider.override(2.5)) == (2, "2.5days")


def numbers_along_x(top, plot="series: [{y: t}]"):
    staged = Staged(f"duration: 4\n{top}\nobjects: [{{type: plot, {plot}}}]")
    viewport, axes = staged.viewport(), staged.layout.view_fit(staged.layout.spaces[-1]).axes
    step = axes.steps_at(0, viewport, 0.0)[0]
    found = [numeral(step, k, axes.binding.language) for k in step.numbered_within(viewport.x)]
    return [each.replace("\N{NO-BREAK SPACE}", " ") for each in found]


@pytest.mark.parametrize(
    ("top", "last"),
    [
        ("simulate: 5ms", "5.0 ms"),
        ("simulate: 800ns", "800 ns"),
        ("simulate: 20us\nlanguage: ru", "20 мкс"),
        ("simulate: 10min", "10 min"),
        ("simulate: 1 day", "24 h"),
        ("simulate: 30 days\nlanguage: ja", "30 日"),
        ("simulate: 20000 years\nlanguage: de", "20000 a"),
        ("clock: time/800", "0.0050"),
    ],
)
def test_a_time_axis_counts_in_a_fitting_unit(top, last):
    found = numbers_along_x(top)
    assert found[0] == "0" and last in found


def test_only_an_axis_of_t_has_the_unit():
    assert "ms" not in "".join(numbers_along_x("simulate: 5ms", "series: [{x: 1000*t, y: t}]"))
    assert numbers_along_x("simulate: 5ms", "series: [{y: t}], axes: {x_step: 2.5ms}")[1] == "2.5 ms"
