import colorsys
import math
import random

import numpy as np
import pytest
from PIL import ImageColor

from animc.color import COLORMAPS, NAMED, colormap_channel, contrast, hsl_channel, luminance, mix, parse_hex

pytestmark = pytest.mark.filterwarnings("error")

# The full tables at p = 0, 0.2 and 1, as matplotlib ships them.
PUBLISHED = {
    "viridis": [(68.1, 1.2, 84.0), (64.8, 67.6, 135.1), (253.3, 231.1, 36.7)],
    "plasma": [(12.8, 7.6, 134.6), (106.5, 0.1, 167.9), (239.7, 248.7, 33.5)],
    "inferno": [(0.4, 0.1, 3.5), (65.8, 9.8, 103.7), (252.0, 254.6, 164.5)],
    "magma": [(0.4, 0.1, 3.5), (59.2, 15.3, 111.6), (251.7, 252.8, 191.1)],
    "coolwarm": [(58.6, 76.2, 192.2), (123.4, 158.9, 248.8), (179.9, 4.0, 38.3)],
    "gray": [(0, 0, 0), (51, 51, 51), (255, 255, 255)],
}


def mapped(name, p):
    return tuple(colormap_channel(name, channel, p) for channel in range(3))


def test_every_css_name():
    expected = {name: (*ImageColor.getrgb(name), 1) for name in list(ImageColor.colormap)}
    assert expected | {"transparent": (0, 0, 0, 0)} == NAMED
    assert NAMED["rebeccapurple"] == (102, 51, 153, 1)


def test_hex_in_four_lengths():
    assert parse_hex("#f80") == parse_hex("#FF8800") == (255, 136, 0, 1)
    assert parse_hex("#f803") == parse_hex("#ff880033") == (255, 136, 0, 0.2)


@pytest.mark.parametrize(
    "text", ["", "#", "fff", "#ff", "#fffff", "#ggg", "#fff\n", "#f_f", "#١٢٣", "#ff ff"]
)
def test_other_text_is_not_hex(text):
    assert parse_hex(text) is None


def test_hsl_agrees_with_colorsys():
    rng = random.Random(1)
    colors = [(rng.uniform(-720, 720), rng.random(), rng.random()) for _ in range(300)]
    for channel in range(3):
        levels = [hsl_channel(channel, *color) for color in colors]
        expected = [255 * colorsys.hls_to_rgb(h / 360 % 1, light, s)[channel] for h, s, light in colors]
        assert levels == pytest.approx(expected, abs=1e-9)
        assert hsl_channel(channel, *np.array(colors).T).tolist() == levels


def test_hsl_clamps_and_passes_nan_on():
    assert [hsl_channel(channel, 120, 7, 0.5) for channel in range(3)] == [0, 255, 0]
    assert hsl_channel(0, 10, 1, 2) == 255
    assert math.isnan(hsl_channel(0, math.inf, 1, 0.5))
    assert np.isnan(hsl_channel(0, np.array([math.inf, math.nan]), 1, 0.5)).all()


@pytest.mark.parametrize("name", COLORMAPS)
def test_colormaps_match_published_values(name):
    for p, expected in zip((0, 0.2, 1), PUBLISHED[name], strict=True):
        assert mapped(name, p) == pytest.approx(expected, abs=2)
    assert (mapped(name, -3), mapped(name, math.inf)) == (mapped(name, 0), mapped(name, 1))
    places = np.append(np.linspace(-0.1, 1.1, 99), math.nan)
    np.testing.assert_array_equal(np.transpose(mapped(name, places)), [mapped(name, p) for p in places])
    assert np.isnan(mapped(name, math.nan)).all()


@pytest.mark.parametrize("name", ["viridis", "plasma", "inferno", "magma", "gray"])
def test_sequential_maps_grow_lighter(name):
    lightness = [luminance((*mapped(name, n / 40), 1)) for n in range(41)]
    assert lightness == sorted(set(lightness))


def test_contrast_as_in_wcag():
    assert contrast(NAMED["black"], NAMED["white"]) == pytest.approx(21)
    assert contrast(NAMED["white"], parse_hex("#767676")) == pytest.approx(4.54, abs=0.005)
    assert contrast(NAMED["blue"], NAMED["white"]) == pytest.approx(8.59, abs=0.005)


def test_mix_goes_channel_by_channel():
    a, b = (255, 0, 10, 1), (0, 100, 10, 0.1)
    assert mix(a, b, 0.5) == (127.5, 50, 10, 0.55)
    assert (mix(a, b, -1), mix(a, b, 1), mix(a, b, 2)) == (a, b, b)
