"""Circuits in time, with the default dt, against closed forms."""

import cmath
import pickle
import random
from math import atan, cos, exp, log, pi, sin, sqrt

import pytest
from pytest import approx

from tests.circuits import battery, capacitor, circuit, diode, inductor, resistor, switch, text_of
from tests.scenes import error, findings, read


def follows(scene, formula, expected, times, scale=0.0):
    found = scene.data(formula, at=list(times))[formula].tolist()
    assert found == approx([expected(t) for t in times], rel=1e-7, abs=1e-7 * scale)


def spread(last, count=11):
    return [last * (n + 0.37) / count for n in range(count)]


@pytest.mark.parametrize(("r", "c"), [(1e3, 1e-6), (1e-3, 1e-12), (1e9, 1.0), (1e9, 1e-12), (1e-3, 1.0)])
def test_rc_and_rl_at_any_scale(r, c):
    tau, more = r * c, f"simulate: {5 * r * c}"
    scene = circuit(battery(0, 1, 5), resistor(1, 2, r), capacitor(2, 0, c, initial=1), more=more)
    follows(scene, "C.charge", lambda t: c * (5 - 4 * exp(-t / tau)), spread(5 * tau))
    follows(scene, "R.current", lambda t: 4 / r * exp(-t / tau), [0, *spread(5 * tau)])
    scene = circuit(battery(0, 1, 5), resistor(1, 2, r), inductor(2, 0, tau * r), more=more)
    follows(scene, "L.voltage", lambda t: 5 * exp(-t / tau), [0, *spread(5 * tau)])


@pytest.mark.parametrize("r", [0, 20, 200, 2000])
def test_rlc_undamped_under_critical_and_over(r):
    parts = capacitor(0, 1, "1uF", initial=5), resistor(1, 2, r), inductor(2, 0, "10 mH")
    decay = r / 0.02
    root = cmath.sqrt(decay**2 - 1e8)

    def voltage(t):
        return (
            5
            * exp(-decay * t)
            * (cmath.cosh(root * t) + decay * (cmath.sinh(root * t) / root if root else t)).real
        )

    follows(circuit(*parts, more="simulate: 3ms"), "C.voltage", voltage, spread(0.003), 5)


@pytest.mark.filterwarnings("ignore:.*too fast for the frames")
def test_time_constants_far_below_dt():
    parts = (
        capacitor(0, 1, 1e-9, initial=8),
        resistor(1, 2, "1mΩ"),
        capacitor(0, 2, 3e-9, "D"),
        resistor(0, 2, "1G", "leak"),
    )
    follows(circuit(*parts), "R.current", lambda t: -0.5e-9 * exp(-t / 4), spread(1))
    ringing = circuit(capacitor(0, 1, "1nF", initial=1), inductor(0, 1, "1 µH"))
    follows(ringing, "C.voltage", lambda t: cos(t / sqrt(1e-15)), spread(1), 1)


def test_a_driven_circuit_in_real_time():
    w, tau = 100 * pi, 0.01
    scene = circuit(
        battery(0, 1, "325*sin(2*pi*50*t)"), resistor(1, 2, 100), capacitor(2, 0, "100uF"), duration=0.05
    )
    size = 325 / (1 + (w * tau) ** 2)
    follows(
        scene,
        "C.voltage",
        lambda t: size * (sin(w * t) - w * tau * (cos(w * t) - exp(-t / tau))),
        spread(0.05),
        100,
    )


@pytest.mark.parametrize(
    ("closed", "more"),
    [
        ("t >= 0.3141", ""),
        ("{keys: [[0, false], [0.3141, true]]}", ""),
        ("on", "model: {on(0): 0}\nevents: [{at: 0.3141, set: {on: 1}}]"),
        ("x > 0.3141", "model: {x': 1}"),
    ],
)
def test_a_switch_is_thrown_at_its_instant(closed, more):
    scene = circuit(
        battery(0, 1, 5), switch(1, 3, closed), resistor(3, 2, 100), capacitor(2, 0, 1e-6), more=more
    )
    times = [0.314, 0.31411, 0.3142, 0.3147]
    follows(scene, "R.current", lambda t: 0.05 * exp((0.3141 - t) / 1e-4) if t > 0.3141 else 0, times)


@pytest.mark.parametrize(
    ("closed", "at", "current"),
    [("t > 0.5", 0.5, 0), ("t >= 0.5", 0.5, 1), ("t > 0", 0, 0), ("t > 0", 0.001, 1), ("t >= 1", 1, 1)],
)
def test_at_the_very_instant_the_formula_decides(closed, at, current):
    assert (
        read(circuit(battery(0, 1, 1), switch(1, 2, closed), resistor(2, 0, 1)), "R.current", at) == current
    )


@pytest.mark.slow
def test_a_source_may_jump_with_a_variable():
    parts = battery(0, 1, "5 if x > 0.31 else 0"), resistor(1, 2, 1), capacitor(2, 0, 1)
    assert read(circuit(*parts, more="model: {x': 1}"), "C.voltage", 1) == approx(
        5 - 5 * exp(-0.69), rel=1e-9
    )


def test_a_switch_may_read_the_circuit():
    parts = battery(0, 1, 5), switch(1, 3, "C.voltage < 2"), resistor(3, 2, 1), capacitor(2, 0, 0.1)
    follows(circuit(*parts), "C.voltage", lambda t: min(5 - 5 * exp(-10 * t), 2), [0.01, 0.05, 0.052, 1])


def test_a_pulse_shorter_than_dt_is_not_missed():
    scene = circuit(
        battery(0, 1, 1), switch(1, 3, "0.5003 < t < 0.5004"), resistor(3, 2, 100), capacitor(2, 0, 1e-6)
    )
    assert read(scene, "C.voltage", 1) == approx(1 - exp(-1), rel=1e-9)


def test_capacitors_in_parallel_across_a_source_and_joined_when_charged():
    scene = circuit(battery(0, 1, "2*cos(7*t)"), capacitor(1, 0, 1e-6), capacitor(1, 0, 3e-6, "D"))
    follows(scene, "B.current", lambda t: -56e-6 * sin(7 * t), [0, *spread(1)], 56e-5)
    scene = circuit(capacitor(1, 0, 1e-6, initial=8), switch(1, 2, "t > 0.5"), capacitor(2, 0, 3e-6, "D"))
    follows(scene, "D.voltage", lambda t: 2 * (t > 0.5), spread(1))
    scene = circuit(battery(0, 1, 9), capacitor(1, 2, 1e-6), capacitor(2, 0, 2e-6, "D"))
    assert [read(scene, name) for name in ("C.voltage", "D.voltage", "B.current")] == [6, 3, 0]


def test_inductors_in_series_and_one_that_is_switched_off():
    scene = circuit(battery(0, 1, 6), resistor(1, 2, 3), inductor(2, 3, 1), inductor(3, 0, 2, "M"))
    follows(scene, "M.voltage", lambda t: 4 * exp(-t), [0, *spread(1)])
    parts = battery(0, 1, 6), switch(1, 2, "t < 0.5"), resistor(2, 3, 3), inductor(3, 0, 1)
    found = str(error(text_of(*parts)))
    assert "in L has nowhere to go at t = 500 ms" in found and "a diode across it" in found
    peak = 2 * (1 - exp(-1.5))
    follows(
        circuit(*parts, diode(0, 2)), "D.current", lambda t: peak * exp(1.5 - 3 * t) * (t > 0.5), spread(1)
    )
    assert 'the same "initial"' in str(error(text_of(inductor(0, 1, 1, initial=1), inductor(1, 0, 1, "M"))))


def _smoothed(t, wrc, period):
    """The load's voltage, for sin(100πt). The diode stops where the capacitor falls as fast as the source."""
    angle, off = 100 * pi * t, pi - atan(wrc)
    if angle < off:
        return sin(angle)
    source = abs(sin(angle)) if period == pi else sin(angle)
    return max(source, sin(off) * exp(-((angle - off) % period) / wrc))


@pytest.mark.slow
@pytest.mark.parametrize("bridge", [False, True])
@pytest.mark.parametrize(("c", "more"), [(47e-6, "simulate: 25ms"), (1.0, "")])
def test_rectifiers_with_an_ideal_diode_straight_onto_the_capacitor(bridge, c, more):
    low = 3 if bridge else 0
    diodes = [diode(1, 2), diode(0, 2, "E"), diode(3, 1, "F"), diode(3, 0, "G")][: 4 if bridge else 1]
    parts = battery(0, 1, "10*sin(2*pi*50*t)"), *diodes, capacitor(2, low, c), resistor(2, low, "1k")
    scene = circuit(*parts, more=more, duration=0.3 if more else 0.025)
    follows(
        scene,
        "R.voltage",
        lambda t: 10 * _smoothed(t, 100 * pi * 1000 * c, pi * (2 - bridge)),
        spread(0.025, 31),
    )
    follows(
        scene,
        "D.current",
        lambda t: c * 1000 * pi * cos(100 * pi * t) + sin(100 * pi * t) / 100,
        spread(0.004, 5),
        c * 3000,
    )


def test_a_diode_ends_a_swing_far_shorter_than_dt():
    scene = circuit(battery(0, 1, 5), diode(1, 2), inductor(2, 3, "1uH"), capacitor(3, 0, "1nF"))
    assert [read(scene, "C.voltage", 0.5), read(scene, "L.current", 0.5)] == approx([10, 0], abs=1e-9)


def test_a_bridge_hands_over_an_inductors_current():
    diodes = diode(1, 2), diode(0, 2, "E"), diode(3, 1, "F"), diode(3, 0, "G")
    scene = circuit(battery(0, 1, "sin(10*t)"), *diodes, inductor(2, 3, 0.1))
    follows(scene, "L.current", lambda t: 2 * (10 * t // pi) + 1 - cos(10 * t % pi), spread(1))


@pytest.mark.slow
def test_values_that_change():
    scene = circuit(capacitor(1, 0, 1, initial=1), resistor(1, 0, "1 + t"))
    follows(scene, "R.current", lambda t: 1 / (1 + t) ** 2, spread(1))
    scene = circuit(capacitor(1, 0, "1e-9/(1 + t) if t < 0.5 else 4e-9", initial=1))
    follows(scene, "C.voltage", lambda t: 1 + t if t < 0.5 else 0.25, spread(1))
    scene = circuit(inductor(1, 0, "1 + t", initial=1), ("wire", 0, 2), ("wire", 2, 1))
    follows(scene, "L.current", lambda t: 1 / (1 + t), spread(1))
    scene = circuit(battery(0, 1, 1), resistor(1, 2, 1), resistor(2, 0, "1 - t", "P"))
    follows(scene, "R.current", lambda t: 1 / (2 - t), [*spread(1), 1])
    scene = circuit(battery(0, 1, "max(0, t - 0.3)"), resistor(1, 0, 2))
    follows(scene, "R.current", lambda t: max(0, t - 0.3) / 2, spread(1), 1)


@pytest.mark.slow
def test_a_value_may_follow_the_circuit_at_once():
    scene = circuit(battery(0, 1, "6 + t"), resistor(1, 0, "1 + abs(self.current)"))
    follows(scene, "R.current", lambda t: sqrt(6.25 + t) - 0.5, [0, *spread(1)])


@pytest.mark.slow
@pytest.mark.parametrize("c", [1e-2, 1e-9])
def test_a_model_sums_the_heat_however_brief(c):
    parts = battery(0, 1, 4), switch(1, 3, "t > 0.25"), resistor(3, 2, 1), capacitor(2, 0, c)
    scene = circuit(*parts, more="model: {heat': R.power, lost': B.power - R.power - C.power}")
    assert [read(scene, "heat", 1), read(scene, "lost", 1)] == approx([8 * c, 0], rel=1e-7, abs=1e-9 * c)


@pytest.mark.slow
def test_a_motor_and_its_circuit_drive_each_other():
    parts = battery(0, 1, 6), resistor(1, 2, 2), battery(0, 2, "0.5*angle'", "motor")
    scene = circuit(*parts, more="model: {angle'': 0.5*R.current/0.05}")
    follows(scene, "angle'", lambda t: 12 * (1 - exp(-2.5 * t)), spread(1))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*too fast for the frames")
def test_events_read_the_circuit_and_switch_it():
    parts = battery(0, 1, 10), resistor(1, 2, 100), capacitor(2, 0, 1e-3), switch(2, 0, "on")
    events = "[{id: full, when: C.voltage > 5, set: {on: 1, n: n + 1}}, {when: C.voltage < 1, set: {on: 0}}]"
    scene = circuit(*parts, more=f"model: {{on(0): 0, n(0): 0}}\nevents: {events}")
    period = 0.1 * log(2)
    assert [read(scene, "full.t"), read(scene, "n", 1)] == approx([period, 1 // period], rel=1e-7)
    assert read(scene, "C.voltage", 1) == approx(10 * (1 - exp(-(1 % period) / 0.1)), rel=1e-6)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        (
            [
                battery(0, 1, 5),
                switch(1, 3, "C.voltage < 2"),
                resistor(3, 2, 1),
                capacitor(2, 0, 0.1),
                resistor(2, 0, 9, "P"),
            ],
            "too fast to be followed at t = 52",
        ),
        ([battery(0, 1, "sin(1e7*t)"), resistor(1, 0, 1)], "simulate: 5ms"),
        ([battery(0, 1, 1), switch(1, 2, "R.current < 0.5"), resistor(2, 0, 1)], "no value that fits"),
    ],
)
def test_what_cannot_be_followed_is_refused(parts, words, monkeypatch):
    monkeypatch.setattr("animc.limits.CIRCUIT_TRIALS", 100)
    assert words in str(error(text_of(*parts)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_circuits_keep_their_energy_balance_and_diodes_their_law(seed):
    draw = random.Random(seed)
    parts = [battery(0, 1, "5*sin(9*t)"), resistor(1, 2, draw.randint(1, 9), "p0")]
    for n in range(1, 8):
        a, b = draw.sample([0, 2, 3, 4], 2)
        make = (capacitor, inductor, resistor, diode)[n % 4]
        parts.append(diode(a, b, f"p{n}") if make is diode else make(a, b, draw.randint(1, 9) / 20, f"p{n}"))
    stored = "(p4.charge*p4.voltage + p1.inductance*p1.current^2 + p5.inductance*p5.current^2)/2"
    scene = circuit(*parts, more="model: {kept': B.power - p0.power - p2.power - p6.power}", duration=0.5)
    data = scene.data(stored, "kept", "p3.current", "p3.voltage", "p7.current", "p7.voltage", at=spread(0.5))
    assert data[stored] == approx(data["kept"], abs=1e-7)
    for name in ("p3", "p7"):
        current, voltage = data[f"{name}.current"], data[f"{name}.voltage"]
        assert (current >= 0).all() and (voltage <= 0).all() and not (current * voltage).any()


def test_a_record_pickles_and_replays_to_the_same_bits():
    parts = battery(0, 1, "sin(20*t)"), diode(1, 2), capacitor(2, 0, 0.1), resistor(2, 0, 3)
    scene, times = circuit(*parts), spread(1)
    run = scene._scene.run
    again = type(run)(run.plan, pickle.loads(pickle.dumps(run.record)))
    slot = run.plan.binding.system.circuits[0].solution.index
    forwards = [run.at(t)[slot].reading("current", "D", 0) for t in times]
    assert [again.at(t)[slot].reading("current", "D", 0) for t in times[::-1]] == forwards[::-1]


@pytest.mark.slow
def test_conditions_and_plots_see_a_swing_that_is_faster_than_dt():
    parts = capacitor(0, 1, 1e-3, initial=1), inductor(0, 1, 1e-3)
    more = "model: {n(0): 0}\nevents: [{when: C.voltage < 0, set: {n: n + 1}}]"
    scene, found = findings(text_of(*parts, more=more, duration=0.05))
    assert read(scene, "n", 0.05) == 8 and "so it is sampled every" in found[0]
    plot = "  - {type: plot, series: [{y: C.voltage}]}\ndt: 0.01"
    assert "they miss much of it" in findings(text_of(*parts, more=plot, duration=0.1))[1][0]


def test_all_data_have_the_parts_with_an_id():
    data = circuit(battery(0, 1, 6), resistor(1, 0, 3)).data(at=0)
    assert {name: column[0] for name, column in data.items()} == {
        "t": 0,
        "B.current": 2,
        "B.voltage": 6,
        "R.current": 2,
        "R.voltage": 6,
    }


def test_energy_swings_between_a_capacitor_and_an_inductor():
    scene = circuit(capacitor(0, 1, "10uF", initial=10), inductor(0, 1, "10mH"), more="simulate: 1ms")
    angle = 0.4e-3 / sqrt(1e-7)
    expected = [5e-4 * cos(angle) ** 2, 5e-4 * sin(angle) ** 2]
    assert [read(scene, f"{name}.energy", 0.4e-3) for name in "CL"] == approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("hertz", "more", "hint"),
    [
        (50, "", "simulate"),
        (30, "", "simulate"),
        (50, "steps: [{run: 0.2}]", "speed"),
        (5, "", None),
        (50, "simulate: 20ms", None),
    ],
)
def test_a_current_that_frames_cannot_show_gets_a_warning(hertz, more, hint):
    parts = battery(0, 1, f"sin(2*pi*{hertz}*t)"), resistor(1, 0, 1)
    found = [one for one in findings(text_of(*parts, more=more, duration=0.2))[1] if "for the frames" in one]
    assert [f'"{hint}' in one for one in found] == [True] * bool(hint)


def test_capacitors_and_inductors_start_empty_by_default():
    stores = ("capacitor", 2, 0, "id: C", "capacitance: 0.5"), ("inductor", 3, 0, "id: L", "inductance: 2")
    scene = circuit(battery(0, 1, 8), resistor(1, 2, 2), resistor(1, 3, 4, "S"), *stores)
    assert read(scene, "[C.voltage, L.current]") == [0, 0]
    assert read(scene, "[C.voltage, L.current]", 1) == approx([8 * (1 - exp(-1)), 2 * (1 - exp(-2))])
