"""The types in space, mostly as the primitives that they give, seen from straight above."""

import math
from fractions import Fraction
from weakref import WeakKeyDictionary

import numpy as np
import pytest

from animc import AnimcError
from animc.compose.frame_times import FrameTimes
from animc.evaluate.field_sampler import FieldSampler
from animc.geometry.arrowheads import BARB, head_length
from animc.scenegraph.depth import Balls, DepthGroup, Mesh, Polylines
from animc.scenegraph.display_list import Group
from tests.scenes import load, read

BOX = "x: [-2, 2], y: [-2, 2], z: [-2, 2]"
ABOVE = f"{{{BOX}, azimuth: -90°, elevation: 90°, perspective: false}}"
# Two balls that tell where the origin is on the screen, and how long a unit is.
GAUGE = "{type: sphere, radius: 1px}", "{type: sphere, at: [1, 0, 0], radius: 1px}"


def text_of(*objects, view=ABOVE, more=""):
    return f"size: 320x240\nview: {view}\nobjects:\n" + "".join(f"  - {one}\n" for one in objects) + more


BUILDERS = WeakKeyDictionary()  # so that the frames of a scene share their memo, as in a video


def primitives(scene, time=0):
    def inside(items):
        for item in items:
            if isinstance(item, DepthGroup):
                yield from item.primitives
            elif isinstance(item, Group):
                yield from inside(item.items)

    build = BUILDERS.setdefault(scene, scene._scene.display_lists(scene.size, True))
    return list(inside(build(Fraction(time)).items))


class Seen:
    """What some objects draw, in the world's coordinates."""

    def __init__(self, *objects, time=0, more=""):
        first, second, *self.all = primitives(load(text_of(*GAUGE, *objects, more=more)), time)
        self.origin, self.unit = first.centers[0], second.centers[0, 0] - first.centers[0, 0]

    def of(self, kind):
        return [one for one in self.all if isinstance(one, kind)]

    def points(self, kind=Mesh | Polylines | Balls):
        points = np.concatenate(
            [one.centers if isinstance(one, Balls) else one.points for one in self.of(kind)]
        )
        return (points - self.origin) * (1, -1, -1) / self.unit

    def box(self, kind=Mesh | Polylines | Balls):
        return np.array([self.points(kind).min(axis=0), self.points(kind).max(axis=0)])


@pytest.mark.parametrize(
    ("written", "low", "high"),
    [
        ("sphere, radius: 1.5, at: [0, 0, 1]", (-1.5, -1.5, -0.5), (1.5, 1.5, 2.5)),
        ("sphere, radius: 1, scale: [1, 2, 0.5]", (-1, -2, -0.5), (1, 2, 0.5)),
        ("cuboid, size: [1, 2, 3], rotation: 90°", (-1, -0.5, -1.5), (1, 0.5, 1.5)),
        ("cuboid, from: [1, 1, 1], to: [0, -1, 3]", (0, -1, 1), (1, 1, 3)),
        ("cylinder, radius: 1, height: 2", (-1, -1, 0), (1, 1, 2)),
        ("cylinder, radius: 0.5, from: [1, 0, 0], to: [-2, 0, 0]", (-2, -0.5, -0.5), (1, 0.5, 0.5)),
        ("cone, radius: 1, height: -2", (-1, -1, -2), (1, 1, 0)),
        ("cone, radius: 0, top_radius: 1, height: 2", (-1, -1, 0), (1, 1, 2)),
        ("surface, z: x", (-2, -2, -2), (2, 2, 2)),
        ("surface, z: 4*x, at: [1, 0, 0]", (0.5, -2, -2), (1.5, 2, 2)),
        ("surface, z: x, scale: [1, 1, 0]", (-2, -2, 0), (2, 2, 0)),
        ("surface, z: x*y, range: {x: [0, 1], y: [1, -1]}", (0, -1, -1), (1, 1, 1)),
        ("surface, point: [u, v, u + v]", (0, 0, 0), (1, 1, 2)),
        ("surface, z: x, reveal: 0.25", (-2, -2, -2), (-1, 2, -1)),
        ("surface, z: x, fill: none", (-2, -2, -2), (2, 2, 2)),
        ("surface, z: '-2'", (-2, -2, -2), (2, 2, -2)),
        ("curve, point: [cos(u), sin(u), u], range: [-9, 9]", (math.cos(2), -1, -2), (1, 1, 2)),
        ("curve, y: 1/x", (-2, -2, 0), (2, 2, 0)),
        ("curve, point: [u, u, u], reveal: 0.5", (0, 0, 0), (0.5, 0.5, 0.5)),
        ("line, points: [[0, 0, 0], [1, 0], [1, 1, 3]]", (0, 0, 0), (1, 1, 3)),
        ("line, to: [0, 1, 2], reveal: 0.5", (0, 0, 0), (0, 0.5, 1)),
        ("line, from: [1, 0, 0], to: [1, 0.1, 0.2], extend: true", (1, -1, -2), (1, 1, 2)),
        ("spring, to: [0, 0, 2], radius: 0.5", (-0.5, -0.5, 0), (0.5, 0.5, 2)),
        ("polygon, points: [[0, 0, 0], [1, 0, 1], [0, 1, 2]]", (0, 0, 0), (1, 1, 2)),
        ("polygon, sides: 4, radius: 1", (-1, -1, 0), (1, 1, 0)),
        ("circle, radius: 1, stroke: red, rotation: 90°, axis: [1, 0, 0]", (-1, 0, -1), (1, 0, 1)),
        ("ellipse, size: [4, 2]", (-2, -1, 0), (2, 1, 0)),
        ("rect, size: [2, 1], at: [0, 0, 1]", (-1, -0.5, 1), (1, 0.5, 1)),
        ("arc, radius: 2, angle: [0, 90°]", (0, 0, 0), (2, 2, 0)),
    ],
)
def test_each_type_lies_where_its_keys_say(written, low, high):
    assert Seen(f"{{type: {written}}}").box() == pytest.approx(np.array([low, high]), abs=5e-3)


def test_an_arrow_ends_in_its_tip_and_has_a_head_even_end_on():
    seen = Seen("{type: arrow, at: [1, 0, 0], vector: [0, 0, 2]}")
    low, high = seen.box(Mesh)
    assert high[2] == pytest.approx(2) and seen.box(Polylines)[:, 2] == pytest.approx([0, low[2]])
    assert (high - low)[0] * seen.unit > 3 * seen.of(Polylines)[0].width
    assert not Seen("{type: arrow, vector: [0, 0, 0]}").all


@pytest.mark.parametrize("rise", [0, 45, 60, -60])
def test_a_head_looks_as_long_and_as_sharp_when_its_arrow_leans_to_the_viewer(rise):
    seen = Seen(f"{{type: arrow, vector: [2*cos({rise}°), 0, 2*sin({rise}°)], stroke_width: 3}}")
    length, width, _ = np.ptp(seen.of(Mesh)[0].points, axis=0)
    flat = head_length(3.0, 240 / 720)
    assert width == pytest.approx(2 * BARB * flat, rel=0.06)
    assert flat - 1e-9 <= length < 1.15 * flat


def test_the_dashes_of_a_trail_stay_in_place_while_its_tail_moves():
    def dashes(time):
        point = "{type: point, at: [t - 2, 0, 0], trail: {length: 2, dash: [8, 4], stroke_width: 2}}"
        seen = Seen(point, time=time, more="duration: 4")
        (lines,) = seen.of(Polylines)
        x, ends = lines.points[:, 0] - (seen.origin[0] - 2 * seen.unit), lines.sizes.cumsum()
        return x[ends - lines.sizes][1:-1], x[ends - 1][1:-1]

    for starts, ends in map(dashes, (2.5, 2.6, 3.3)):
        assert len(starts) > 5 and np.diff(starts) == pytest.approx(12)
        assert starts % 12 == pytest.approx(1) and ends % 12 == pytest.approx(7)  # round ends add 1 px each


@pytest.mark.slow
def test_a_sphere_looks_the_same_as_a_ball_and_as_faces():
    one, other = (load(text_of(f"{{type: sphere, radius: {r}px, opacity: 0.7}}")) for r in (23.99, 24.01))
    assert isinstance(*primitives(one), Balls) and isinstance(*primitives(other), Mesh)
    difference = abs(one.frame().astype(int) - other.frame())[100:140, 140:180]
    assert difference.mean() < 1.5


def test_no_side_of_a_solid_is_dark_and_its_faces_differ():
    (cube,) = primitives(load(text_of("{type: cuboid, size: 2, fill: '#808080'}", view=f"{{{BOX}}}")))
    assert cube.colors[:, 0].min() > 0.2 and len(np.unique(cube.colors[:, 0].round(2))) >= 4


def test_a_mirrored_solid_keeps_its_outside():
    plain, mirrored = (
        load(text_of(f"{{type: cone, radius: 1, height: 2, scale: {s}}}")).frame() for s in (1, [-1, 1, 1])
    )
    assert abs(plain.astype(int) - mirrored).max() <= 8


def test_a_fill_may_be_a_formula_and_its_borders_are_sharp():
    seen = Seen("{type: surface, z: x/2, fill: 'red if z^2 + y^2 < 1 else blue'}")
    (mesh,), (_, y, z) = seen.of(Mesh), seen.points().T
    is_red = mesh.colors[:, 0] > mesh.colors[:, 2]
    assert (np.ptp(is_red[mesh.triangles].astype(int), axis=1) == 0).all()
    assert np.hypot(y, z)[is_red].max() == pytest.approx(1) == np.hypot(y, z)[~is_red].min()


def test_a_surface_has_a_mesh_unless_its_stroke_is_none():
    assert Seen("{type: surface, z: x, mesh: [4, 6]}").all[0].lines.coordinates.max(axis=0) == pytest.approx(
        [4, 6]
    )
    assert Seen("{type: surface, z: x, stroke: none}").all[0].lines is None


def test_a_graph_leaves_the_names_u_and_v_to_the_scene():
    seen = Seen("{type: surface, z: v*x, fill: red}", more="params: {v: 0.25}")
    assert seen.box()[:, 2] == pytest.approx([-0.5, 0.5])


def test_formulas_and_ranges_follow_t_and_steps():
    assert Seen("{type: surface, z: t*x, range: {x: [0, t]}}", time=0.5).box()[1] == pytest.approx(
        [0.5, 2, 0.25]
    )
    steps = "steps: [{change: {s.z: -x, s.range.x: [0, 2]}}]"
    seen = Seen("{type: surface, id: s, z: x, range: {x: [0, 1]}}", more=steps, time=1.5)
    assert seen.box() == pytest.approx(np.array([(0, -2, -2), (2, 2, 0)]))


def test_what_stands_still_is_not_sampled_again_while_the_camera_turns(monkeypatch):
    scene = load(text_of("{type: surface, z: x*y}", "{type: curve, y: x}", view=f"{{{BOX}, azimuth: t}}"))
    before = primitives(scene)
    monkeypatch.setattr(FieldSampler, "__call__", None)
    assert not np.array_equal(primitives(scene, 0.5)[0].points, before[0].points)


def test_a_field_has_an_arrow_at_each_point_of_its_lattice():
    seen = Seen("{type: field, vector: '[-y, x, 0] if z == 0 else [0, 0, 0]', spacing: 1}")
    necks, tails = seen.points(Polylines).reshape(-1, 2, 3).transpose(1, 0, 2)
    assert len(necks) == 24 and necks[:, 2] == pytest.approx(0, abs=1e-9)
    x, y, _ = np.rint((necks + tails) / 2).T
    ways = (necks - tails) / np.linalg.norm(necks - tails, axis=1, keepdims=True)
    assert ways[:, :2] == pytest.approx(np.stack([-y, x], axis=1) / np.hypot(x, y)[:, None])


@pytest.mark.parametrize(
    "written",
    [
        "sphere, radius: 0.1 + index/50",
        "cuboid, size: [0.3, 0.2, index/9], stroke: ink",
        "cone, radius: 0.2, to: [0.3, index/9, 0.4]",
        "arrow, vector: [0.5, 0, index/9]",
        "line, to: [0.5, 0, index/9], reveal: 0.7",
        "group, objects: [{type: point, count: 2, at: [index/2, 0, 0]}, {type: rect, size: 0.3}]",
    ],
)
def test_copies_look_the_same_as_arrays_and_one_by_one(written, monkeypatch):
    keys = "count: 6, at: [index/2 - 1.5, 0, 0], rotation: index, axis: [1, index, 2], scale: [1, 1.5, 1], fill: red"
    text = text_of(f"{{type: {written}, {keys}}}", view=f"{{{BOX}}}")
    together, count = load(text).frame(), len(primitives(load(text)))
    monkeypatch.setattr("animc.compose.tree_builder._FEW", 9)
    assert count <= 2 < len(primitives(load(text)))
    assert abs(together.astype(int) - load(text).frame()).mean() < 0.02 and together.min() < 200


def test_thousands_of_emitted_spheres_are_one_array():
    (balls,) = Seen("{type: sphere, emit: {rate: 4000}, velocity: [0, 0, 1], radius: 2px}", time=0.5).all
    assert len(balls.radii) == pytest.approx(2000, abs=2)


def test_a_trail_follows_the_way_in_space():
    body = "{type: point, at: [cos(9*t), sin(9*t), 2*t], trail: %s}"
    seen = Seen(body % "true", time=0.9)
    x, y, z = seen.points(Polylines).T
    assert len(seen.of(Polylines)[0].sizes) == 1 and (z[0], z[-1]) == pytest.approx((0, 1.8))
    assert x + 1j * y == pytest.approx(np.exp(4.5j * z))
    short = Seen(body % "{length: 0.3, stroke: red}", time=0.9)
    assert short.box(Polylines)[:, 2] == pytest.approx([1.2, 1.8])
    assert short.of(Polylines)[0].colors[[0, -1]] == pytest.approx(np.array([(1, 0, 0, 0), (1, 0, 0, 1)]))


def test_a_trail_is_the_same_whichever_frames_came_before():
    text = text_of(
        "{type: point, count: 2, at: [cos(9*t), index, 2*t], trail: true}", view=f"{{{BOX}, azimuth: t}}"
    )
    scene = load(text)
    for time in (0.3, 0.9, 0.1):
        primitives(scene, time)
    trail = primitives(scene, 0.7)[0]
    assert len(trail.sizes) == 2 and np.array_equal(trail.points, primitives(load(text), 0.7)[0].points)


def test_a_trail_runs_through_the_groups_around_it():
    group = (
        "{type: group, rotation: pi*t, axis: [1, 0, 0], objects: [{type: point, at: [0, 1, 0], trail: true}]}"
    )
    assert Seen(group, time=0.5).points(Polylines)[-1] == pytest.approx([0, 0, 1], abs=1e-9)


def test_strobe_pictures_stand_in_space():
    seen = Seen("{type: sphere, radius: 3px, at: [0, 0, t], trail: {every: 0.25}}", time=0.6)
    assert seen.points()[:, 2] == pytest.approx([0, 0.25, 0.5, 0.6])


@pytest.mark.parametrize("effect", ["draw", "fade", "grow", "slide"])
def test_every_type_can_be_shown_in_every_way(effect):
    objects = (
        "sphere, radius: 0.5",
        "cuboid, at: [1, 1, 1]",
        "surface, z: x, resolution: 4",
        "arrow, to: [2, 0, 0]",
    )
    written = (f"{{id: o{n}, type: {one}}}" for n, one in enumerate(objects))
    scene = load(text_of(*written, more=f"steps: [{{show: [o0, o1, o2, o3], effect: {effect}}}]"))
    inks = [(255 - scene.frame(time).astype(int)).sum() for time in (0, 0.5, 1.5)]
    assert inks[0] == 0 < inks[1] < inks[2]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("field, vector: [x, y, z], lines: 8", '"lines" does not work'),
        ("field, contours: x", '"contours" does not work'),
        ("field, vector: [x, y, z], spacing: 0.01", "more than 10,000 arrows"),
        ("curve, equation: x == y", '"equation" does not work'),
        ("curve, y: x, fill: red", '"fill" does not work'),
        ("rect, anchor: left", '"anchor" does not work'),
        ("sphere, fill: {gradient: [red, blue]}", "a gradient does not work"),
        ("cylinder, axis: [1, 0, 0]", '"to: [2, 0, 0]"'),
        ("circle, axis: [1, 0, 0]", "stand it upright"),
        ("cone, height: 1, to: [0, 0, 1]", "cannot have both"),
        ("surface", 'needs "z" or "point"'),
        ("surface, z: x, range: {u: [0, 1]}", 'has no range of "u"'),
        ("surface, point: [x, u, v], fill: red", 'cannot read "x"'),
        ("surface, z: x, dash: 4", "cannot be dashed"),
        ("surface, z: x, resolution: 100000", "faces: the limit is"),
        ("group, count: 200, objects: [{type: surface, z: x}]", "faces: the limit is"),
        ("cube", 'did you mean "cuboid"'),
        ("plane", 'use a "surface"'),
        ("pyramid", "for each face"),
        ("torus", "cos(v)"),
        ("surface, equation: x = z", 'solve it for "z"'),
        ("surface, x: y^2", "point: [u^2, u, v]"),
        ("surface, point: [x, y, 1]", "a formula of u and v"),
        ("surface, z: x + z", "a formula of x and y"),
        ("curve, z: x^2", "point: [u, 0, u^2]"),
        ("circle, normal: [1, 0, 0]", "tilt it"),
        ("cuboid, rotation: [30°, 20°, 0]", "nest groups"),
        ("cuboid, rotation: 30°, axis: y", "[0, 1, 0]"),
        ("sphere, count: 2, radius: i", "write index"),
        ("circle, id: c, label: '{distance([0, 0, 1], c)}'", "only lines work here"),
        ("cuboid, count: 50000", "faces: the limit is"),
    ],
)
def test_mistakes_are_named_and_located(written, words):
    with pytest.raises(AnimcError) as caught:
        load(text_of(f"{{type: {written}}}")).frame()
    assert words in str(caught.value) and ":4:" in str(caught.value)


def test_a_crowd_has_a_box_that_holds_all_its_copies():
    crowd = "{type: sphere, count: 201, at: [index/100 - 1, 0, 0], radius: 0.1, fill: none}"
    assert read(
        load(text_of(f"{{type: group, id: s, objects: [{crowd}]}}")), "s.bbox.width"
    ) == pytest.approx(2.2)


def test_sizes_in_px_hold_along_each_axis_of_a_stretched_view():
    view = "{x: [0, 1], y: [0, 1e6], z: [0, 1e-6], azimuth: 0, elevation: 0, perspective: false}"
    (cube,) = primitives(load(text_of("{type: cuboid, size: 40px}", view=view)))
    assert np.ptp(cube.points, axis=0) == pytest.approx(40)


def test_a_step_cannot_change_the_mesh_that_a_surface_chose_itself():
    with pytest.raises(AnimcError, match="no value to start from"):
        Seen("{type: surface, id: s, z: x}", more="steps: [{change: {s.stroke: none}}]")


@pytest.mark.parametrize(
    ("written", "moves"),
    [
        ("surface, z: x", False),
        ("surface, z: t*x", True),
        ("surface, z: x, range: {x: [0, t]}", True),
        ("surface, z: x, fill: 'colormap(viridis, x + t)'", True),
        ("field, vector: [1, 0, t]", True),
    ],
)
def test_the_forecast_knows_which_formulas_move(written, moves):
    changes = load(text_of(f"{{type: {written}}}"))._scene.picture_changes(
        FrameTimes(Fraction(0), Fraction(30), 9)
    )
    assert (changes[1:-1] == moves).all()
