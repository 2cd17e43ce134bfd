"""Mass properties, and where `rest_on` and `track` put a body."""

import math

import pytest
from pytest import approx

from tests.apparatus import FLOOR, G, apparatus
from tests.scenes import load, read

BOX = "type: rect, id: b, size: [2, 1], mass: 2"
BALL = "type: circle, id: b, radius: 0.5, mass: 2"
TRIANGLE = "type: polygon, points: [[0, 0], [3, 0], [0, 3]]"
WEDGE = "type: polygon, id: under, points: [[-4, 0], [4, 0], [-4, 4]]"
WIRE = "type: line, id: wire, from: [-6, -8], to: [6, 8]"
BEAD = "type: circle, id: b, radius: 0.1, track: wire"


@pytest.mark.parametrize(
    ("shape", "centre", "inertia"),
    [
        ("type: rect, size: [2, 1], anchor: bottom-left", [1, 0.5], 5 / 12),
        ("type: rect, size: [2, 1], scale: [2, 1]", [0, 0], 17 / 12),
        (TRIANGLE, [1, 1], 1),
        (f"{TRIANGLE}, scale: [-1, 1]", [-1, 1], 1),
        (f"{TRIANGLE}, rotation: 180°", [-1, -1], 1),
        ("type: polygon, sides: 6, radius: 1, scale: 2", [0, 0], 5 / 3),
        ("type: circle, radius: 3, inertia: shell", [0, 0], 6),
        ("type: circle, radius: 80px", [0, 0], 1 / 2),
        ("type: circle, radius: 3, inertia: 0.1*self.mass*self.radius^2", [0, 0], 0.9),
        ("type: group, objects: [{type: circle, radius: 0.5, count: 2, at: [2*index, 0]}, {type: text, text: m}]", [1, 0], 9 / 8),
    ],
)  # fmt: skip
def test_a_uniform_plate_spins_about_its_centre_of_mass(shape, centre, inertia):
    scene = apparatus(f"{{{shape}, id: b, rigid: true, mass: 2, spin: 1}}", forces="", duration=0.2)
    assert read(scene, "b.center_of_mass", 0.2) == approx(centre, abs=1e-9)
    assert read(scene, "b.inertia") == approx(2 * inertia)


def test_weight_momentum_and_energy():
    scene = apparatus(f"{{{BOX}, rigid: true, velocity: [3, 0], spin: 2}}", duration=1)
    assert read(scene, "b.weight") == approx([0, -2 * G])
    assert read(scene, "b.momentum", 1) == approx([6, -2 * G])
    assert read(scene, "b.kinetic_energy", 1) == approx(9 + G * G + 5 / 3)


@pytest.mark.parametrize(
    ("under", "body", "y", "rotation"),
    [
        ("type: line, id: under, from: [-8, 0], to: [8, 0]", f"{BOX}, at: [0, -3]", 0.5, 0),
        (WEDGE, f"{BOX}, at: [-2, 1]", 3 + math.sqrt(1.25) / 2, -math.atan(0.5)),
        ("type: circle, id: under, radius: 2", BALL, 2.5, 0),
        ("type: circle, id: under, radius: 2, stroke: red", BALL, -1.5, 0),
        ("type: circle, id: under, radius: 2, stroke: red, fill: none", BALL, -1.5, 0),
        ("type: curve, id: under, y: x^2/4", f"{BALL}, at: [0, 3]", 0.5, 0),
        ("type: group, rotation: 0.3, objects: [{type: ground, id: under, from: [-8, 0], to: [8, 0]}]", BOX, 0.5 / math.cos(0.3), 0.3),
    ],
)  # fmt: skip
def test_where_a_body_comes_to_rest(under, body, y, rotation):
    scene = apparatus(f"{{{under}}}", f"{{{body}, rest_on: under}}", duration=0.1)
    assert read(scene, "[b.y, b.rotation]") == approx([y, rotation], abs=1e-8)


def test_bodies_rest_on_bodies_and_on_earlier_copies_whatever_their_order():
    top = "{type: rect, id: top, size: 1, rest_on: 'b[2]'}"
    scene = apparatus(
        top, f"{{type: group, at: [0, 2], objects: [{{{BOX}, count: 3, rest_on: floor}}]}}", FLOOR
    )
    assert read(scene, "b.y + 2", 1) == approx([0.5, 1.5, 2.5])
    assert read(scene, "top.y", 1) == approx(3.5)
    assert read(scene, "b.normal.y", 1) == approx([2 * G] * 3)


def test_in_px_down_is_down_the_screen():
    scene = load("""
        forces: [{type: gravity}]
        objects:
          - {type: ground, id: floor, from: [0, 600], to: [1280, 600]}
          - {type: rect, id: b, size: 50, at: [300, 0], rest_on: floor, rigid: true}
    """)
    assert read(scene, "[b.y, b.normal.y, b.weight.y]", 1) == approx([575, -G, G])


def test_a_free_wedge_recoils():
    scene = apparatus(
        FLOOR,
        f"{{{WEDGE}, mass: 4, rest_on: floor}}",
        f"{{{BOX}, at: [-2, 1], rest_on: under}}",
        duration=0.5,
    )
    assert read(scene, "under.acceleration.x", 0.5) == approx(-2 * G * 0.4 / (4 + 2 * 0.2))


@pytest.mark.parametrize(
    "wire",
    [
        "type: line, points: [[-2, 1], [0, -8], [2, 1]]",
        "type: curve, y: x^2/4",
        "type: curve, point: '[2*cos(u), 1 + sin(u)]', range: [0, 2*pi]",
        "type: arc, at: [0, 1], radius: 2, angle: [170°, 360°]",
        "type: circle, at: [0, 1], radius: 2",
        "type: ellipse, at: [0, 1], size: [4, 2]",
        "type: path, d: M -2 1 Q 0 -3 2 1",
    ],
)
def test_a_bead_keeps_its_energy_on_any_track(wire):
    scene = apparatus(f"{{{wire}, id: wire}}", f"{{{BEAD}, at: [-2, 1]}}", duration=0.5)
    assert read(scene, "b.at") == approx([-2, 1])
    assert read(scene, "b.y", 0.5) < 0.6
    assert read(scene, "b.kinetic_energy + 9.81*b.y", 0.5) == approx(G)


@pytest.mark.parametrize(
    ("velocity", "speed"), [("5", 5), ("-400px", -5), ("[5, 0]", 3), ("{speed: 5, angle: 90°}", 4)]
)
def test_a_bead_starts_along_its_track(velocity, speed):
    scene = apparatus(f"{{{WIRE}}}", f"{{{BEAD}, velocity: {velocity}}}", forces="", duration=1)
    assert read(scene, "b.at", 1) == approx([0.6 * speed, 0.8 * speed])


@pytest.mark.parametrize(("wire", "bead"), [(", friction: 0.5", ""), ("", ", friction: 0.5")])
def test_a_track_may_be_rough(wire, bead):
    scene = apparatus(f"{{{WIRE}{wire}}}", f"{{{BEAD}{bead}}}", duration=1)
    assert read(scene, "b.speed", 1) == approx(G * (0.8 - 0.5 * 0.6))


def test_a_bead_is_flung_from_a_turning_wire():
    scene = apparatus(f"{{{WIRE}, rotation: t}}", f"{{{BEAD}, at: [0.6, 0.8]}}", forces="", duration=1)
    assert read(scene, "length(b.at)", 1) == approx(math.cosh(1))


@pytest.mark.parametrize(
    ("keys", "x"),
    [
        ("edges: bounce", 7.5),
        ("edges: bounce, restitution: 1", 5),
        ("edges: wrap", -7),
        ("edges: remove", 8.5),
    ],
)
def test_a_rigid_body_meets_the_edges(keys, x):
    scene = apparatus(
        f"{{{BALL}, rigid: true, at: [0, 3], velocity: [10, 0], {keys}}}", forces="", duration=1
    )
    assert read(scene, "b.x", 1) == approx(x)
