"""Small black scenes, and measurements of what is drawn on them."""

import numpy as np
import yaml

import animc


def scene(objects, **keys):
    """`objects` is YAML text or a list. The scene is 200x160, black, and lasts 4 s."""
    objects = yaml.safe_load(objects) if isinstance(objects, str) else objects
    objects = objects if isinstance(objects, list) else [objects]
    return animc.load({"size": "200x160", "duration": 4, "background": "black", "objects": objects, **keys})


def ink(objects, time=0, channel=0, **keys):
    return scene(objects, **keys).frame(time)[..., channel] / 255


def centroid(cover):
    rows, columns = np.indices(cover.shape) + 0.5
    return (cover * columns).sum() / cover.sum(), (cover * rows).sum() / cover.sum()


def extent(cover, least=0.5):
    rows, columns = (cover >= least).nonzero()
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def assert_no_memory(make, times):
    """Each frame is the same alone, in order, twice running and backwards."""
    alone = [make().frame(time) for time in times]
    assert any((frame != alone[0]).any() for frame in alone)
    running, numbers = make(), list(range(len(times)))
    for number in [*numbers, *sorted(numbers * 2, reverse=True), *numbers[::2]]:
        assert np.array_equal(running.frame(times[number]), alone[number]), times[number]
