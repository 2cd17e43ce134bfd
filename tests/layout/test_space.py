"""The camera, the box and the axes of a view with z."""

import functools
import itertools
import math
import random

import numpy as np
import pytest

from animc.compose.tree_builder import TreeBuilder
from animc.geometry.path import Affine
from animc.layout.space.box_view import BoxView
from animc.scenegraph.nodes import GroupNode, TextNode
from animc.scenegraph.transform import Transform
from tests.compose.staged import Staged

BOX = "x: [-2, 2], y: [-2, 2], z: [-2, 2]"


def staged(view, more="", duration=1):
    return Staged(f"{{duration: {duration}, view: {{{view}}}, {more}}}")


def on_screen(scene, points, time=0.0):
    return Transform.inside(scene.viewport(time), Affine()).space.on_screen(np.array(points, float))


@functools.lru_cache(maxsize=1)
def trees_of(scene):
    return TreeBuilder(scene.run, scene.layout)


def words(scene, time):
    """The text nodes of a frame, each with its opacity."""

    def found(node, opacity):
        if isinstance(node, TextNode):
            yield node, opacity * node.opacity
        for child in node.children if isinstance(node, GroupNode) else ():
            yield from found(child, opacity * node.opacity)

    return list(found(trees_of(scene).tree(time, Affine())[1], 1.0))


@pytest.mark.parametrize(
    ("camera", "right", "up", "near"),
    [("azimuth: 0, elevation: 0", 1, 2, 0), ("azimuth: -90°, elevation: 90°", 0, 1, 2)],
)
def test_it_is_right_handed_with_z_up(camera, right, up, near):
    scene = staged(f"{BOX}, {camera}, perspective: false")
    origin, *tips = on_screen(scene, [[0, 0, 0], *np.eye(3)])
    seen = (np.array(tips) - origin) / scene.viewport().scale[0]
    assert seen[[right, up, near]] == pytest.approx(np.diag([1, -1, -1]), abs=1e-12)


def test_perspective_enlarges_what_is_near_and_keeps_lines_straight():
    scene = staged(f"{BOX}, azimuth: 0, elevation: 0")
    (middle, _, _), (near, _, _), (far, _, _) = on_screen(scene, [[0, 0, 0], [2, 1, 0], [-2, 1, 0]])
    distance = 5 * math.sqrt(12)
    assert (near - middle) / (far - middle) == pytest.approx((distance + 2) / (distance - 2))
    a, b, c = on_screen(scene, [[2, -1, 2], [1, 0, 1], [-2, 3, -2]])
    assert np.cross(b - a, c - a) == pytest.approx(0, abs=1e-7)  # in depth as well


@pytest.mark.parametrize(
    ("ranges", "objects", "shared"),
    [
        ("x: [-1, 1], y: [-1, 1], z: [0, 10]", "", "xyz"),
        ("x: [-10, 10], y: [-10, 10], z: [-1, 1]", "", "xyz"),
        ("x: [-5, 5], y: [-5, 5], z: [-25, 25]", "{type: surface, z: x^2 - y^2}", "xy"),
        ("x: [0, 1], y: [0, 2], z: [0, 5e-9]", "", "xy"),
        ("x: [0, 1e-6], y: [-300, 300], z: [-200, 200]", "", "yz"),
        ("x: [0, 1], y: [0, 2], z: [0, 5], stretch: true", "", "x"),
        ("x: [0, 1], y: [0, 2], z: [0, 50], stretch: false", "", "xyz"),
    ],
)
def test_ranges_share_their_unit_where_they_are_comparable(ranges, objects, shared):
    projection = staged(ranges, f"objects: [{objects}]").viewport().projection
    units = dict(zip("xyz", projection.stretch, strict=True))
    assert "".join(name for name in "xyz" if units[name] == pytest.approx(units[shared[0]])) == shared
    sides = BoxView.of(projection).half
    assert "false" in ranges or max(sides) <= 12 * min(sides)


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ("{type: sphere, radius: 1, at: [4*t, 0, 2*t]}", [(-1, 5), (-1, 1), (-1, 3)]),
        ("{type: curve, point: [4*cos(u), 4*sin(u), 0], range: [0, tau]}", [(-4, 4), (-4, 4), (-1, 1)]),
        ("{type: point, at: [t, t, 4e-9*t]}", [(0, 1), (0, 1), (0, 4e-9)]),
        ("{type: point, velocity: [4, 4, 4], acceleration: [0, 0, -8]}", [(0, 4), (0, 4), (0, 1)]),
        ("{type: point, count: 500, at: [index/499, 1 - index/499, t]}", [(0, 1)] * 3),
        (
            "{type: group, rotation: 90°, axis: [1, 0, 0], scale: 2, objects: [{type: line, to: [1, 2, 1]}]}",
            [(0, 2), (-2, 0), (0, 4)],
        ),
    ],
)
def test_automatic_ranges_hold_all_that_happens(objects, expected):
    ranges = staged("z: auto", f"axes: true, objects: [{objects}]").viewport().projection.ranges
    assert np.array(ranges) == pytest.approx(np.array(expected), abs=1e-15)


def test_a_graph_is_fitted_in_z_but_not_as_far_as_its_pole():
    def z(formula):
        scene = staged(
            "x: [-2, 2], y: [-2, 2], z: auto", f"axes: true, objects: [{{type: surface, z: {formula}}}]"
        )
        return scene.viewport().projection.ranges[2]

    assert z("25*(x^2 - y^2)") == (-100, 100)
    assert z("exp(-20*(x^2 + y^2))") == (0, 1)
    assert z("1/((x - 0.013)^2 + y^2)")[1] < 30


@pytest.mark.slow
@pytest.mark.parametrize("axes", ["true", "{style: cross}", "false"])
def test_a_whole_turn_keeps_one_scale_fills_its_room_and_leaves_that_of_a_title(axes):
    more = f"axes: {axes}, objects: [{{type: text, id: title, area: top, text: Title}}, {{type: cuboid, size: [6, 4, 4]}}]"
    scene = staged("x: [-3, 3], y: [-2, 2], z: [-2, 2], azimuth: 360°*t", more)
    times = np.linspace(0, 1, 41).tolist()
    assert len({scene.viewport(time)[:4] for time in times}) == 1
    corners = list(itertools.product((-3, 3), (-2, 2), (-2, 2)))
    y = np.concatenate([on_screen(scene, corners, time)[:, 1] for time in times])
    assert 65 < y.min() < 140
    assert 640 < y.max() < 720


def test_text_in_a_corner_takes_height_only_from_a_picture_that_would_reach_it():
    def scale(text):
        objects = f"objects: [{{type: text, area: top_left, text: {text}}}]" if text else ""
        return staged(BOX, f"axes: true, {objects}").viewport().scale[0]

    assert scale("Short") == scale("") > 1.05 * scale("A remark that runs across half of the picture")


def test_a_box_passes_text_that_reaches_only_into_its_empty_corner():
    text = "objects: [{type: text, area: bottom_right, text: This passes the box's foot}]"
    plain, scene = staged(BOX, "axes: true"), staged(BOX, f"axes: true, {text}")
    assert scene.viewport().scale == plain.viewport().scale
    left = min(corners_of(node)[:, 0].min() for node, _ in words(scene, 0) if node.block.width > 100)
    assert left < on_screen(scene, [[-2, 2, 2]])[0, 0]


@pytest.mark.parametrize(("azimuth", "count"), [(30, 1), (120, 0)])
def test_a_number_at_the_near_corner_is_right_for_both_axes(azimuth, count):
    scene = staged(f"{BOX}, azimuth: {azimuth}°", "axes: true")
    corner = on_screen(scene, [[2 if azimuth < 90 else -2, 2, -2]])[0, :2]
    middles = np.array([corners_of(node).mean(axis=0) for node, _ in words(scene, 0)])
    assert (np.linalg.norm(middles - corner, axis=1) < 45).sum() == count


def corners_of(node):
    block, top = node.block, node.block.baseline - node.block.cap_height
    return node.transform.points(
        np.array([(0, top), (block.width, top), (block.width, block.baseline), (0, block.baseline)])
    )


def touch(one, other):
    """Two rectangles, by the separating axis theorem."""
    ways = [*np.diff(one[:3], axis=0), *np.diff(other[:3], axis=0)]
    return all(
        (one @ way).min() < (other @ way).max() and (other @ way).min() < (one @ way).max() for way in ways
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(9))
def test_numbers_and_titles_never_collide_or_leave_the_picture(seed):
    draw = random.Random(seed)
    size = draw.choice([(1280, 720), (720, 1280), (400, 400), (1920, 500)])
    ranges, unit = [], 10.0 ** draw.randint(-9, 9)
    for name in "xyz":
        unit = unit if draw.random() < 0.6 else 10.0 ** draw.randint(-9, 9)
        low = draw.uniform(-5, 1) * unit
        ends = [low, low + draw.uniform(1, 9) * unit]
        ranges.append(f"{name}: {ends[:: draw.choice([1, 1, -1])]}")
    style = ("frame", "cross")[seed % 3 == 2]
    titles = draw.choice(["", "x_label: Distance in metres, y_label: Width, z_label: Potential energy"])
    camera = f"azimuth: 90°*t, elevation: 90°*sin({draw.uniform(0.5, 2)}*t), perspective: {seed % 2}"
    scene = staged(
        f"{', '.join(ranges)}, {camera}", f"size: {list(size)}, axes: {{style: {style}, {titles}}}", 4
    )
    seen = 0
    for time in [0.0, 1.0, *(draw.uniform(0, 4) for _ in range(6))]:
        shown = [corners_of(node) for node, _ in words(scene, time)]
        seen += len(shown)
        assert all((one >= 0).all() and (one <= size).all() for one in shown), time
        assert not any(itertools.starmap(touch, itertools.combinations(shown, 2))), time
    assert seen > 8 * 3


@pytest.mark.slow
@pytest.mark.parametrize("axes", ["true", "{style: cross}"])
def test_no_number_pops_as_the_camera_turns(axes):
    scene = staged(f"{BOX}, azimuth: 30° + 60°*t, elevation: 25° - 25°*t", f"axes: {axes}", 1.5)
    frames = [[(*corners_of(node)[0], share) for node, share in words(scene, n / 30)] for n in range(46)]
    for one, other in itertools.pairwise(frames):
        for these, those in ((one, other), (other, one)):
            for x, y, share in these:
                near = [own for a, b, own in those if math.hypot(a - x, b - y) < 25]
                assert share - max(near, default=0.0) < 0.35


def test_a_camera_that_has_come_to_rest_shows_all_its_numbers():
    steps = "steps: [{change: {view.azimuth: 0, view.elevation: 0}, duration: 1, ease: linear}, {wait: 1}]"
    scene = Staged(f"{{view: {{{BOX}, perspective: false}}, axes: true, {steps}}}")
    shown = words(scene, 1.0)
    assert len(shown) >= 10
    assert {share for _, share in shown} == {1.0}


def test_a_solid_hides_the_numbers_of_a_cross_that_lie_within_it():
    def count(objects):
        return len(
            words(
                staged(BOX, f"axes: {{style: cross, x_step: 1, y_step: 1, z_step: 1}}, objects: [{objects}]"),
                0.0,
            )
        )

    assert count("{type: cuboid, size: 4.6}") <= 3 < count("{type: cuboid, size: 4.6, opacity: 0.3}")
    assert count("{type: rect, size: 4, at: [0, 0, -3]}") == count("")


def test_a_title_that_changes_stays_on_its_own_axis():
    def titles(x_label):
        scene = staged(BOX, f"axes: {{x_label: {x_label}, y_label: B, z_label: C}}")
        texts = (node.block.pieces[0].text for node, _ in words(scene, 0.0))
        return [text for text in texts if text.isalpha()]

    assert sorted(still := titles("A")) == ["A", "B", "C"]
    assert titles("{keys: [[0, A], [1, D]]}") == still
