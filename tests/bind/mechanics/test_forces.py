"""Pushes, fields and springs, against closed forms."""

import math

import pytest
from pytest import approx

from tests.apparatus import FLOOR, G, apparatus, over_time, text
from tests.scenes import error, findings, load, read

PLATE = "type: rect, id: plate, size: [2, 1], mass: 2"  # its inertia is 5/6
ION = "type: circle, id: ion, radius: 0.1, mass: 2, charge: 2"


def test_a_push_may_grow_with_time():
    scene = apparatus(f"{{{PLATE}}}", forces="{type: push, force: [4*t, 0]}")
    assert read(scene, "plate.at", 1) == approx([1 / 3, 0])


def test_a_couple_turns_a_body_without_moving_it():
    pushes = (
        f"{{type: push, force: 'polar({side}, plate.rotation + 90°)', at: [{side}, 0]}}" for side in (1, -1)
    )
    scene = apparatus(f"{{{PLATE}, rigid: true}}", forces=", ".join(pushes))
    assert read(scene, "[plate.spin, plate.speed]", 1) == approx([2 / (5 / 6), 0], abs=1e-9)


def test_a_force_can_read_the_weight():
    forces = "{type: gravity}, {type: push, force: [length(plate.weight)/2, 0]}"
    assert read(apparatus(FLOOR, f"{{{PLATE}, rest_on: floor}}", forces=forces), "plate.vx", 1) == approx(
        G / 2
    )


def test_a_field_sees_each_copy_where_it_is_in_the_scene():
    ions = f"{{type: group, at: [1, 0], objects: [{{{ION}, count: 2, at: [index, 0]}}]}}"
    scene = apparatus(ions, forces="{type: electric, field: [-4*x, 0]}")
    assert read(scene, "ion.x + 1", 1) == approx([math.cos(2), 2 * math.cos(2)])


@pytest.mark.parametrize(
    ("view", "side"), [("view: {x: [-8, 8], y: [-4, 4]}", -1), ("view: {x: [8, -8], y: [-4, 4]}", 1), ("", 1)]
)
def test_a_positive_charge_circles_clockwise_on_the_screen(view, side):
    scene = load(f"{view}\nforces: [{{type: magnetic, field: 1}}]\nobjects: [{{{ION}, velocity: [1, 0]}}]")
    assert read(scene, "ion.at", 1) == approx([math.sin(1), side * (1 - math.cos(1))])


@pytest.mark.parametrize(
    ("mass", "charge", "span"), [(9.109e-31, -1.602e-19, 1e-7), (1.673e-27, 1.602e-19, 2e-4)]
)
def test_the_cyclotron_frequency_of_an_electron_and_a_proton(mass, charge, span):
    scene = apparatus(
        f"{{type: circle, id: ion, mass: {mass}, charge: {charge}, velocity: [1e6, 0]}}",
        forces="{type: magnetic, field: 1e-3}",
        top=f"view: auto\nsimulate: {span}",
        duration=5,
    )
    angle, (vx, vy) = -charge * 1e-3 / mass * span, read(scene, "ion.velocity", span)
    assert abs(math.remainder(math.atan2(vy, vx) - angle, math.tau) / angle) < 1e-6


def test_crossed_fields_make_it_drift_at_e_over_b():
    scene = apparatus(f"{{{ION}}}", forces="{type: magnetic, field: 2*pi}, {type: electric, field: [pi, 0]}")
    assert read(scene, "ion.at", 1) == approx([0, -0.5], abs=1e-6)


def test_the_edge_of_a_field_is_found_at_the_default_step():
    ions = f"{{{ION}, count: 2, at: [-1, 0], velocity: [5 + index, 0]}}"
    scene, found = findings(text(ions, forces="{type: magnetic, field: 5 if x > 0 else 0}", duration=1))
    assert not found
    assert read(scene, "ion.y", 1) == approx([-2, -2.4], 1e-6)
    assert read(scene, "ion.x", 1) == approx([1 - v * (1 - math.pi / 5) for v in (5, 6)], 1e-6)


def test_a_spring_has_a_tension():
    spring = "{type: spring, id: coil, between: [plate, [-2, 0]], stiffness: 16/coil.length, length: 2}"
    assert read(apparatus(f"{{{PLATE}, at: [1, 0]}}", forces=spring), "coil.tension", 1) == approx(
        8 * math.cos(2)
    )


@pytest.mark.parametrize(
    ("keys", "end"), [("", "{body: plate, at: [1, 0]}"), (", anchor: right, at: [1, 0]", "plate")]
)
def test_a_spring_off_the_centre_of_mass_turns_the_body(keys, end):
    spring = f"{{type: spring, id: coil, between: [{end}, [1, 2]], stiffness: 4}}"
    scene = apparatus(f"{{{PLATE}, rigid: true{keys}}}", forces=spring, duration=1)
    assert read(scene, "plate.center_of_mass") == approx([0, 0])
    assert read(scene, "plate.spin", 1e-4) == approx(1e-4 * 8 / (5 / 6), 1e-6)
    assert over_time(scene, "plate.kinetic_energy + coil.tension^2/8", 1, 11) == approx(8, 1e-7)


@pytest.mark.parametrize(
    ("bodies", "speeds"),
    [("'b[1]'", [0, 2, 0]), ("['b[0]', 'b[2]']", [2, 0, 2]), ("['b[0]', b]", [2, 2, 2])],
)
def test_a_force_may_act_on_single_copies(bodies, speeds):
    row = "{type: rect, id: b, count: 3, at: [0, index], size: 0.5, mass: 2}"
    scene = apparatus(row, forces=f"{{type: push, force: [4, 0], bodies: {bodies}}}")
    assert read(scene, "b.vx", 1) == approx(speeds)


@pytest.mark.parametrize(
    ("force", "words"),
    [
        ("type: gravity, bodies: 'b[3]'", "there is no b[3]"),
        ("type: gravity, bodies: 'b[index]'", "the number of one copy"),
        ("type: gravity, bodies: 'plate[0]'", "has no copies"),
        ("type: attraction, bodies: ['b[0]', plate]", "cannot single out"),
    ],
)
def test_a_copy_that_a_force_cannot_name(force, words):
    row = "{type: rect, id: b, count: 3, at: [4, index], size: 0.5, mass: 2}"
    assert words in str(error(text(row, f"{{{PLATE}}}", forces=f"{{{force}}}")))


def test_fields_may_change_with_time_and_with_y():
    rising = apparatus(f"{{{ION}}}", forces="{type: electric, field: [6*t, 0]}", duration=1)
    assert read(rising, "ion.at", 1) == approx([1, 0])
    turning = apparatus(f"{{{ION}, velocity: [1, 0]}}", forces="{type: magnetic, field: 3*t^2}", duration=1)
    assert read(turning, "ion.velocity", 1) == approx([math.cos(1), -math.sin(1)])
    well = apparatus(f"{{{ION}, at: [0, 1]}}", forces="{type: electric, field: [0, -9*y]}", duration=1)
    assert read(well, "ion.y", 1) == approx(math.cos(3))


@pytest.mark.parametrize(
    "found",
    ["plate.normal.y", "plate.friction_force.x", "plate.slipping", "tie.tension"],
)
def test_a_force_cannot_read_what_the_solver_finds(found):
    objects = FLOOR, f"{{{PLATE}, rest_on: floor}}", "{type: rope, id: tie, between: [plate, [-3, 0.5]]}"
    forces = f"{{type: gravity}}, {{type: push, force: [{found}, 0]}}"
    assert "cannot read what the solver finds" in str(error(text(*objects, forces=forces)))
