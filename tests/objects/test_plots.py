import numpy as np
import pytest

from animc.diagnostics import RunError
from animc.scenegraph.display_list import Instances, Shape
from animc.schema.theme import PALETTES
from tests.compose.staged import Staged, overlap, words


def plot(series, more="", top="duration: 10,", **files):
    return Staged(f"{{{top} objects: [{more} {{type: plot, series: [{series}]}}]}}", **files)


def columns(scene, time):
    """Left, right and height of each bar or bin."""
    shapes = [item for item in scene.items(time) if isinstance(item, Shape) and item.fill][-1:]
    corners = scene.in_view(shapes[0].path.points).reshape(-1, 4, 2)
    return np.stack([corners[..., 0].min(1), corners[..., 0].max(1), corners[..., 1].max(1)], axis=1)


def test_a_line_follows_its_formula_up_to_now_on_fixed_axes():
    scene = plot("{y: 3*sin(t)}")
    x, y = scene.in_view(scene.points(6.3)).T
    assert y == pytest.approx(3 * np.sin(x), abs=1e-9)
    assert (x[0], x[-1]) == pytest.approx((0, 6.3), abs=1e-9)
    assert scene.viewport(0) == scene.viewport(10)
    assert scene.viewport().x == (0, 10)


def test_earlier_points_stay_as_they_were():
    scene = plot("{y: sin(9*t)}")
    earlier, later = (scene.points(time) for time in (4, 7))
    assert np.array_equal(earlier[:-1], later[: len(earlier) - 1])


@pytest.mark.slow
def test_a_frame_does_not_depend_on_those_before():
    scene = plot("{y: sin(t), window: 3, dash: 9, label: a}, {y: cos(t), window: 3, style: points}")
    camera = scene.loaded.frame_pipeline(scene.loaded.size, True)
    for time in (9, 1, 4, 5):
        frame = camera(time)
    assert np.array_equal(frame[..., :3], scene.frame(5))


@pytest.mark.slow
@pytest.mark.parametrize("series", ["{y: sin(t/20)}", "{x: cos(3*t), y: sin(3*t)}"])
def test_a_long_series_is_thinned_to_its_pixels(series):
    scene = plot(series, top="duration: 200,")  # 24,000 steps
    assert sum(len(path.points) for path in scene.lines(200)) < 5000


@pytest.mark.slow
def test_thinning_keeps_a_spike():
    scene = plot("{y: 5 if abs(t - 100) < 0.005 else 0}", top="duration: 200,")
    assert scene.in_view(scene.points(200))[:, 1].max() == pytest.approx(5)


def test_a_window_scrolls():
    scene = plot("{y: t, window: 2}")
    assert (scene.viewport(1).x, scene.viewport(7.5).x) == ((0, 2), (5.5, 7.5))
    assert scene.viewport(1).y == scene.viewport(9).y
    points = scene.in_view(scene.points(7.5), 7.5)
    assert points[[0, -1]] == pytest.approx(np.array([(5.5, 5.5), (7.5, 7.5)]))


def test_points_are_the_steps():
    scene = plot("{y: t^2, style: points}", top="duration: 10, dt: 0.5,")
    (dots,) = (item for item in scene.items(2.2) if isinstance(item, Instances))
    assert scene.in_view(np.stack([dots.x, dots.y], 1))[:, 1] == pytest.approx(
        [0, 0.25, 1, 2.25, 4], abs=1e-9
    )


def test_measurements_appear_as_t_passes_them():
    top = "duration: 3, data: {run: {file: drop.csv, columns: {t: time, h: height}}},"
    scene = plot("{data: run, y: h}", top=top, drop_csv="time,height\n0,5\n1,4\n2,1\n9,-70\n")
    (dots,) = (item for item in scene.items(1.5) if isinstance(item, Instances))
    assert scene.in_view(np.stack([dots.x, dots.y], 1)) == pytest.approx(np.array([(0, 5), (1, 4)]), abs=1e-9)
    assert scene.viewport().y[1] >= 0


def test_an_area_is_shaded_down_to_zero():
    scene = plot("{y: 2 + t/10, style: area}")
    frame, affine = scene.frame(5), scene.viewport().affine
    inside, later = (frame[round(y), round(x)] for x, y in (affine.point(2.3, 0.3), affine.point(7.3, 0.3)))
    assert inside == pytest.approx(
        [255 - 0.22 * (255 - channel) for channel in PALETTES["light"].accents[0][:3]], abs=1.5
    )
    assert later.tolist() == [255] * 3


def test_a_bar_shows_the_present_on_axes_for_the_whole_run():
    scene = plot("{bar: 10 - t, label: a}, {bar: 4*t, label: b}")
    assert columns(scene, 2)[0] == pytest.approx([1.19, 1.81, 8])
    assert scene.viewport().y[1] == 0 < 40 <= scene.viewport().y[0]


@pytest.mark.parametrize(
    ("density", "heights"), [("false", [2, 1, 1, 2]), ("true", [1 / 6, 1 / 12, 1 / 12, 1 / 6])]
)
def test_a_histogram_counts_the_copies(density, heights):
    crowd = "{type: circle, id: c, count: 7, visible: false, at: ['[0, 1, 2, 4, 7, 8, 9][index]', 0]},"
    scene = plot(f"{{histogram: c.x, bins: 4, range: [0, 8], density: {density}}}", crowd)
    assert columns(scene, 0)[:, 2] == pytest.approx(heights)


def test_a_histogram_covers_all_that_occurs():
    scene = plot("{histogram: c.x}", "{type: circle, id: c, count: 50, visible: false, at: [index*t/10, 0]},")
    assert scene.viewport().x == (0, 50)
    assert scene.viewport().y[0] >= 50
    assert columns(scene, 10)[:, 2].sum() == pytest.approx(50)


@pytest.mark.parametrize("formula", ["t", "-t", "exp(-t)", "(t - 5)^2", "sin(20*t)"])
def test_the_legend_hides_nothing_over_the_whole_run(formula):
    scene = plot(f"{{y: {formula}, label: The series}}")
    box = scene.layout.legend(scene.layout.spaces[1]).box(scene.viewport().window)
    x, y = scene.points(10)[:-2].T  # without the swatch
    assert not ((x > box[0]) & (x < box[2]) & (y > box[1]) & (y < box[3])).any()
    assert min(box) >= 0
    assert sum(overlap(shape.path.bounds(), box) for shape in words(scene.items(0))) == 1


def test_a_curve_in_a_plot_is_fitted_and_has_its_own_colour():
    scene = Staged(
        "{duration: 4, objects: [{type: plot, series: [{y: t}], objects: [{type: curve, y: x^2}]}]}"
    )
    assert scene.viewport().y[0] >= 16
    assert len({item.pen.paint for item in scene.items(2) if isinstance(item, Shape) and item.pen}) == 2


def test_copies_of_a_plot_have_their_own_series():
    scene = Staged(
        "{duration: 1, objects: [{type: plot, count: 2, area: [640*index, 0, 640, 720], series: [{y: t*index}]}]}"
    )
    x, y = scene.points(1).T
    flat, rising = np.ptp(y[x < 640]), np.ptp(y[x > 640])
    assert flat == 0
    assert rising > 400


def test_a_series_that_is_not_finite_names_its_formula():
    with pytest.raises(RunError, match=r'"sqrt\(5 - t\)" has no finite value at t = 5\.0'):
        plot("{y: sqrt(5 - t)}").items(0)
