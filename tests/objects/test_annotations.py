import math

import numpy as np
import pytest

import animc
from tests.compose.on_white import box, centroid, drawn, ink, items, scene_of
from tests.scenes import error

VIEW = "view: {x: [-4, 4], y: [-2, 2]}"  # 50 px to the unit
STRETCHED = "view: {x: [-4, 4], y: [-200, 200], stretch: true}"
BLACK = "stroke: black"


def test_an_arrow_ends_at_its_tip_and_is_not_stretched():
    plain = drawn(f"type: arrow, vector: [2, 1], {BLACK}", top=VIEW)
    assert np.abs(drawn(f"type: arrow, to: [2, 100], {BLACK}", top=STRETCHED) - plain).max() < 0.02
    assert box(drawn(f"type: arrow, to: [2, 0], {BLACK}", top=VIEW))[::2] == (200, 300)


def test_a_short_arrow_shrinks_away():
    covers = [drawn(f"type: arrow, at: [99, 99], vector: [{n}, 0], {BLACK}") for n in (0, 4, 10, 25)]
    assert 0 == covers[0].sum() < covers[1].sum() < covers[2].sum() < covers[3].sum()
    assert box(covers[2])[::2] == (99, 109)


@pytest.mark.parametrize("keys", ["stroke: '#0008'", "fill: '#0008'", "stroke: '#0008', dash: [9, 4, 2]"])
def test_a_translucent_arrow_is_inked_once(keys):
    cover = drawn(f"type: arrow, vector: [3, 1], stroke_width: 8, {keys}", top=VIEW)
    assert cover.max() == pytest.approx(0x88 / 255, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    "thing",
    [
        *(f"type: arrow, vector: 'polar(1.2, {angle}°)'" for angle in (0, 20, 90, 160, 250)),
        "type: arrow, vector: [3.9, 0.3]",
        "type: arrow, vector: [0.2, 1.95]",
        *(f"type: arc, radius: 1, angle: [0, {angle}°]" for angle in (40, 100, -70, 250)),
    ],
)
def test_a_label_is_clear_of_its_thing_and_on_the_screen(thing):
    bare, named = (drawn(f"{thing}, {BLACK}{label}", top=VIEW) for label in ("", ", label: Weight"))
    left, top, right, bottom = box(named - bare)
    assert not bare[top:bottom, left:right].any()
    assert (named - bare).sum() == pytest.approx(drawn("type: text, text: Weight", top=VIEW).sum(), rel=0.02)


def test_a_spring_has_its_ends_its_width_and_its_coils():
    cover = drawn("type: spring, from: [-3, 0], to: [3, 0], radius: 0.5, coils: 7", top=STRETCHED)
    assert box(cover) == pytest.approx((48.5, 73.5, 351.5, 126.5), abs=0.6)
    assert (np.diff((cover[124] > 0.5) * 1) == 1).sum() == 7


@pytest.mark.parametrize(("angle", "sweep", "up"), [("90°", 0.25, 1), ("-90°", 0.25, -1), ("500°", 1, 0)])
def test_a_sector_has_its_area_either_way_round(angle, sweep, up):
    cover = drawn(f"type: arc, radius: 1.5, angle: [0, {angle}], fill: black, stroke: none", top=VIEW)
    assert cover.sum() == pytest.approx(sweep * math.pi * 75 * 75, rel=0.002)
    assert centroid(cover)[1] == pytest.approx(100 - up * 4 * 75 / (3 * math.pi), abs=0.1)


def test_in_a_stretched_view_an_arc_still_ends_on_its_line():
    cover = drawn(
        "type: arc, radius: 1, angle: [0, 'atan2(100, 1)'], fill: black, stroke: none", top=STRETCHED
    )
    assert cover.sum() == pytest.approx(math.pi * 50 * 50 / 8, rel=0.005)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "area"),
    [
        ("y: sin(x), range: [0, pi]", 2),
        ("y: sin(x), range: [pi, -pi]", 4),
        ("y: sin(x), range: [0, pi], reveal: 0.5", 1),
        ("y: sqrt(1 - x^2)", math.pi / 2),
        ("y: floor(x), range: [0, 3]", 3),
        ("point: 'polar(1, u)', range: [0, 2], at: [1, 0]", 1),
        ("y: 0.5 + 0*x, range: [0, 1], count: 3, at: [index - 2, 0]", 1.5),
        ("y: index/2, range: [index, index + 1], count: 3", 1.5),
    ],
)
def test_the_area_under_a_curve(keys, area):
    cover = drawn(f"type: curve, {keys}, fill: black, stroke: none", top=VIEW)
    assert cover.sum() / 2500 == pytest.approx(area, rel=0.004)


@pytest.mark.parametrize(
    ("formula", "pieces"),
    [
        ("tan(x)", 3),
        ("1/x", 2),
        ("0.001/(x - 1)", 2),
        ("floor(x/3)", 4),
        ("sqrt(x^2 - 1)", 2),
        ("abs(x)", 1),
        ("tanh(2000*x)", 1),
        ("sign(x) * abs(x)^(1/3)", 1),
        ("sin(x)/x", 1),
    ],
)
def test_a_curve_breaks_where_it_should_and_nowhere_else(formula, pieces):
    ((shape,),) = items(scene_of(f"type: curve, y: {formula}", top=VIEW), 0)
    assert sum((np.abs(points[:, 1] - 100) < 101).any() for points, _ in shape.path.contours()) == pieces


def test_a_curve_is_smooth_at_any_zoom():
    top = "view: {x: [-0.02, 0.02], y: [0.99, 1.01]}"
    ((shape,),) = items(scene_of("type: curve, point: 'polar(1, u)', range: [0, 2*pi]", top=top), 0)
    middles = (shape.path.points[1:] + shape.path.points[:-1]) / 2
    seen = middles[(np.abs(middles - (200, 100)) < 200).all(axis=1)]
    assert len(seen) > 3
    assert np.abs(np.hypot(*(seen - (200, 10_100)).T) - 10_000).max() < 0.1


def arrows_of(scene, time=0):
    """The middle and the vector of each arrow, in px."""
    corners = items(scene, time)[0][0].path.points.reshape(-1, 7, 2)
    tips, tails = corners[:, 0], (corners[:, 3] + corners[:, 4]) / 2
    return (tips + tails) / 2, tips - tails


def test_a_gentle_field_is_drawn_to_scale_at_all_times():
    scene = scene_of("type: field, vector: '[-y, x] * (1 - t/2)', spacing: 0.5", top=VIEW)
    middles, vectors = arrows_of(scene)
    expected = (middles - (200, 100))[:, ::-1] * (1, -1)
    assert vectors == pytest.approx(expected * np.abs(vectors).max() / np.abs(expected).max(), abs=1e-6)
    assert arrows_of(scene, 1)[1] == pytest.approx(vectors / 2, abs=1e-6)


def test_an_inverse_square_shows_near_and_far():
    scene = scene_of("type: field, vector: '[x, y] / length([x, y])^3', spacing: 0.5", top=VIEW)
    middles, vectors = arrows_of(scene)
    lengths = np.hypot(*vectors.T)
    assert len(middles) == 15 * 7 - 1
    assert 5 < lengths.min() < lengths.max() / 2 < 25 / 2


def test_a_field_sums_over_copies():
    charges = "type: circle, id: q, count: 2, at: [4*index - 2, 0], radius: 0"
    scene = scene_of("type: field, vector: '[sum(x - q.x), 0]', spacing: 1", charges, top=VIEW)
    middles, vectors = arrows_of(scene)
    assert (np.sign(vectors[:, 0]) == np.sign(middles[:, 0] - 200)).all()


def test_a_colour_map_has_the_colour_of_each_point():
    scene = scene_of("type: field, at: [1, 0], fill: 'rgb(150 + 20*x, 100 + 40*y, 9*sqrt(x + 4))'", top=VIEW)
    frame = scene.frame().astype(float)
    rows, columns = np.indices((200, 400)) + 0.5
    assert np.abs(frame[..., 0] - (150 + 20 * (columns / 50 - 5)))[:, 54:].max() <= 1.5
    assert np.abs(frame[..., 1] - (100 + 40 * (2 - rows / 50)))[:, 54:].max() <= 1.5
    assert (frame[:, :46] == 255).all()  # where it has no value


def test_too_many_arrows_are_refused():
    with pytest.raises(animc.AnimcError, match="more than 50,000 arrows"):
        drawn("type: field, vector: [1, 0], spacing: 0.5")


THINGS = [
    "type: text, text: 'a {index}', box: true",
    "type: arrow, to: [1, 1], label: 'F{index}'",
    "type: spring, to: [1, 1]",
    "type: arc, radius: 1, angle: [0, 1], label: $a$",
    "type: curve, y: sin(x + index) + random(0, 0.1) + 2px",
    "type: field, vector: [x, index + 1], fill: 'rgba(0, 0, 0, x/20)'",
]


@pytest.mark.slow
@pytest.mark.parametrize("thing", THINGS)
def test_what_stands_still_is_the_same_items(thing):
    first, second = items(scene_of(f"{thing}, count: 6, at: [index/3, 0], opacity: 0.8", top=VIEW), 0, 0.5)
    assert len(first) == 6
    assert first == second


@pytest.mark.slow
@pytest.mark.parametrize("thing", THINGS)
def test_in_an_emitted_group_no_frame_depends_on_the_one_before(thing):
    group = f"type: group, emit: {{rate: 5, life: 0.5}}, rotation: index, objects: [{{{thing}}}]"
    scene = scene_of(group, top=STRETCHED)
    *_, last = scene.frames()
    assert (last < 200).any()
    assert (last == scene_of(group, top=STRETCHED).frame(29 / 30)).all()


def test_a_curve_follows_time():
    scene = scene_of(f"type: curve, y: t, {BLACK}", top=VIEW)
    assert [centroid(ink(scene, time))[1] for time in (0, 1)] == pytest.approx([100, 50], abs=0.05)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("type: curve, y: 2*sin(u)", "a formula of x"),
        ("type: curve, point: [u, {keys: [[0, 0], [1, x]]}]", "a formula of u"),
        ("type: text, text: a, dash: 3", "only the box"),
        ("type: text, text: a, stroke_width: 3", 'without "stroke"'),
        ("type: text, text: a, area: top, anchor: left", "already anchors"),
        ("type: text, text: a, area: top, velocity: [1, 0]", "cannot move"),
        ("type: arrow, to: [1, 1], font_size: 9", 'without "label"'),
        ("type: arc, angle: [0, 1], font_size: 9", 'without "label"'),
        ("type: spring, to: [1, 1], fill: red, stroke: blue", "cannot have both"),
        ("type: field, fill: red, stroke: blue", 'without "vector"'),
        ("type: field, vector: [1, 1], dash: 2", "cannot be dashed"),
    ],
)
def test_keys_that_would_do_nothing_are_refused(keys, message):
    assert message in str(error(f"objects: [{{{keys}}}]"))
