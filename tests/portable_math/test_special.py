"""erf and the functions of whole numbers, against the standard library."""

import math

import numpy as np
import pytest

from animc.portable_math.special import binom, erf, factorial, gcd


def test_erf_is_right_and_has_the_same_bits_for_floats_and_arrays():
    x = np.concatenate((np.linspace(-7, 7, 1401), [1e-300, 1e300, -math.inf]))
    assert erf(x).tolist() == [erf(one) for one in x.tolist()]
    assert erf(x).tolist() == pytest.approx([math.erf(one) for one in x], rel=2e-15, abs=0)
    assert math.isnan(erf(math.nan))


def test_whole_numbers_are_exact():
    n, k = np.arange(171.0), np.arange(0.0, 171, 9)[:, None]
    assert factorial(n).tolist() == [float(math.factorial(one)) for one in range(171)]
    assert binom(n, k).tolist() == [[float(math.comb(a, b)) for a in range(171)] for b in range(0, 171, 9)]
    assert gcd(-n, k).tolist() == [[math.gcd(a, b) for a in range(171)] for b in range(0, 171, 9)]
    assert [binom(0.5, 2.0), binom(-2.0, 3.0), binom(3.0, -1.0)] == [-0.125, -4, 0]


def test_outside_their_domains():
    assert np.isnan([factorial(-1.0), factorial(2.5), binom(5.0, 0.5), gcd(1.5, 3.0), gcd(1e20, 3.0)]).all()
    assert factorial(171.0) == binom(1e9, 5e8) == math.inf
    mixed = gcd(np.array([math.nan, 4.0, math.inf]), 6.0)
    assert np.array_equal(mixed, [math.nan, 2, math.nan], equal_nan=True)
