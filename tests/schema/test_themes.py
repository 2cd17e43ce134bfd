import random

import pytest

from animc.color import contrast
from animc.schema.theme import PALETTES, on_paper
from tests.scenes import load
from tests.schema.color_vision import SIGHTS, least_distance


@pytest.mark.parametrize("sight", SIGHTS)
@pytest.mark.parametrize("name", PALETTES)
def test_accents_stay_apart_with_colour_blindness(name, sight):
    palette = PALETTES[name]
    assert least_distance([*palette.accents, palette.ink, palette.paper], sight) > 8


def test_the_simulation_confuses_what_dichromats_confuse():
    red_and_green = [(214, 39, 40), (44, 160, 44)]
    assert least_distance(red_and_green, "deuteranopia") < 8 < least_distance(red_and_green, "normal")


@pytest.mark.slow
@pytest.mark.parametrize("name", PALETTES)
def test_everything_is_legible_on_any_paper(name):
    chance = random.Random(1)
    papers = [(*(float(chance.randrange(256)) for _ in range(3)), 1.0) for _ in range(40)]
    for paper in PALETTES[name].paper, (119.0, 119.0, 119.0, 1.0), *papers:
        palette = on_paper(PALETTES[name], paper)
        assert min(contrast(palette.ink, paper), contrast(palette.muted, paper)) >= 4.5
        assert min(contrast(accent, paper) for accent in palette.accents) >= 3
        assert 1.25 < contrast(palette.grid, paper) < 1.7


@pytest.mark.parametrize(
    "scene",
    [
        "background: navy\nobjects: [{type: text, text: H, area: center, font_size: 99}]",
        "theme: light\nbackground: navy\nobjects: [{type: text, text: H, area: center, font_size: 99}]",
        "objects: [{type: text, text: H, area: center, font_size: 99, box: navy}]",
    ],
)
def test_text_turns_light_on_navy(scene):
    middle = load(f"size: 200x200\n{scene}").frame()[70:130, 75:125, 0]
    assert (middle.min(), middle.max() > 230) == (0, True)
