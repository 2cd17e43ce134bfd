import random

import numpy as np
import pytest

from animc.raster.backdrop import BackdropFinder, LayeredFrame
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Accumulation, DisplayList
from tests.raster.drawing import BLACK, RED, disc, draw


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_an_accumulation_that_grows_rewinds_and_changes_is_the_same_as_one_drawn_at_once(seed):
    rng, canvas = random.Random(seed), Canvas()

    def layer():
        color = (*(rng.uniform(0, 255) for _ in range(3)), 0.6)
        return tuple(disc(rng.uniform(0, 99), rng.uniform(0, 99), 9, color) for _ in range(rng.randrange(3)))

    layers, count = [layer() for _ in range(90)], 0
    for _ in range(30):
        count = max(0, min(count + rng.choice([1, 5, 40, -1, -5, -40]), len(layers)))
        if rng.random() < 0.2:
            layers[rng.randrange(len(layers))] = layer()
        item = Accumulation(tuple(layers[:count]), rng.choice([1, 0.5]))
        assert np.array_equal(canvas.draw(LayeredFrame((100, 100), BLACK, (), (item,))), draw(item))


def test_the_backdrop_is_the_bottom_items_that_are_the_same_objects_as_in_the_last_frame():
    floor, ball, moved, label = (disc(10 * k, 50, 9, RED) for k in range(4))
    finder = BackdropFinder()

    def split(*items):
        frame = finder.split(DisplayList((100, 100), BLACK, items))
        return frame.backdrop, frame.items

    assert split(floor, ball, label) == ((), (floor, ball, label))
    assert split(floor, moved, label) == ((floor,), (moved, label))
    assert split(floor, moved) == ((floor, moved), ())
    assert split(floor, moved, label) == ((floor, moved), (label,))
