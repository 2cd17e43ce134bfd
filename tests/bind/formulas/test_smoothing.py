import numpy as np
import pytest

from tests.compose.on_white import centroid, ink, scene_of
from tests.scenes import error

DOT = "type: circle, radius: 5, fill: black"


def x_at(scene, time):
    return centroid(ink(scene, time))[0]


def test_it_glides_in_its_time_whatever_was_drawn_before():
    def scene():
        return scene_of(f'{DOT}, at: "smooth([300 if t >= 0.41 else 100, 100], 0.3)"')

    times, first = [0, 0.409, 0.5, 0.56, 0.62, 0.71, 0.9], scene()
    places = [x_at(first, time) for time in times]
    assert places[:2] + places[-2:] == pytest.approx([100, 100, 300, 300], abs=0.01)
    assert places[3] == pytest.approx(200, abs=5)
    assert (np.diff(places[1:6]) > 30).all()
    second = scene()
    assert [x_at(second, time) for time in times[::-1]] == places[::-1]


def test_its_time_is_that_of_the_video():
    scene = scene_of(f'{DOT}, at: "[smooth(300 if t > 2e-9 else 100, 0.4), 100]"', top="simulate: 1e-8")
    assert [x_at(scene, time) for time in (0.4, 0.61)] == pytest.approx([200, 300], abs=5)


def test_a_new_copy_starts_at_its_own_value():
    scene = scene_of(
        f'{DOT}, emit: {{rate: 2, life: 0.45}}, at: "[smooth(100 + 90*index + 50*(age > 0.1), 0.2), 100]"'
    )
    assert [x_at(scene, time) for time in (0.55, 0.85)] == pytest.approx([190, 240], abs=0.01)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("""model: {s: "smooth(floor(t), 1)", "x'": s}""", "smooth() works only in what is drawn"),
        ('objects: [{type: circle, radius: "smooth(t, t)"}]', "fixed time"),
        ('objects: [{type: curve, y: "smooth(x*t, 1)"}]', "cannot look back"),
    ],
)
def test_mistakes(text, words):
    assert words in str(error(text))
