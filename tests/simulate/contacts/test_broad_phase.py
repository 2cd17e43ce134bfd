"""The broad phase and the clusters, checked against brute force."""

import numpy as np
import pytest

from animc.simulate.contacts.broad_phase import boxes_around, pairs_among, pairs_between
from animc.simulate.contacts.clusters import clusters


def random_boxes(random, count):
    """On a grid of integers, so that edges tie; some are points and a few are huge."""
    half_size = np.floor(random.pareto(1.5, (count, 2)))
    return boxes_around(random.integers(-60, 60, (count, 2)).astype(float), half_size, np.zeros(count))


def brute_force(these, those):
    return [
        (i, j)
        for i, a in enumerate(these.T.tolist())
        for j, b in enumerate(those.T.tolist())
        if max(a[0], b[0]) <= min(a[1], b[1]) and max(a[2], b[2]) <= min(a[3], b[3])
    ]


@pytest.mark.slow
@pytest.mark.parametrize("count", [20, 150, 400])
def test_every_overlapping_pair_is_found_once(count):
    random = np.random.default_rng(count)
    these, those = random_boxes(random, count), random_boxes(random, 200)
    among = sorted((min(pair), max(pair)) for pair in zip(*pairs_among(these), strict=True))
    assert among == [(i, j) for i, j in brute_force(these, these) if i < j]
    assert sorted(zip(*pairs_between(these, those), strict=True)) == brute_force(these, those)


def test_thousands_of_boxes_on_one_spot_give_a_bounded_list():
    first, _ = pairs_among(boxes_around(np.zeros((5000, 2)), np.ones((5000, 2)), np.zeros(5000)))
    assert 5000 < len(first) <= 1_000_000


def test_clusters_are_labelled_by_their_lowest_member():
    chains = np.random.default_rng(1).permutation(600).reshape(6, 100)
    label = clusters(601, chains[:, :-1].ravel(), chains[:, 1:].ravel())
    assert (label[chains] == chains.min(axis=1, keepdims=True)).all()
    assert label[600] == 600
