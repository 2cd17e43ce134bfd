import math
import pickle
import random

import numpy as np
import pytest

from animc.geometry.svg_path import MAX_POINTS, MAX_STEPS, SvgPathError, parse

pytestmark = pytest.mark.filterwarnings("error")


def contours(d, tolerance=0.01):
    return [(points.tolist(), closed) for points, closed in parse(d).flattened(tolerance).contours()]


def signed_area(d):
    pieces = (points.T for points, _ in parse(d).flattened(1e-5).contours())
    return sum((x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2 for x, y in pieces)


def distance_to_outline(samples, outline):
    edges, offsets = np.diff(outline, axis=0), samples[:, None] - outline[:-1]
    along = np.clip((offsets * edges).sum(2) / (edges * edges).sum(1), 0, 1)
    return np.linalg.norm(offsets - along[..., None] * edges, axis=2).min(1).max()


@pytest.mark.parametrize(
    ("d", "area"),
    [
        ("M0 0H4V3H0Z", 12),
        ("M0 0h10v10h-10z m2 2v6h6v-6z", 64),
        ("M0 0Q3 -6 6 0Z", 12),  # Archimedes: two thirds of base times height
        ("M0 0C0 -5 4 -5 4 0Z", 12),  # three fifths of its control rectangle
        ("M5 0A5 5 0 0 1 -5 0A5 5 0 0 1 5 0Z", 25 * math.pi),
        ("M0 0L2 0A2 2 0 0 1 0 2Z", math.pi),
        ("M0 0L2 0A2 2 0 1 0 0 2Z", -3 * math.pi),
        ("M0 0L2 0A2 2 0 0 0 0 2Z", 4 - math.pi),
        ("M0 0L2 0A2 2 0 1 1 0 2Z", 4 + 3 * math.pi),
        ("M0 0A3 1 90 0 1 0 6Z", 1.5 * math.pi),
        ("M0 0A-.2 .1 0 0 1 8 0Z", 4 * math.pi),  # radii grow to 4 and 2
    ],
)
def test_exact_areas(d, area):
    assert signed_area(d) == pytest.approx(area, abs=32 * 1e-5)  # the longest curve times the tolerance


@pytest.mark.parametrize(
    ("short", "plain"),
    [
        ("M1,2 3,4,5,6", "M 1 2 L 3 4 L 5 6"),
        ("m1 2 2 2", "M 1 2 L 3 4"),
        ("\n M.5.5-1-2e1+1.E+1 25e-2\t", "M 0.5 0.5 L -1 -20 L 10 0.25"),
        ("M1 1h1 2v3V0H0", "M 1 1 L 2 1 L 4 1 L 4 4 L 4 0 L 0 0"),
        ("M0 0a5 5 0 016 0 5 5 0 10.5.5", "M 0 0 A 5 5 0 0 1 6 0 A 5 5 0 1 0 6.5 0.5"),
        ("M0 0c0 1 2 3 4 3s4 1 4 0", "M 0 0 C 0 1 2 3 4 3 C 6 3 8 4 8 3"),
        ("M0 0q1 2 2 0t2 0 2 0", "M 0 0 Q 1 2 2 0 Q 3 -2 4 0 Q 5 2 6 0"),
        ("M0 0Q1 2 2 0S3 3 4 0", "M 0 0 Q 1 2 2 0 C 2 0 3 3 4 0"),
        ("M0 0Q1 2 2 0ZT4 4", "M 0 0 Q 1 2 2 0 Z M 0 0 Q 0 0 4 4"),
        ("M1 1h2v2zzl5 0", "M 1 1 L 3 1 L 3 3 Z M 1 1 L 6 1"),
        ("M9 9M0 0A0 5 0 0 0 3 4M7 7", "M 0 0 L 3 4"),
    ],
)
def test_short_forms_mean_their_plain_forms(short, plain):
    assert contours(short) == contours(plain)


def test_closed_contours_do_not_repeat_their_start():
    assert contours("M0 0H1V1L0 0Z M5 5H6") == [([[0, 0], [1, 0], [1, 1]], True), ([[5, 5], [6, 5]], False)]
    assert len(contours("M0 0l.1 1 .2 0-.3-1z")[0][0]) == 3


@pytest.mark.parametrize(
    ("d", "offset", "words"),
    [
        ("", 0, "starts with M"),
        (" L1 1", 1, "starts with M"),
        ("M0 0 L5", 7, "for y in 'L x y', but the path ends"),
        ("M0 0 X5 5", 5, "a path command"),
        ("M0,,0", 3, "found ','"),
        ("M0 0Z 1 1", 6, "a path command"),
        ("M0 0A1 1 0 2 0 1 1", 11, "0 or 1 for large-arc"),
        ("M0 1e999", 3, "too large"),
        ("M0 nan", 3, "a number"),
    ],
)
def test_mistakes_are_located(d, offset, words):
    with pytest.raises(SvgPathError, match=words) as caught:
        parse(d)
    assert pickle.loads(pickle.dumps(caught.value)).offset == offset


def test_cubics_stay_within_tolerance():
    rng, u = random.Random(1), np.linspace(0, 1, 200)[:, None]
    for _ in range(40):
        numbers, tolerance = [rng.uniform(-50, 50) for _ in range(8)], 10 ** rng.uniform(-2, 0)
        a, b, c, d = np.reshape(numbers, (4, 2))
        exact = (1 - u) ** 3 * a + 3 * (1 - u) ** 2 * u * b + 3 * (1 - u) * u**2 * c + u**3 * d
        outline = parse("M{} {}C{} {} {} {} {} {}".format(*numbers)).flattened(tolerance).points
        assert distance_to_outline(exact, outline) <= tolerance


def test_arcs_follow_the_ellipse_that_they_were_cut_from():
    rng = random.Random(2)
    for _ in range(60):
        rx, ry, degrees = rng.uniform(1, 30), rng.uniform(1, 30), rng.uniform(-400, 400)
        sweep = rng.uniform(-6.2, 6.2)
        angles = rng.uniform(0, 7) + np.linspace(0, sweep, 200)
        turned = (
            (rx * np.cos(angles) + 1j * ry * np.sin(angles)) * np.exp(1j * math.radians(degrees)) + 3 - 8j
        )
        exact = np.column_stack([turned.real, turned.imag])
        (x0, y0), (x1, y1) = exact[0], exact[-1]
        d = f"M{x0} {y0}A{rx} {ry} {degrees} {abs(sweep) > math.pi:d} {sweep > 0:d} {x1} {y1}"
        assert distance_to_outline(exact, parse(d).flattened(0.02).points) <= 0.02


@pytest.mark.parametrize("tolerance", [1e-300, 0.0, math.nan])
def test_the_point_count_is_bounded(tolerance):
    assert len(parse("M0 0Q5 5 9 0").flattened(tolerance).points) == MAX_STEPS + 1
    assert len(parse("M0 0" + "q5 5 9 0" * 300).flattened(tolerance).points) <= MAX_POINTS + 301


@pytest.mark.slow
def test_any_text_gives_a_finite_path_or_a_located_error():
    rng = random.Random(3)
    numbers = ["0", "1", "0", "1", "-3.5", "1e15", "-1e15", "2e-15", "1e-320", ".5"]
    counts = dict(zip("MLHVCSQTAZ", (2, 2, 1, 1, 6, 4, 4, 2, 7, 0), strict=True))
    drawn = 0
    for _ in range(600):
        words = ["M0 0"]
        for command in rng.choices("MLHVCSQTAAAZmlhvcsqtaaaz", k=4):
            values = rng.choices(numbers, k=counts[command.upper()])
            if command in "Aa":
                values[3:5] = rng.choices("01", k=2)
            words += [command, *values]
        if rng.random() < 0.5:
            words[rng.randrange(len(words))] = rng.choice(["", ",", "-", "e", ".", "٣", "ſ", "\0", "1 1"])
        d = " ".join(words)
        try:
            path = parse(d)
        except SvgPathError as error:
            assert 0 <= error.offset <= len(d)
        else:
            drawn += 1
            assert np.isfinite(path.flattened(0.1).points).all(), d
            assert pickle.loads(pickle.dumps(path)) == path
    assert 200 < drawn < 500  # both outcomes were tried
