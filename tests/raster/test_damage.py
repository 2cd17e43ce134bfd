from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from animc.encode.yuv import YuvFrame
from animc.workflows.scene_film import load_film

SCENES = Path(__file__).parents[2] / "scenes"


@pytest.mark.parametrize("name", ["damped-spring", "smear", "mixed-fountain", "keyframes", "oblique-throw"])
def test_redrawing_and_converting_only_what_changed_gives_the_whole_picture(name):
    film, size = load_film(SCENES / f"{name}.yaml", {"duration": "2"}), (321, 201)
    camera, following = film.camera(size, True), YuvFrame(size, False)
    for time in (Fraction(k, 10) for k in (0, 1, 2, 3, 4, 19, 20, 20, 7, 8)):
        planes = following.update(camera(time), camera.changed)
        alone = film.camera(size, True)(time)
        assert np.array_equal(planes, YuvFrame(size, False).update(alone))


def test_a_moving_ball_changes_little_of_the_frame():
    camera = load_film(SCENES / "bouncing-ball.yaml", {}).camera((640, 400), True)
    for k in range(4):
        camera(Fraction(k, 60))
    assert 0 < sum((right - left) * (bottom - top) for left, top, right, bottom in camera.changed) < 5000
