import hashlib
import warnings
from dataclasses import replace

import numpy as np
import pytest

from animc.diagnostics import InputError
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.raster.depth import ordering, rasterizer, samples
from animc.raster.surface import Surface
from animc.scenegraph.depth import DepthGroup, Mesh, MeshLines, Polylines
from animc.scenegraph.display_list import Group, Pen, Shape
from tests.raster import drawing
from tests.raster.ray_caster import SIZE, balls, face, globe, picture, ray_cast, seen, sheet, stroke, wall

RED, GREEN, BLUE, WHITE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 1, 1)
TURN = np.linspace(0, 2 * np.pi, 200)


def faint(color, alpha=0.5):
    return (*color[:3], alpha)


def waves(u, v):
    return 0.7 * u, 0.7 * v, 0.3 * np.sin(3 * u) * np.cos(2 * v)


def three_planes(alpha, *view):
    shapes = (lambda u, v: (u, v, 0.1 * u)), (lambda u, v: (u, 0.2, v)), (lambda u, v: (0.3 * v, u, v))
    return [
        sheet(lambda u, v, shape=shape: shape(0.7 * u, 0.7 * v), 1, faint(color, alpha), *view)
        for shape, color in zip(shapes, (RED, GREEN, BLUE), strict=True)
    ]


def medley(*view):
    helix = np.c_[0.5 * np.cos(3 * TURN), 0.5 * np.sin(3 * TURN), TURN / 4 - 0.8]
    return [
        sheet(waves, 10, BLUE, *view),
        sheet(lambda u, v: (0.7 * u, 0.7 * v, 0.1 * u), 1, faint(GREEN), *view),
        stroke(seen(helix, *view), faint(RED, 0.8), 2),
        balls(seen([(0.3, 0.3, 0.2), (0.4, 0.2, 0.3)], *view), 4, WHITE),
    ]


def assert_close(found, wanted, worst=30, mean=0.7):
    """A 32nd of a pixel is 8 levels, and the reference has noise of its own."""
    error = abs(found - wanted)
    assert error.max() <= worst
    assert error.mean() <= mean


@pytest.mark.parametrize("alpha", [1, 0.5])
@pytest.mark.slow
def test_planes_that_cross(alpha):
    planes = three_planes(alpha)
    assert_close(picture(*planes), ray_cast(*planes))


@pytest.mark.parametrize(("alpha", "elevation"), [(1, 0.2), (0.6, 0.3), (0.6, 0.0)])
def test_a_folded_surface_with_two_sides_and_a_plane_through_it(alpha, elevation):
    colors = np.c_[np.linspace(0, 1, 81), np.full(81, 0.5), np.linspace(1, 0, 81), np.full(81, alpha)]
    surface = sheet(waves, 8, colors, 0.4, elevation, back_colors=colors * (0.3, 1, 0.3, 1))
    plane = sheet(lambda u, v: (0.7 * u, 0.7 * v, 0.1 * u), 1, faint(GREEN), 0.4, elevation)
    assert_close(picture(surface, plane), ray_cast(surface, plane))


@pytest.mark.parametrize("seed", [0, 3])
@pytest.mark.slow
def test_random_triangles(seed):
    rng = np.random.default_rng(seed)
    colors = np.c_[rng.random((12, 3)), rng.choice([0.3, 0.7, 1], 12)].repeat(3, axis=0)
    points = rng.uniform(-8, SIZE + 8, (36, 3))
    if seed % 2:  # corners on the borders and middles of pixels
        points = (points / 4).round() * 4 + rng.choice([0, 0.5])
    soup = Mesh(points, np.arange(36).reshape(-1, 3), colors)
    assert_close(picture(soup), ray_cast(soup, rays=10))


def test_both_ways_to_resolve_samples_agree(monkeypatch):
    by_pairs = picture(*medley(), *three_planes(0.4))
    monkeypatch.setattr(samples, "_FEW", 0)
    assert abs(picture(*medley(), *three_planes(0.4)) - by_pairs).max() <= 1


def test_outlines_have_the_exact_coverage_of_flat_shapes():
    for angle in np.radians([0, 1, 7, 20, 45, 63, 89]):
        corners = [
            (24.3 + 20 * np.cos(a), 23.8 + 20 * np.sin(a)) for a in angle + np.pi / 4 * np.arange(1, 8, 2)
        ]
        exact = 255 * drawing.ink(Shape(drawing.polygon(*corners), drawing.WHITE), size=(SIZE, SIZE))
        error = abs(picture(face([(*each, 0) for each in corners], WHITE))[..., 0] - exact)
        assert error.max() <= 20
        assert error[(exact > 0) & (exact < 255)].mean() <= 6


@pytest.mark.parametrize("cells", [1, 6, 48, 120])
@pytest.mark.parametrize("joined", [True, False])
def test_a_translucent_mesh_has_no_seams(cells, joined):
    mesh = sheet(lambda u, v: (2 * u, 2 * v, 0.2 * u * v), cells, faint(WHITE, 0.4), 0.0, np.pi / 2)
    if not joined:
        corners = mesh.triangles.ravel()
        mesh = Mesh(mesh.points[corners], np.arange(len(corners)).reshape(-1, 3), mesh.colors[corners])
    assert np.unique(picture(mesh)).tolist() == [102]


@pytest.mark.parametrize("elevation", [0.1, 0.5, 1.5])
def test_of_faces_in_one_plane_the_last_is_on_top(elevation):
    first, last = (
        sheet(lambda u, v: (u, v, 0.03 * u), cells, color, 0.3, elevation)
        for cells, color in ((5, RED), (3, GREEN))
    )
    merged = Mesh(
        np.vstack([first.points, last.points]),
        np.vstack([first.triangles, last.triangles + len(first.points)]),
        np.vstack([first.colors, last.colors]),
    )
    assert (picture(first, last) == picture(last)).all()
    assert (picture(merged) == picture(last)).all()


def test_many_translucent_layers_in_any_order():
    rng = np.random.default_rng(1)
    colors, depths = np.c_[rng.random((30, 3)), np.full(30, 0.2)], rng.permutation(30)
    wanted = np.zeros(3)
    for color in colors[np.argsort(-depths)]:
        wanted += 0.2 * (255 * color[:3] - wanted)
    assert abs(picture(*map(wall, depths, colors)) - wanted).max() <= 2


def test_a_heap_of_balls_shows_only_those_in_front():
    pair = balls([(20, 22, 0), (27, 26, 2)], 12, [RED, GREEN])
    behind = np.c_[np.random.default_rng(0).uniform(21, 26, (60, 2)), np.linspace(20, 30, 60)]
    assert (picture(balls(behind, 4, faint(BLUE)), pair) == picture(pair)).all()


def test_a_closed_solid_looks_the_same_without_its_back():
    for alpha in 1, 0.5:
        solid = sheet(globe, 12, faint(WHITE, alpha), back_colors=np.tile(faint(RED, alpha), (169, 1)))
        assert abs(picture(replace(solid, closed=True)) - picture(solid)).max() <= 1


@pytest.mark.parametrize("width", [0.6, 1.5, 5])
@pytest.mark.parametrize("dash", [(), (6, 4)])
def test_strokes_look_like_flat_ones(width, dash):
    points = np.c_[24 + 19 * np.cos(TURN[:170]), 24 + 14 * np.sin(TURN[:170])]
    flat = Shape(drawing.line(*points), None, Pen(faint(drawing.WHITE, 0.6), width, dash=dash))
    wanted = 255 * drawing.ink(flat, size=(SIZE, SIZE))
    found = picture(stroke(np.c_[points, 30 * TURN[:170]], faint(WHITE, 0.6), width, dash))[..., 0]
    assert_close(found, wanted, 40 if dash else 30)
    assert found.sum() == pytest.approx(wanted.sum(), rel=0.02)


def test_a_translucent_stroke_is_darker_only_where_it_passes_behind_itself():
    zigzag = [(5, 5, 0), (40, 8, 200), (6, 11, 0), (6, 11, 0), (7, 12, 90), (30, 40, 0), (5, 5, 0)]
    assert picture(stroke(zigzag[:5], faint(WHITE, 0.4), 5)).max() == 102
    assert (
        picture(
            stroke([(5, 5, 0), (40, 8, 50), (44, 40, 9), (9, 30, 9), (5, 5, 0)], faint(WHITE, 0.4), 5)
        ).max()
        == 102
    )
    loop = [(4, 24, 0), (44, 24, 0), (44, 4, 50), (24, 4, 50), (24, 44, 50)]
    assert picture(stroke(loop, faint(WHITE, 0.4), 5))[24, 24, 0] == 163


def test_a_long_trail_looks_like_a_short_one_of_the_same_curve():
    def trail(count):
        share = np.linspace(0, 1, count)
        points = np.c_[24 + 20 * share * np.cos(15 * share), 24 + 20 * share * np.sin(15 * share), 50 * share]
        return picture(stroke(points, np.c_[np.ones((count, 3)), share], 2))

    assert_close(trail(50_000), trail(1000), 20)


@pytest.mark.parametrize("elevation", [0.03, 0.3, 1.2])
@pytest.mark.parametrize("width", [1.5, 6])
def test_a_line_on_a_plane_shows_in_full(elevation, width):
    ring = stroke(seen(np.c_[0.5 * np.cos(TURN), 0.5 * np.sin(TURN), 0 * TURN], 0.5, elevation), RED, width)
    floor = sheet(lambda u, v: (u, v, 0), 3, BLUE, 0.5, elevation)
    assert abs(picture(ring, floor) - picture(ring))[..., 0].max() <= 1


@pytest.mark.parametrize("elevation", [0.75, 1.0, 1.5])
def test_a_line_on_the_true_surface_shows_over_coarse_facets(elevation):
    def bowl(u, v):
        return u, v, 0.35 * (u * u + v * v) - 0.3

    view = 0.3, elevation, 300
    ring = stroke(seen(np.transpose(bowl(0.6 * np.cos(TURN), 0.6 * np.sin(TURN))), *view), RED, 2)
    assert (
        abs(picture(sheet(bowl, 8, BLUE, *view), ring, size=300) - picture(ring, size=300))[..., 0].max() <= 1
    )


def test_a_ring_round_a_globe_shows_in_front_and_not_behind():
    view = 0.3, 0.5, 200
    points = seen(np.transpose(globe(TURN / np.pi - 1, 0 * TURN)), *view)
    found = picture(sheet(globe, 32, BLUE, *view), stroke(points, RED, 3), size=200)[..., 0]
    front = picture(stroke(np.where(points[:, 2:] < 0, points, np.nan), RED, 3), size=200)[..., 0]
    assert (found >= front - 1).all()
    y, x = np.indices(found.shape) + 0.5
    assert not found[(y < 95) & (np.hypot(x - 100, y - 100) < 77)].any()


def test_a_line_far_behind_a_globe_ends_at_its_outline():
    view, line = (0.3, 0.5, 200), stroke([(0, 3, 150), (200, 60, 150)], RED, 4)
    black = sheet(globe, 32, (0, 0, 0, 1), *view)
    bare = 1 - picture(replace(black, colors=np.ones_like(black.colors)), size=200) / 255
    assert_close(picture(black, line, size=200), picture(line, size=200) * bare, 8)


def test_a_thick_line_just_behind_a_sheet_is_hidden():
    assert not picture(wall(0, BLUE), stroke([(5, 5, 1.5), (40, 30, 1.5)], RED, 8))[..., 0].any()


def test_a_line_goes_through_translucent_faces():
    found = picture(
        stroke([(0, 24, -24), (48, 24, 24)], RED, 4), wall(-8, faint(BLUE)), wall(8, faint(GREEN))
    )
    assert abs(found[24, [8, 24, 40]] - [(255, 0, 0), (128, 0, 128), (64, 64, 128)]).max() <= 1


@pytest.mark.slow
def test_a_dot_on_a_slope_is_whole_and_a_ball_is_half_sunk():
    slope = face([(0, 0, 48), (0, 48, -48), (48, 48, -48), (48, 0, 48)], (0, 0, 0, 1))
    dot, ball = (balls([(24, 24, 0)], 12, WHITE, shaded) for shaded in (False, True))
    assert (picture(dot, slope) == picture(dot)).all()
    shading = picture(ball) / np.maximum(picture(dot), 1)
    assert_close(picture(ball, slope), ray_cast(ball, slope) * shading, 40)


def test_balls_that_overlap_meet_along_a_smooth_line():
    pair = balls([(18, 22, 0), (30, 27, 3)], [14, 12], [RED, GREEN])
    found, wanted = picture(pair), ray_cast(pair)
    both = (found.sum(axis=2) > 100) & (wanted.sum(axis=2) > 254)
    red, truly_red = (each[both][:, 0] / each[both].sum(axis=1) for each in (found - found[..., 2:], wanted))
    assert abs(red - truly_red).max() < 0.3


@pytest.mark.parametrize("radius", [0.2, 0.5, 1, 3.3])
def test_a_dot_has_the_ink_of_its_area(radius):
    places = (
        np.random.default_rng(0).random((25, 3)) + 9 * np.c_[np.indices((5, 5)).reshape(2, -1).T, np.ones(25)]
    )
    ink = picture(balls(places + 4, radius, WHITE, False))[..., 0].sum() / 255
    assert ink == pytest.approx(25 * np.pi * radius**2, rel=0.12)


@pytest.mark.parametrize(("width", "alpha"), [(0.6, 1), (2, 1), (1, 0.5)])
def test_mesh_lines_look_like_strokes(width, alpha):
    plane = sheet(lambda u, v: (2 * u, 2 * v, 0), 5, faint(BLUE, alpha), 0.4, 1.0)
    u, v = (each.ravel() for each in np.meshgrid(*[np.linspace(-4, 4, 6)] * 2))
    lined = replace(plane, lines=MeshLines(np.c_[u, v], RED, width))
    ends = [[(n, -2, 0), (n, 2, 0), (-2, n, 0), (2, n, 0)] for n in np.linspace(-2, 2, 9)]
    strokes = Polylines(
        seen(np.reshape(ends, (-1, 3)), 0.4, 1.0), np.full(18, 2), np.tile(RED, (36, 1)), width
    )
    red = picture(strokes)[..., :1]
    assert_close(picture(lined), alpha * (red * (1, 0, -1) + (0, 0, 255)), 3)


@pytest.mark.parametrize("start", [0.0, 0.7, np.pi / 2 - 0.01])
@pytest.mark.slow
def test_nothing_pops_in_a_slow_turn(start):
    # No point moves by more than a 20th of a px, which is 13 levels of a sharp edge.
    frames = [picture(*medley(start + 0.002 * n, 0.3)) for n in range(10)]
    assert abs(np.diff(frames, axis=0)).max() <= 48


def test_holes_and_degenerate_things_draw_nothing():
    points = np.array([(5, 5, 0), (40, 40, 0), (20, 20, 0), (np.nan, 3, 0), (9, 30, np.inf), (1e300, 1, 1)])
    triangles = np.array([(0, 1, 2), (0, 0, 1), (0, 1, 3), (0, 1, 4), (0, 1, 5)])
    none, colors = np.zeros((0, 3)), np.ones((6, 4))
    nothing = [
        Mesh(points, triangles, colors),
        Mesh(none, np.zeros((0, 3), int), colors[:0]),
        stroke(points[2:], WHITE, 3, (2, 2)),
        stroke(points[:1], WHITE, 3),
        stroke(points[:2], WHITE, 0),
        stroke(none, WHITE, 3, (2, 2)),
        balls(points[2:], [0, 3, 3, 3], WHITE),
        balls(none, 1, WHITE, False),
        face([(-9, -9, 0), (-1, 60, 0), (-50, 4, 0)], WHITE),
    ]
    for each in nothing:
        assert not picture(each).any()
    assert_close(picture(*nothing, *medley(), *nothing), picture(*medley()), 8, 0.01)


@pytest.mark.parametrize("far", [1e3, 1e7, 1e11])
def test_things_that_reach_far_outside(far):
    def things(far):
        half = face([(-far, -far, 0), (far, far, 0), (-far, far, 0)], BLUE)
        return half, stroke([(-far, 20, -9), (far, 20, -9)], RED, 3), balls([(far, far, 0)], 5, WHITE)

    assert abs(picture(*things(far)) - picture(*things(100))).max() <= 1


@pytest.mark.slow
def test_a_clip_and_bands_change_no_pixel(monkeypatch):
    group = DepthGroup(tuple(medley()))
    whole = drawing.draw(group, size=(SIZE, SIZE))
    clipped = drawing.draw(Group((group,), clip=(11, 7, 30, 33)), size=(SIZE, SIZE))
    assert abs(clipped[7:33, 11:30] - whole[7:33, 11:30]).max() <= 1
    assert clipped[..., :3].sum() == clipped[7:33, 11:30, :3].sum()
    monkeypatch.setattr(rasterizer, "_BAND_WORK", 1000)
    assert (drawing.draw(group, size=(SIZE, SIZE)) == whole).all()


def test_opacity_on_a_transparent_background():
    walls = wall(0, RED), wall(5, BLUE)
    for group, wanted in (
        (DepthGroup(walls, 0.5), (255, 0, 0, 128)),
        (DepthGroup(walls, fades=(0.5, 0.5)), (170, 0, 85, 191)),
        (Group((DepthGroup(walls),), 0.5), (255, 0, 0, 128)),
    ):
        assert abs(drawing.draw(group, size=(SIZE, SIZE), color=drawing.CLEAR) - wanted).max() <= 1


def test_a_canvas_keeps_what_stands_still_and_redraws_what_turns(monkeypatch):
    canvas, still, drawn, patches = Canvas(), tuple(medley()), [], rasterizer.depth_patches
    monkeypatch.setattr(rasterizer, "depth_patches", lambda *given: drawn.append(1) or patches(*given))
    for primitives in (tuple(medley(1.0)), still, still, still, still):
        frame = canvas.draw(LayeredFrame((SIZE, SIZE), drawing.BLACK, (), (DepthGroup(primitives),)))
    assert (len(drawn), canvas.changed) == (3, [])
    assert (frame[..., :3] == picture(*still)).all()


@pytest.mark.parametrize("seed", range(12))
def test_any_numbers_give_a_picture_without_a_warning(seed):
    rng = np.random.default_rng(seed)
    odd = [0, 24, 24.5, 24.5 + 1e-13, 1e-300, 1e17, -1e17, 1e99, -1e99, 1e308, np.nan, np.inf]

    def numbers(*shape, most=SIZE):
        return np.where(rng.random(shape) < 0.15, rng.choice(odd, shape), most * rng.random(shape))

    lines = MeshLines(numbers(12, 2, most=5), WHITE, 1)
    with warnings.catch_warnings(action="error"):
        found = picture(
            Mesh(numbers(12, 3), rng.integers(0, 12, (9, 3)), numbers(12, 4, most=1), lines=lines),
            stroke(numbers(9, 3), numbers(9, 4, most=1), 3, (4, 2) * (seed % 2)),
            balls(numbers(4, 3), numbers(4, most=9), numbers(4, 4, most=1), seed % 3 > 0),
        )
    assert found.any()


def test_too_many_layers_are_refused():
    with pytest.raises(InputError, match=r"about 30\d times over: the limit is 100"):
        picture(*[wall(0, faint(RED), 1000)] * 300, size=1000)


def test_keys_too_long_to_pack_sort_alike():
    keys = np.random.default_rng(0).integers(0, 9, 100)
    assert (ordering.sorted_order(keys, 9) == ordering.sorted_order(keys, 1 << 62)).all()


def test_the_same_bits_on_every_machine():
    numbers = np.arange(1, 400) ** 3 % 101 / 100
    points, colors = SIZE * numbers[:90].reshape(-1, 3), numbers[90:210].reshape(-1, 4)
    mesh = Mesh(points, np.arange(30).reshape(-1, 3), colors, lines=MeshLines(points[:, 1:] / 9, WHITE, 1))
    found = picture(mesh, stroke(points[:9], colors[:9], 2, (5, 2)), balls(points[20:], 4, colors[20:]))
    assert hashlib.sha256(found.astype(np.uint8)).hexdigest()[:12] == "53ec1638299b"


def test_a_pale_translucent_face_has_no_black_specks():
    rng = np.random.default_rng(0)
    for _ in range(20):
        colors = 1 - 0.02 * rng.random((3, 4)) * (rng.random((3, 4)) < 0.5)
        colors[:, 3] = 127.495 / 255  # just short of the next level
        mesh = Mesh(np.array([[0, 0, 0], [200, 10, 0], [190, 90, 0]]), np.array([[0, 1, 2]]), colors)
        paper = Surface.blank((0, 0, 200, 100))
        paper.pixels[:] = 0xFFFFFFFF
        for patch in rasterizer.depth_patches(DepthGroup((mesh,)), paper.box):
            patch.onto(paper)
        assert paper.pixels.view(np.uint8).min() > 250
