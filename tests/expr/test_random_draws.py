import math
from statistics import NormalDist

import numpy as np
import pytest

from animc.expr.random_draws import key, noise, normal, serial, uniform

pytestmark = pytest.mark.filterwarnings("error")

KEY = key(0, "ball", "radius", 0)
COUNT = 20_000
INDICES = np.arange(float(COUNT))


def assert_even(cells, size):
    """Pearson's test, at four standard deviations either way."""
    counts, expected = np.bincount(cells.astype(int), minlength=size), len(cells) / size
    assert abs(((counts - expected) ** 2 / expected).sum() - (size - 1)) < 4 * math.sqrt(2 * (size - 1))


def test_the_generator_never_changes():
    copy = serial(serial(0, 3), 7)
    assert (KEY, key("θ", -1)) == (16882272991646887226, 10025409379871398936)
    assert int(copy) == 10432863286727730433
    assert uniform(KEY, copy, 2.0) == 0.37471700723482104
    assert normal(KEY, copy, 2.0) == 0.7330799269331555
    assert noise(KEY, -2.3) == -0.2445827418790426


def test_keys_tell_their_parts_apart():
    spellings = [
        (),
        ("",),
        ("", ""),
        ("ab",),
        ("a", "b"),
        (1,),
        ("1",),
        (1, 1),
        (17,),
        (-1,),
        (2**70,),
        ("\ud800",),
    ]
    assert len({key(*parts) for parts in spellings}) == len(spellings)


def test_nested_copies_all_differ():
    indices = np.arange(200.0)
    outer = serial(0, indices)
    inner = serial(outer[:, None], indices)
    assert inner.dtype == np.uint64
    assert len({0, *outer.tolist(), *inner.ravel().tolist()}) == 1 + 200 + 200 * 200
    assert inner[3, 7] == serial(int(outer[3]), 7) == serial(outer[3], np.arange(9))[7]


@pytest.mark.parametrize("draw", [uniform, normal])
def test_floats_and_arrays_give_the_same_bits(draw):
    serials = np.append(serial(0, INDICES[:50]), np.array([0, 2**64 - 1], np.uint64))
    firings = np.append(INDICES[:50], [-1, 1e300])
    table = [[draw(KEY, s, f) for f in firings.tolist()] for s in serials.tolist()]
    assert type(table[0][0]) is float
    assert draw(KEY, serials[:, None], firings).tolist() == table
    assert draw(KEY, 2**64 - 1, firings).tolist() == table[-1]
    assert draw(KEY, serials, 0.0).tolist() == [row[0] for row in table]
    assert draw(KEY, serials[:0], 0.0).shape == (0,)


@pytest.mark.slow
@pytest.mark.parametrize(
    "series",
    [
        lambda: uniform(KEY, serial(0, INDICES), 0.0),
        lambda: uniform(KEY, serial(INDICES.astype(np.uint64), 0), 0.0),
        lambda: uniform(KEY, 0, INDICES),
        lambda: np.array([uniform(KEY + n, 0, 0.0) for n in range(COUNT)]),
        lambda: np.array([uniform(key(seed, "ball"), 0, 0.0) for seed in range(COUNT)]),
        lambda: np.array([NormalDist().cdf(x) for x in normal(KEY, serial(0, INDICES), 0.0)]),
    ],
    ids=["indices", "parents", "firings", "keys", "seeds", "normal"],
)
def test_draws_are_even_and_neighbours_independent(series):
    draws = series()
    assert 0 <= draws.min() < draws.max() < 1
    assert_even(draws * 100, 100)
    assert_even(draws * 2**40 % 64, 64)
    tenths = np.floor(draws * 10)
    assert_even(tenths[::2] * 10 + tenths[1::2], 100)
    for lag in (1, 2, 3, 16, 256):
        assert abs(np.corrcoef(draws[lag:], draws[:-lag])[0, 1]) < 4 / math.sqrt(COUNT)


def test_two_properties_of_a_crowd_are_independent():
    x, y = (np.floor(10 * uniform(key(0, "gas", "at", n), serial(0, INDICES), 0.0)) for n in (0, 1))
    assert_even(10 * x + y, 100)


def test_noise_fills_its_range_even_at_whole_numbers():
    values = noise(KEY, INDICES / 7 - 1000)
    assert 0.75 < np.abs(values).max() <= 1
    assert abs(values.mean()) < 0.03
    assert noise(KEY, INDICES).std() > 0.3
    assert abs(np.corrcoef(noise(KEY, INDICES), noise(KEY + 1, INDICES))[0, 1]) < 0.03


def test_noise_has_no_jump_in_its_second_derivative():
    step = 1e-3
    assert np.abs(np.diff(noise(KEY, INDICES * step - 10), 3)).max() / step**3 < 130


def test_noise_gives_the_same_bits_for_arrays():
    places = [n / 7 for n in range(-30, 30)] + [-0.0, -1e-300, 2.0**53, 2.0**63, -1e19, 1e300]
    assert noise(KEY, np.array(places)).tolist() == [noise(KEY, x) for x in places]
    for x in (math.nan, math.inf):
        assert math.isnan(noise(KEY, x))
        assert np.isnan(noise(KEY, np.array([x, 1]))).tolist() == [True, False]
