import numpy as np
import pytest

from tests.compose.staged import Staged


def auto(objects, more="", view="auto"):
    return Staged(f"{{duration: 4, view: {view}, {more} objects: [{objects}]}}")


def ink(frame):
    rows, columns = (frame != frame[0, 0]).any(axis=2).nonzero()
    return columns.min(), rows.min(), columns.max(), rows.max()


def test_a_throw_fits_with_a_little_air_and_round_circles():
    view = auto("{type: circle, radius: 1, velocity: [20, 20], acceleration: [0, -10]}").viewport()
    assert view.x == pytest.approx((-1 - 4.1, 81 + 4.1))
    assert (view.y[0] + view.y[1]) / 2 == pytest.approx(10)
    assert view.scale[0] == pytest.approx(-view.scale[1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "thing",
    [
        "{type: circle, radius: 120px, at: [0, t]}",
        "{type: circle, radius: 100px, at: [1e-9*t, 0]}",
        "{type: rect, size: [4, 1], rotation: t, at: [1e6, t]}",
        "{type: group, rotation: t/3, scale: 2, at: [3, 0], objects: [{type: star, at: [t, 1], radius: 1}]}",
        "{type: circle, count: 300, radius: 30px, at: [index*t, 0]}",
        "{type: circle, emit: {rate: 5, life: 1}, radius: 0.1, at: [age, index]}",
        "{type: text, text: A rather long remark, anchor: left, at: [t, 0]}",
        "{type: curve, y: x^2*t, range: [-2, 3]}",
        "{type: curve, point: 'polar(t + u, 6*u)'}",
        "{type: polygon, sides: 3 + floor(t), radius: 2}",
    ],
)
def test_everything_stays_on_screen_and_fills_it(thing):
    scene = auto(thing)
    boxes = np.array([ink(scene.frame(time)) for time in (0.01, 1, 2.4, 4)])
    (left, top), (right, bottom) = boxes[:, :2].min(0), boxes[:, 2:].max(0)
    assert min(left, top, 1279 - right, 719 - bottom) >= 20
    assert max((right - left) / 1280, (bottom - top) / 720) > 0.75


def test_one_range_can_be_left_out():
    scene = auto("{type: circle, radius: 0, at: [t, 10*t]}", view="{x: [0, 2], stretch: true}")
    assert scene.viewport().x == (0, 2)
    assert scene.viewport().y == pytest.approx((42, -2))


@pytest.mark.parametrize("objects", ["", "{type: circle, at: [5, 7]}", "{type: circle, visible: false}"])
def test_a_point_or_nothing_gives_a_sane_view(objects):
    view = auto(objects).viewport()
    assert 2 <= view.y[0] - view.y[1] <= 3
    assert (view.y[0] + view.y[1]) / 2 == pytest.approx(7 if "at" in objects else 0)


def test_what_moves_during_a_pause_is_fitted():
    scene = auto("{type: circle, radius: 0, at: [time, 0]}", "events: [{at: 1, pause: 5}],")
    assert scene.viewport().x == pytest.approx((-0.2, 4.2))


def test_a_pole_is_left_out_but_a_narrow_peak_is_not():
    def top(formula):
        return auto(f"{{type: curve, y: '{formula}'}}", view="{x: [-3, 3], stretch: true}").viewport().y[0]

    assert 2 < top("tan(x)") < 20
    assert 5 < top("1/(x - 0.3)^2") < 200
    assert 50 < top("50*exp(-200*x^2)") < 56


def test_ends_are_round_where_there_are_axes():
    scene = auto("{type: line, from: [0.3, 12], to: [9.2, 87]}", "axes: true,", "{stretch: true}")
    assert (scene.viewport().x, scene.viewport().y) == ((0, 10), (90, 10))


@pytest.mark.slow
def test_the_camera_follows_its_signals():
    scene = auto("{type: circle, radius: 1, at: [t^2, 0]}", view="{x: [t^2 - 8, t^2 + 8]}")
    assert scene.viewport(3).x == pytest.approx((1, 17))
    assert ink(scene.frame(3)) == ink(scene.frame(0))


def test_the_simulation_is_given_the_px_that_is_drawn():
    scene = auto(
        "{type: circle, id: ball, radius: 40px, velocity: [0, -3], edges: bounce},"
        " {type: text, area: top, text: 'Time: {t}'}",
        "axes: {x_label: x},",
        "{x: [0, 1], y: [-1, 1]}",
    )
    assert list(scene.layout.given().values()) == [1 / scene.viewport().scale[0]]
