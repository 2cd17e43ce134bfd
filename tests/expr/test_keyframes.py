import pytest
from pytest import approx

from tests.scenes import error, load, read


def keyed(signal, times, key="rotation"):
    scene = load(f"duration: 10\nobjects: [{{type: circle, id: c, {key}: {signal}}}]")
    return scene.data(f"c.{key}", at=times)[f"c.{key}"].tolist()


def test_values_hold_outside_the_keys_and_blend_between():
    points = keyed("[{keys: [[1, 100], [1.5, 650], [2.5, 650], [4, 100]]}, 200]", [0, 1.25, 2, 3.25, 5], "at")
    assert points == [[100, 200], [375, 200], [650, 200], [375, 200], [100, 200]]


def test_the_later_value_shows_at_a_jump():
    assert keyed("{keys: [[0, 0], [0.1 + 0.2, 1], [0.3, 5], [1, 5]]}", [0.15, 0.3]) == approx([0.5, 5])


def test_an_ease_shapes_the_segment_that_arrives():
    signal = "{keys: [[0, 0], [1, 1, ease-in], [2, 2], [3, 3, step]], ease: Ease_Out}"
    assert keyed(signal, [0.25, 1.25, 2.99, 3]) == approx([0.0625, 1.4375, 2, 3])


@pytest.mark.parametrize(
    ("ease", "p", "expected"),
    [
        ("ease_in_back", 0.4, -0.099352),
        ("ease_in_bounce", 0.4, 0.2275),
        ("cubic_bezier(0.25, 0, 0.75, 1)", 0.25, 0.18235),
        ("cubic-bezier(0.25, 0, 0.75, 1)", 0.9, 0.96021),
    ],
)
def test_published_easings_in_a_tween(ease, p, expected):
    tween = f"{{from: 0, to: 1, start: 1s, duration: 2000ms, ease: {ease}}}"
    assert keyed(tween, [0, 1 + 2 * p, 3]) == [0, approx(expected, abs=1e-5), 1]


def test_a_tween_without_a_duration_runs_to_the_end():
    assert keyed("{from: 0, to: 4, start: 2}", [6, 10]) == [2, 4]


def test_repeats():
    assert keyed("{keys: [[1, 0], [3, 2]], repeat: loop}", [0, 2, 3, 3.5, 9.5]) == approx([0, 1, 0, 0.5, 0.5])
    assert keyed("{keys: [[1, 0], [3, 2]], repeat: ping_pong}", [3, 3.5, 5, 6]) == approx([2, 1.5, 0, 1])


def test_colours_blend_by_channel_and_booleans_step():
    assert keyed("{keys: [[0, yellow], [1, [255, 0, 0]]], over: t/2}", [1], "fill") == [[255, 127.5, 0, 1]]
    assert keyed("{keys: [[0, true], [1, false], [2, yes]]}", [0.9, 1, 2], "visible") == [1, 0, 1]


def test_keys_may_differ_between_copies():
    scene = load(
        "objects: [{type: circle, id: c, count: 3, radius: {from: 0, to: index, start: index/4, duration: 1}}]"
    )
    assert read(scene, "c.radius", 0.75) == [0, 0.5, 0.5]


def test_keys_in_a_model_follow_t():
    scene = load("duration: 4\nclock: time/2\nmodel: {x': {keys: [[0, 0], [2, 2]]}}")
    assert read(scene, "x", 2) == approx(2)


@pytest.mark.parametrize(
    ("signal", "message"),
    [
        ("{keys: [[2, 0], [1, 1]]}", "order of time"),
        ("{keys: [0, 1]}", "[time, value]"),
        ("{from: 0, to: 1, ease: ease_inn}", 'did you mean "ease_in"'),
        ("{from: 0, to: 1, durration: 1}", 'did you mean "duration"'),
        ("{from: 0}", '"to" is missing'),
        ("{from: 0, to: 1, ease: cubic_bezier(2, 0, 1, 1)}", "from 0 to 1"),
        ("{from: 0, to: 360}", "360°"),
        ("90", "90°"),
    ],
)
def test_mistakes(signal, message):
    assert message in str(error(f"objects: [{{type: circle, rotation: {signal}}}]"))


@pytest.mark.parametrize("angle", ["720°", "4*pi", "7rad", "radians(500)", "2*turn", "6", "10*t"])
def test_angles_that_say_what_they_are_pass(angle):
    scene = load(f"params: {{turn: 360°}}\nobjects: [{{type: circle, id: c, rotation: {angle}}}]")
    assert read(scene, "c.rotation", 1) >= 6
