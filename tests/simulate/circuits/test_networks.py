"""Circuits without memory, against closed forms and a solver in exact fractions."""

import itertools
import random
from fractions import Fraction

import pytest
from pytest import approx

from tests.circuits import battery, circuit, diode, resistor, switch, text_of
from tests.scenes import error, findings, load, read


def test_series_and_parallel_with_the_signs_of_current_voltage_and_power():
    scene = circuit(
        battery(0, 1, 12), resistor(1, 2, 100), resistor(2, 0, 300, "P"), resistor(0, 2, 600, "Q")
    )
    names = ("B.current", "B.voltage", "B.power", "R.voltage", "R.power", "P.current", "Q.current", "Q.power")
    expected = [0.04, 12, 0.48, 4, 0.16, 8 / 300, -8 / 600, 64 / 600]
    assert [read(scene, name) for name in names] == approx(expected, rel=1e-14)


@pytest.mark.parametrize("fourth", [600, 601, 1e9])
def test_wheatstone_bridge(fourth):
    arms = (
        resistor(1, 2, 100, "a"),
        resistor(2, 0, 200, "b"),
        resistor(1, 3, 300, "c"),
        resistor(3, 0, fourth),
    )
    gap, inner = (
        10 * (Fraction(2, 3) - Fraction(fourth) / Fraction(300 + fourth)),
        200 / 3 + 300 * fourth / (300 + fourth),
    )
    for meter, name, expected in (("voltmeter", "voltage", gap), ("ammeter", "current", gap / inner)):
        scene = circuit(battery(0, 1, 10), *arms, (meter, 2, 3, "id: M"))
        assert read(scene, f"M.{name}") == approx(float(expected), rel=1e-12, abs=0)


def test_an_open_circuit_carries_no_current_and_has_the_voltage_at_its_gap():
    meters = ("voltmeter", 2, 0, "id: across"), ("voltmeter", 1, 5, "id: loose")
    scene = circuit(
        battery(0, 1, 9), resistor(1, 2, "1 mΩ"), switch(2, 0, "false"), *meters, resistor(6, 7, 1, "far")
    )
    names = ("R.current", "R.voltage", "S.voltage", "across.voltage", "loose.voltage", "far.current")
    assert [read(scene, name) for name in names] == [0, 0, 9, 9, 0, 0]


def test_loops_of_wire_parallel_switches_and_equal_batteries_are_no_error():
    cells = battery(0, 4, 0.1, "a"), battery(4, 1, 0.2, "b"), battery(0, 1, 0.3)
    wires = ("wire", 2, 5), ("wire", 5, 3), ("wire", 2, 3)
    scene = circuit(*cells, switch(1, 2, "true"), switch(1, 2, "true", "T"), *wires, resistor(3, 0, 0.1))
    assert [read(scene, f"{name}.current") for name in "RST"] == approx([3, 1.5, 1.5])


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        (
            [battery(0, 1, 9), ("wire", 1, 2), ("wire", 2, 0), resistor(1, 0, 5)],
            "through B, the wire on line 5 and the wire on line 6",
        ),
        (
            [battery(0, 1, 9), resistor(1, 0, 5), switch(1, 0, "t > 0.25")],
            "short circuit at t = 250 ms: nothing resists the current through B and S",
        ),
        ([battery(0, 1, 9), battery(0, 1, 6, "A")], "the loop of B and A has no solution"),
        ([battery(0, 1, "-sin(10*t)"), diode(1, 0)], "at t = 314.159 ms"),
        ([battery(0, 1, "1e-6*sin(t)"), ("ammeter", 1, 0)], "an ammeter has no resistance"),
        ([battery(0, 1, 9), resistor(1, 0, "1 if t < 0.5 else -1")], "resistance of R is -1 at t = 500 ms"),
        ([battery(0, 1, 9), resistor(1, 0, "1/floor(1.5 - t)")], "has no finite value at t = 0.5"),
        ([battery(0, 1, "1 + 2*R.voltage"), resistor(1, 0, 1)], "no value that fits"),
        ([battery(0, 0, 9)], "B has no length"),
    ],
)
def test_what_has_no_solution_is_a_located_error(parts, words):
    found = error(text_of(*parts))
    assert words in str(found) and found.diagnostics[0].span.line >= 4


def _exact(nodes, resistors, sources):
    """Modified nodal analysis. Gives the potentials and the sources' currents, or None if it is singular."""
    size = nodes + len(sources)
    rows = [[Fraction(0)] * (size + 1) for _ in range(size)]
    for a, b, ohms in resistors:
        for one, other in ((a, b), (b, a)):
            rows[one][one] += 1 / ohms
            rows[one][other] -= 1 / ohms
    for n, (a, b, volts) in enumerate(sources, nodes):
        rows[a][n], rows[b][n], rows[n][a], rows[n][b], rows[n][size] = map(Fraction, (1, -1, -1, 1, volts))
    rows[0] = [Fraction(column == 0) for column in range(size + 1)]
    for n in range(size):
        pivot = next((row for row in range(n, size) if rows[row][n]), None)
        if pivot is None:
            return None
        rows[n], rows[pivot] = rows[pivot], rows[n]
        rows[n] = [entry / rows[n][n] for entry in rows[n]]
        for row in set(range(size)) - {n}:
            rows[row] = [x - rows[row][n] * y for x, y in zip(rows[row], rows[n], strict=True)]
    return [row[size] for row in rows[:nodes]], [row[size] for row in rows[nodes:]]


@pytest.mark.parametrize("seed", range(10))
def test_random_networks_with_diodes_match_exact_fractions(seed):
    draw, nodes = random.Random(seed), 6
    pairs = [(n, draw.randrange(n)) for n in range(1, nodes)] + [
        draw.sample(range(nodes), 2) for _ in range(3)
    ]
    span = (-3, 9) if seed % 2 else (1, 3)
    resistors = [(a, b, draw.randint(1, 99) * Fraction(10) ** draw.randint(*span)) for a, b in pairs]
    order = draw.sample(range(nodes), nodes)  # sources and diodes lie on a tree, so that nothing is shorted
    tree = [draw.sample([order[n], order[draw.randrange(n)]], 2) for n in range(1, nodes)]
    sources, diodes = [(a, b, draw.randint(-20, 20)) for a, b in tree[:2]], tree[2:]
    for states in itertools.product((0, 1), repeat=3):
        on = [(a, b, 0) for (a, b), state in zip(diodes, states, strict=True) if state]
        potentials, currents = _exact(nodes, resistors, sources + on)
        if all(current >= 0 for current in currents[2:]) and all(
            potentials[a] <= potentials[b] for a, b in diodes
        ):
            break
    parts = [resistor(a, b, float(ohms), f"r{n}") for n, (a, b, ohms) in enumerate(resistors)]
    parts += [battery(*one, f"b{n}") for n, one in enumerate(sources)]
    parts += [diode(a, b, f"d{n}") for n, (a, b) in enumerate(diodes)]
    names = [part[3].removeprefix("id: ") for part in parts]
    data = circuit(*parts, duration=0.01).data(
        *(f"{n}.{what}" for n in names for what in ("current", "power")), at=0
    )
    found = [data[f"{name}.current"][0] for name in names]
    expected = [(potentials[a] - potentials[b]) / ohms for a, b, ohms in resistors] + currents[:2]
    assert found[:10] == approx(list(map(float, expected)), rel=1e-12, abs=1e-24)
    for node in range(nodes):
        net = sum(
            current * ((part[2] == node) - (part[1] == node))
            for part, current in zip(parts, found, strict=True)
        )
        assert abs(net) <= 1e-14 * max(map(abs, found))
    taken, given = (
        sum(data[f"{n}.power"][0] for n in names if (n[0] == "b") == side) for side in (False, True)
    )
    assert taken == approx(given, rel=1e-9)


LOOP = """
view: auto
objects:
  - {{type: battery, id: B, from: [0, 0], to: [0, 3], voltage: 6}}
  - {{type: wire, points: [[0, 3], [4, 3]]}}
  - {{type: wire, points: [[4, 0], [0, 0]]}}
  - {{type: resistor, id: R, from: {start}, to: {end}, resistance: 3}}
"""


@pytest.mark.parametrize(
    ("start", "end", "current", "warning"),
    [
        ([2, 3], [2, 0], 2, None),
        ("[4, (0.1 + 0.2)*10]", "[4*sin(pi/2), sin(pi)]", 2, None),
        ([2, 4], [2, -1], 0, None),
        ([2, 2.95], [2, 0], 0, "end it at [2, 3]"),
        ([4.01, 3], [4, 0], 0, "end it at [4.01, 3]"),
        ([1, 3], [3, 3], 0, "runs beneath R"),
    ],
)
def test_ends_join_and_crossings_do_not(start, end, current, warning):
    scene, found = findings(LOOP.format(start=start, end=end))
    assert read(scene, "R.current") == current
    assert [warning in text for text in found] == [True] * bool(warning)


def test_no_copies_are_no_circuit():
    assert read(circuit((*resistor(0, 1, 1), "count: 0")), "sum(R.power)") == 0


def test_a_ladder_of_copies_of_a_defined_type():
    scene = load("""
        view: auto
        define:
          rung:
            objects:
              - {type: resistor, id: along, from: [0, 1], to: [1, 1], resistance: 1k}
              - {type: resistor, from: [1, 1], to: [1, 0], resistance: 1k}
              - {type: wire, to: [1, 0]}
        objects:
          - {type: battery, id: B, to: [0, 1], voltage: 1}
          - {type: rung, id: ladder, count: 5, at: [index, 0]}
    """)
    assert read(scene, "B.current") == approx(55 / 89 / 1000, rel=1e-14)  # of Fibonacci numbers
    assert read(scene, "ladder[4].along.current") == approx(1 / 89 / 1000, rel=1e-14)


def test_turned_groups_join_and_panels_and_moving_groups_keep_to_themselves():
    pair = "[{type: battery, to: [1, 0], voltage: %s}, {type: resistor, id: %s, to: [1, 0], resistance: 2}]"
    scene = load(f"""
        view: {{x: [0, 4], y: [0, 4]}}
        objects:
          - {{type: battery, to: [0, 2], voltage: 8}}
          - {{type: group, rotation: 90°, scale: 2, objects: [{{type: resistor, id: a, to: [1, 0], resistance: 2}}]}}
          - {{type: group, at: [t, 0], objects: {pair % (4, "b")}}}
          - {{type: panel, id: p, count: 2, view: auto, objects: {pair % ("index + 1", "c")}}}
    """)
    assert [read(scene, name, 0.5) for name in ("a.current", "b.current", "c.current")] == [
        -4,
        -2,
        [-0.5, -1],
    ]


@pytest.mark.parametrize(
    ("keys", "more", "words"),
    [
        ("at: [t, 0]", "", "cannot move"),
        ("mass: 1", "", 'cannot have "mass"'),
        ("emit: {rate: 1}", "", 'cannot have "emit"'),
        ("events: [{at: 1, remove: true}]", "", "cannot be emitted or removed"),
        ("count: 1001, at: [index, 0]", "", "the limit is 1,000"),
        ("label: x", "model: {x(0): R.current}", "a starting value cannot read the circuit"),
        ("label: x", "steps: [{change: {R.mass: 2}}]", "a step cannot change it"),
        ("power: 3", "", "for 6 V and 3 W"),
        ("value: 3", "", '"resistance" is already given'),
        ("label: x", "  - {type: bulb}", 'did you mean "lamp"'),
        ("label: x", "  - {type: switch, to: [1, 0], open: true}", 'open unless it is "closed"'),
        ("label: x", "  - {type: battery, to: [1, 0], voltage: 5, frequency: 50}", "sin(2*pi*50*t)"),
    ],
)
def test_what_a_part_cannot_do_is_refused_by_name(keys, more, words):
    assert words in str(error(text_of((*resistor(0, 1, 1), keys), more=more)))


@pytest.mark.parametrize(
    ("written", "ohms"),
    [
        ("4.7k", 4700),
        ("4.7 kΩ", 4700),
        ("4k7", 4700),
        ("4,7 кОм", 4700),
        ("2 МОм", 2e6),
        ("5 мкОм", 5e-6),
        ("4,7 kOhm", 4700),
        ("4R7", 4.7),
        ("2 M\u2126", 2e6),
        ("5 mΩ", 0.005),
        ("1e3 ohms", 1000),
        ("2*k", 6),
    ],
)
def test_values_as_they_are_printed_on_parts(written, ohms):
    assert read(circuit(resistor(0, 1, written), more="params: {k: 3}"), "R.resistance") == ohms


@pytest.mark.parametrize(
    ("written", "words"), [("5 uF", "not a unit of this value"), ("4,700 Ω", "decimals or thousands")]
)
def test_a_doubtful_value_is_refused(written, words):
    assert words in str(error(text_of(resistor(0, 1, written))))


def test_twice_a_param_is_not_read_as_ohms():
    assert "2 Ω, or 2*R" in str(error(text_of(resistor(0, 1, "2R", "a"), more="params: {R: 1000}")))


def test_two_way_switches_make_a_stair_light():
    first = "switch", 1, 2, "open_to: [3, 9]", "closed: 0.2 < t < 0.6"
    second = "switch", 4, 2, "open_to: [3, 9]", "closed: t > 0.4"
    scene = circuit(battery(0, 1, 230), first, second, resistor(4, 0, 920))
    assert [read(scene, "R.current", t) for t in (0.1, 0.3, 0.5, 0.7)] == approx([0.25, 0, 0.25, 0])
    assert "has no length" in str(error(text_of(("switch", 1, 2, "open_to: [1, 1]"))))


def test_ends_that_meet_on_a_lead_get_a_warning():
    more = "  - {type: wire, points: [[5, 0], [0.5, 1], [5, 1]]}"
    (warning,) = findings(text_of(resistor(0, 2, 1), more=more))[1]
    assert "R passes [0.5, 1], but is not joined there to the wire" in warning
