import math
from fractions import Fraction

import numpy as np
import pytest

from animc.encode.flashes import first_flashing, sample

WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def flashing(paint, fps=60):
    def samples():
        for index in range(2 * fps):
            frame = np.full((108, 192, 4), 255, np.uint8)
            paint(frame[..., :3], Fraction(index, fps))
            yield sample(frame)

    return first_flashing(samples, Fraction(fps)) is not None


def blink(hertz, one=BLACK, other=WHITE, side=192):
    def paint(frame, t):
        frame[:side, :side] = one if int(2 * hertz * t) % 2 else other

    return paint


@pytest.mark.parametrize("fps", [24, 30, 60])
def test_three_flashes_a_second_are_allowed_and_four_are_not(fps):
    assert not flashing(blink(3), fps)
    assert flashing(blink(4), fps)


def test_the_area_must_pass_a_quarter_of_ten_degrees_of_vision():
    assert not flashing(blink(10, side=20))  # 400 of the field's 64 x 36 px
    assert flashing(blink(10, side=30))


def test_faint_or_bright_flicker_is_allowed():
    assert not flashing(blink(10, (100,) * 3, (120,) * 3))  # luminance 0.13 and 0.19
    assert not flashing(blink(10, (235,) * 3, WHITE))  # 0.83 and 1


def test_saturated_red_counts_even_at_equal_luminance():
    assert flashing(blink(5, (255, 0, 0), (127, 127, 127)))


def test_a_smooth_pulse_counts():
    assert flashing(lambda frame, t: frame.fill(round(127 + 127 * math.sin(2 * math.pi * 5 * t))))


@pytest.mark.slow
def test_a_crowd_of_specks_does_not_count():
    def specks(frame, t):
        frame[np.random.default_rng(int(t * 60)).random(frame.shape[:2]) < 0.1] = 0

    assert not flashing(specks)
