"""The layouts of networks, and the lines of their links."""

import hashlib
import random

import numpy as np
import pytest

from animc.geometry.networks.automatic import automatic_layout
from animc.geometry.networks.regular import circle_layout, tree_layout
from animc.geometry.networks.routes import beside, routes, text_places
from animc.geometry.networks.structure import Topology, are_crossing, least_distance, lengths, off_segments

ROOM, SPACING = (46.0, 24.0), 5.0


def scattered(seed, size, extra):
    """A tree with further links, among which may be loops and repeats. Some nodes stay alone."""
    draws = random.Random(seed)

    def below(count):
        return int(draws.random() * count)

    links = [(below(node), node) for node in range(1, size) if draws.random() < 0.95]
    return Topology(size, (*links, *((below(size), below(size)) for _ in range(extra))))


def crossings(topology, points):
    tails, heads = points[topology.pairs().T]
    return np.count_nonzero(are_crossing(tails[:, None], heads[:, None], tails, heads)) // 2


def assert_clear(topology, points):
    assert np.isfinite(points).all() and least_distance(points) > 2.5
    for link, line in zip(topology.links, routes(topology, points), strict=True):
        assert lengths(line[[0, -1]] - points[list(link)]) == pytest.approx([1, 1], abs=0.02)
        others = np.delete(points, link, axis=0)
        assert off_segments(others[:, None], line[:-1], line[1:]).min(initial=9) > 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_thirty_nodes_do_not_overlap_and_no_link_runs_through_one(seed):
    topology, room = scattered(seed, 30, 4 * seed), [ROOM, (22.0, 24.0)][seed % 2]
    points = automatic_layout(topology, room, SPACING)
    assert_clear(topology, points)
    assert (np.ptp(points, axis=0) < 1.3 * np.array(room)).all()


@pytest.mark.parametrize("size", range(1, 8))
def test_small_ones_in_every_layout(size):
    topology = scattered(size, size, size)
    assert_clear(topology, automatic_layout(topology, ROOM, SPACING))
    assert_clear(topology, circle_layout(topology, ROOM, SPACING))
    assert_clear(topology, tree_layout(topology, size % 2 == 0, ROOM, SPACING))


@pytest.mark.slow
def test_the_bits_are_the_same_on_every_machine():
    points = automatic_layout(scattered(1, 30, 12), ROOM, SPACING)
    assert hashlib.sha256(points.astype("<f8").tobytes()).hexdigest()[:16] == "39a59a526a9629de"


@pytest.mark.slow
@pytest.mark.parametrize(
    "links",
    [
        [(n, (n + 1) % 30) for n in range(30)],
        [(n, m) for n in range(30) for m in (n + 1, n + 6) if m < 30 and (m - n == 6 or m % 6)],
        [(0, n) for n in range(1, 30)],
    ],
    ids=["ring", "lattice", "star"],
)
def test_plain_figures_have_no_crossings(links):
    topology = Topology(30, tuple(links))
    points = automatic_layout(topology, ROOM, SPACING)
    assert_clear(topology, points)
    assert crossings(topology, points) == 0


def test_a_short_chain_is_straight_and_runs_from_the_left():
    x, y = automatic_layout(Topology(4, ((0, 1), (1, 2), (2, 3))), ROOM, SPACING).T
    assert np.ptp(y) == 0 and np.diff(x) == pytest.approx([x[1] - x[0]] * 3) and x[0] < x[1]


@pytest.mark.parametrize("seed", range(10))
def test_a_tree_has_levels_ordered_children_and_no_crossings(seed):
    topology = scattered(seed, 30, 0)
    points = tree_layout(topology, False, ROOM, SPACING)
    assert least_distance(points) > 2.5 and crossings(topology, points) == 0
    assert len({round(points[head, 1] - points[tail, 1], 9) for tail, head in topology.links}) == 1
    for parent, children in enumerate(topology.neighbours(directed=True)):
        if x := points[children, 0].tolist():
            assert x == sorted(x) and points[parent, 0] == pytest.approx((x[0] + x[-1]) / 2)


def test_a_directed_tree_hangs_from_the_node_that_no_link_enters():
    assert tree_layout(Topology(3, ((0, 1), (2, 0))), True, ROOM, SPACING)[:, 1].argsort().tolist() == [
        2,
        0,
        1,
    ]


def test_a_circle_goes_clockwise_from_the_top():
    points = circle_layout(Topology(4, ()), ROOM, SPACING)
    assert points / points.max() == pytest.approx(np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]))


def test_links_both_ways_lie_apart_and_texts_clear_of_each_other():
    topology, points = Topology(2, ((0, 1), (1, 0), (0, 0), (0, 0))), np.array([(0.0, 0.0), (7.0, 0.0)])
    lines, half = routes(topology, points), np.array([0.5, 0.45])
    assert lines[0][len(lines[0]) // 2, 1] * lines[1][len(lines[1]) // 2, 1] < -0.3
    weights, ways = text_places(topology, points, lines, np.tile(half, (4, 1)), np.tile(half, (2, 1)))
    middles = np.concatenate([weights, beside(points, ways, half)])
    gaps = (np.abs(middles[:, None] - middles) - 2 * half).max(axis=2)
    assert gaps[np.triu_indices(6, 1)].min() > 0
    assert lengths(middles[:, None] - points).min() > 1.4
