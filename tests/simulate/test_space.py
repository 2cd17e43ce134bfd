"""Bodies and forces in a view with z, against closed forms."""

import math

import numpy as np
import pytest

from tests.scenes import error, findings, load, read

E, M = 1.602176634e-19, 9.1093837015e-31
BOX = "view: {x: [-2, 2], y: [-2, 2], z: [-2, 2]}\n"


def space(forces, objects, more=""):
    return load(f"{BOX}forces: [{forces}]\nobjects: [{objects}]\n{more}")


@pytest.mark.slow
def test_an_electron_winds_along_the_field_with_the_textbook_radius_pitch_and_period():
    field, across, along = 1e-3, 2e6, 5e5
    period, radius = 2 * math.pi * M / (E * field), M * across / (E * field)
    scene = space(
        f"{{type: magnetic, field: [0, 0, {field}]}}",
        f"{{type: point, id: e, mass: {M}, charge: {-E}, velocity: [{across}, 0, {along}]}}",
        f"duration: 2\nsimulate: {4 * period}",
    )
    # A negative charge circles anticlockwise about the field.
    assert read(scene, "e.at", period / 4) == pytest.approx([radius, radius, along * period / 4], rel=1e-5)
    assert read(scene, "e.at", 4 * period) == pytest.approx([0, 0, 4 * along * period], abs=1e-4 * radius)
    assert read(scene, "e.kinetic_energy", 4 * period) == pytest.approx(
        M * (across**2 + along**2) / 2, rel=1e-5, abs=0
    )


def test_crossed_fields_drift_at_e_cross_b_over_b_squared():
    electric, magnetic = np.array([2.0, -1, 0]), np.array([2.0, 4, 4])
    scene = space(
        f"{{type: electric, field: {electric.tolist()}}}, {{type: magnetic, field: {magnetic.tolist()}}}",
        "{type: point, id: q, mass: 2, charge: -3}",
    )
    period = 2 * math.pi * 2 / (3 * 6)
    assert read(scene, "q.at", period) == pytest.approx(np.cross(electric, magnetic) / 36 * period, abs=1e-6)


@pytest.mark.parametrize("field", ["'[0, 7, 0] if z > 0 else [0, 0, 0]'", "[0, 3.5 + 3.5*sign(z), 0]"])
@pytest.mark.parametrize(
    ("copies", "name"), [("", "q"), ("count: 3, ", "q[2]"), ("emit: {rate: 9}, ", "q[1]")]
)
def test_a_charge_leaves_a_field_with_an_edge_two_radii_from_where_it_came_in(field, copies, name):
    scene, said = findings(
        f"{BOX}forces: [{{type: magnetic, field: {field}}}]\n"
        f"objects: [{{type: point, id: q, {copies}mass: 1, charge: 1, at: [0, 0, -1.013], velocity: [0, 0, 3]}}]"
    )
    assert read(scene, f"[{name}.x, {name}.vz]", 1) == pytest.approx([-6 / 7, -3], abs=1e-6)
    assert not said


@pytest.mark.slow
def test_fast_circling_gets_the_finer_step_that_it_needs():
    scene, _ = findings(
        BOX + "forces: [{type: magnetic, field: [300, 0, 0]}]\n"
        "objects: [{type: point, id: q, mass: 1, charge: 1, velocity: [0, 300, 0]}]"
    )
    assert read(scene, "q.at", 1) == pytest.approx([0, math.sin(300), math.cos(300) - 1], abs=5e-3)


@pytest.mark.slow
def test_an_inclined_orbit_of_the_earths_size_closes_and_keeps_its_plane():
    gm, near, eccentricity, tilt = 6.674e-11 * 1.989e30, 1.471e11, 0.3, math.radians(35)
    axis, speed = near / (1 - eccentricity), math.sqrt(gm * (1 + eccentricity) / near)
    period = 2 * math.pi * math.sqrt(axis**3 / gm)
    scene = load(f"""
        duration: 4
        simulate: {period}
        view: {{z: auto}}
        forces: [{{type: attraction, strength: 6.674e-11}}]
        objects:
          - {{type: point, mass: 1.989e30}}
          - {{type: point, id: p, mass: 1, at: [{near}, 0], velocity: "{speed}*[0, cos(35°), sin(35°)]"}}
    """)
    assert read(scene, "p.at", period / 2) == pytest.approx([near - 2 * axis, 0, 0], abs=1e-5 * near)
    momentum = near * speed * np.array([0, -math.sin(tilt), math.cos(tilt)])
    assert read(scene, "cross(p.at, p.velocity)", period / 3) == pytest.approx(
        momentum, abs=1e-6 * near * speed
    )


def test_gravity_pulls_along_minus_z_and_drag_gives_the_terminal_speed():
    scene = space(
        "{type: gravity}, {type: drag, linear: 6}", "{type: sphere, id: b, mass: 2, velocity: [1, 2]}"
    )
    decay = math.exp(-3)
    assert read(scene, "b.velocity", 1) == pytest.approx([decay, 2 * decay, -9.81 / 3 * (1 - decay)])
    assert read(scene, "b.weight") == [0, 0, -19.62]
    assert read(scene, "[b.z, b.vz]", 1) == read(scene, "[b.at.z, b.velocity[2]]", 1)


def test_a_spring_and_a_push_act_in_any_direction():
    scene = space(
        "{type: spring, id: k, between: [b, [1, 1, 1]], stiffness: 8}, {type: push, force: [0, 0, 8]}",
        "{type: sphere, id: b, mass: 2}",
    )
    assert read(scene, "b.at", 1) == pytest.approx(np.array([1, 1, 2]) * (1 - math.cos(2)))
    assert read(scene, "k.tension") == pytest.approx(8 * math.sqrt(3))


@pytest.mark.parametrize("count", [1, 17])
def test_coulombs_law_holds_for_few_charges_and_for_a_table_of_many(count):
    others = "".join(f", {{type: point, mass: 1, charge: 0, at: [{n + 5}, 0]}}" for n in range(count))
    charges = "{type: point, id: a, mass: 2, charge: 3}, {type: point, charge: 9, at: [1, 2, 2]}"
    scene = space("{type: coulomb}", charges + others, "duration: 0.05")
    assert read(scene, "a.acceleration") == pytest.approx([-0.5, -1, -1])


def test_one_force_of_the_scene_serves_a_flat_body_and_one_in_a_panel_with_z():
    scene = load("""
        forces: [{type: gravity, acceleration: 2}, {type: push, force: [4, 0]}]
        objects:
          - {type: circle, id: flat, mass: 1}
          - {type: panel, view: {z: auto}, objects: [{type: sphere, id: deep, mass: 1}]}
    """)
    assert read(scene, "flat.at", 1) == pytest.approx([2, 1])
    assert read(scene, "deep.at", 1) == pytest.approx([2, 0, -1])


def test_edges_are_the_six_sides_of_the_box():
    scene = space("", "{type: sphere, id: b, radius: 0.5, velocity: [2, -2.5, 4], edges: bounce}")
    assert read(scene, "b.at", 1) == pytest.approx([1, -0.5, -1])
    assert read(scene, "b.hits", 1) == 3


def test_a_ball_comes_to_rest_on_the_bottom():
    ball = "{type: sphere, id: b, radius: 0.5, velocity: [5, 0], edges: {bottom: bounce}, restitution: 0.3}"
    assert read(space("{type: gravity}", ball, "duration: 2"), "b.at", 2) == pytest.approx([10, 0, -1.5])


def test_events_and_emitters_know_z():
    scene = space(
        "{type: gravity, acceleration: 8}",
        "{type: point, id: b, at: [0, 0, 1], mass: 1, events: [{when: self.z < 0, set: {self.vz: -self.vz}}]}, "
        "{type: point, id: drop, emit: {burst: 1, start: 0.5}, velocity: [0, 1, 2]}",
    )
    assert read(scene, "b.z", 1) == pytest.approx(1)
    assert read(scene, "drop[0].at", 1) == pytest.approx([0, 0.5, 0], abs=1e-9)


def test_a_model_of_vectors_has_columns_named_by_axis():
    scene = load(BOX + "model: {r'': \"cross(r', [0, 0, 4])\", r(0): [0, 1, -2], r'(0): [4, 0, 0.5]}")
    assert read(scene, "r", 1) == pytest.approx([math.sin(4), math.cos(4), -1.5], abs=1e-6)
    assert {"r.x", "r.z", "r'.z"} <= set(scene.data())
    assert "r[2]" in load("model: {r': [1, 2, 3], r(0): [0, 0, 0]}").data()


def test_a_flat_body_refuses_a_force_along_z():
    text = "objects: [{type: circle, mass: 1}, {type: panel, view: {z: auto}}]\n"
    assert 'add "z" to the view' in str(error(text + "forces: [{type: push, force: [0, 0, 1]}]"))
