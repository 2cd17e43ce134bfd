import hashlib
import itertools
import math
import os
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from animc import portable_math as pm

pytestmark = pytest.mark.filterwarnings("error")

EDGES = [0.0, 5e-324, 1e-300, 1e-9, 0.5, 0.55, 0.78, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 709.7, 710.4, 745.0, 8e6]
EDGES += [1e22, 1e299, 1.7e308, math.inf]
EDGES += [-x for x in EDGES] + [math.nan]


def between(low, high, seed=1):
    rng = random.Random(seed)
    return [low + (high - low) * rng.random() for _ in range(1500)]


def sizes(low, high, seed=2):
    """Positive numbers from 2^low to 2^high."""
    rng = random.Random(seed)
    return [math.ldexp(1 + rng.random(), low + int((high - low) * rng.random())) for _ in range(1500)]


ANGLES = between(-7, 7) + between(-9e6, 9e6) + sizes(-40, 1023) + [n * math.pi / 2 for n in range(999)]
SINES = between(-1, 1) + sizes(-60, -1) + [1 - x for x in sizes(-53, -1)]
POSITIVE = between(0.01, 3) + between(0.99, 1.01) + sizes(-1074, 1023)
EXPONENTS = between(-2, 2) + between(-710, 709) + sizes(-60, 3)
PAIRS = (between(-5, 5) + sizes(-900, 900), between(-5, 5, seed=3) + sizes(-900, 900, seed=4))
POWERS = (
    between(0, 10) + sizes(-30, 30) + between(0.999, 1.001) + between(-9, 9),
    between(-5, 5, 3) + between(-30, 30, 3) + between(-6e5, 6e5, 3) + [x // 1 for x in between(-9, 9, 3)],
)
# name: the reference, its arguments, and the ulps allowed, the reference's own error included
CASES = {
    "sin": (math.sin, [ANGLES], 2),
    "cos": (math.cos, [ANGLES], 2),
    "tan": (math.tan, [ANGLES], 3),
    "asin": (math.asin, [SINES], 3),
    "acos": (math.acos, [SINES], 3),
    "atan": (math.atan, [between(-3, 3) + sizes(-80, 80)], 2),
    "atan2": (math.atan2, PAIRS, 2),
    "sinh": (math.sinh, [EXPONENTS], 3),
    "cosh": (math.cosh, [EXPONENTS], 2),
    "tanh": (math.tanh, [EXPONENTS], 3),
    "exp": (math.exp, [EXPONENTS], 1),
    "ln": (math.log, [POSITIVE], 1),
    "log10": (math.log10, [POSITIVE], 2),
    "power": (math.pow, POWERS, 2),
    "sqrt": (math.sqrt, [POSITIVE], 0),
    "hypot": (math.hypot, PAIRS, 2),
}
NUMPY_NAMES = {"ln": "log"}


def bits(values):
    return [float(value).hex() for value in values]


def edge_arguments(name):
    return list(zip(*itertools.product(EDGES, repeat=len(CASES[name][1])), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_close_to_the_c_library(name):
    reference, columns, ulps = CASES[name]
    for arguments in zip(*columns, strict=True):
        expected = reference(*arguments)
        assert abs(getattr(pm, name)(*arguments) - expected) <= ulps * math.ulp(expected), arguments


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_floats_and_arrays_give_the_same_bits(name):
    function = getattr(pm, name)
    for columns in (CASES[name][1], edge_arguments(name)):
        singly = list(map(function, *columns))
        assert {type(value) for value in singly} == {float}
        assert bits(function(*map(np.array, columns))) == bits(singly)


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_edges_of_the_domain_follow_ieee(name):
    for arguments in zip(*edge_arguments(name), strict=True):
        if name == "hypot" and any(map(math.isnan, arguments)):
            expected = math.nan  # a nan is never hidden, even by an infinity
        elif name == "power" and arguments in [(-math.inf, 0.5), (-math.inf, 1.5)]:
            expected = math.nan  # as the square root is
        else:
            with np.errstate(all="ignore"):
                expected = float(getattr(np, NUMPY_NAMES.get(name, name))(*arguments))
        assert getattr(pm, name)(*arguments) == pytest.approx(expected, 1e-15, 1e-323, nan_ok=True), arguments


@pytest.mark.parametrize("name", CASES)
def test_any_shape_and_kind_of_number(name):
    function, count = getattr(pm, name), len(CASES[name][1])
    expected = function(*[1.0] * count)
    for one in (1, True, np.float64(1)):
        assert type(function(*[one] * count)) is float
    for shape in [(), (0,), (2, 3)]:
        for kind in (float, int, bool):
            result = function(*[np.ones(shape, kind)] * count)
            assert result.shape == shape
            assert (result == expected).all()


@pytest.mark.parametrize("function", [pm.atan2, pm.power, pm.hypot])
def test_two_arguments_broadcast(function):
    edges = np.array(EDGES)
    table = function(edges[:, None], edges)
    for n, value in enumerate(EDGES):
        assert bits(function(value, edges)) == bits(table[n])
        assert bits(function(edges, value)) == bits(table[:, n])


def test_exact_where_a_teacher_expects_it():
    assert (pm.sin(0), pm.cos(0), pm.sin(math.pi / 2), pm.cos(math.pi)) == (0, 1, 1, -1)
    assert (pm.exp(0), pm.exp(1), pm.ln(1), pm.ln(math.e), pm.cosh(0)) == (1, math.e, 0, 1, 1)
    assert (pm.atan(1), pm.asin(1), pm.acos(-1), pm.acos(1)) == (math.pi / 4, math.pi / 2, math.pi, 0)
    assert (pm.power(0, 0), pm.power(4, 0.5), pm.power(16, 0.25), pm.hypot(3, 4)) == (1, 2, 2, 5)
    for n in range(-300, 300):
        assert pm.log10(float(f"1e{n}")) == n
        assert pm.power(2, n) == math.ldexp(1, n)
    for n in range(-20, 23):
        assert pm.power(10, n) == float(Fraction(10) ** n)
    for base, n in itertools.product(range(-30, 31), range(54)):
        if abs(base**n) < 2**53:
            assert pm.power(base, n) == base**n


def test_the_hardest_angles_to_reduce():
    assert pm.sin(1e22) == pytest.approx(-0.8522008497671888, rel=3e-16, abs=0)  # Ng, 1992
    nearest_to_a_pole = math.ldexp(6381956970095103, 797)  # Kahan and McDonald
    assert pm.cos(nearest_to_a_pole) == pytest.approx(-4.687165924254628e-19, rel=3e-16, abs=0)


def test_total_adds_from_first_to_last():
    values = between(-1e6, 1e6)
    assert pm.total(np.array(values)) == list(itertools.accumulate(values))[-1]
    table = np.array(values).reshape(500, 3)
    assert pm.total(table).tolist() == [pm.total(column) for column in table.T]
    assert pm.total(table.T, axis=1).tolist() == pm.total(table).tolist()
    assert pm.total(np.empty(0)) == 0
    assert pm.total(np.empty((0, 2))).tolist() == [0, 0]
    assert pm.total(np.array([True, True])) == 2


def fingerprint():
    results = [bits(getattr(pm, name)(*map(np.array, case[1]))) for name, case in CASES.items()]
    return hashlib.sha256(repr(results).encode()).hexdigest()[:16]


FINGERPRINT = "99e53a6336ad028a"


def test_results_are_pinned():
    assert fingerprint() == FINGERPRINT


@pytest.mark.slow
def test_results_are_the_same_without_fma_and_avx2():
    features = np._core._multiarray_umath.__cpu_dispatch__
    plain_cpu = {
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2",
        "NPY_DISABLE_CPU_FEATURES": " ".join(features),
    }
    script = "from test_portable_math import fingerprint; print(fingerprint())"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, env=os.environ | plain_cpu, text=True
    )
    assert printed.strip() == FINGERPRINT
