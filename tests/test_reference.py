"""docs/reference.md says what the code does now."""

import re

import numpy as np
import pytest
from PIL import Image

import animc
from animc.objects.registry import OBJECT_TYPES
from docs import generate

STALE = "run: python docs/generate.py"
PAGE = (generate.DOCS / "reference.md").read_text(encoding="utf-8")


def test_the_page_is_up_to_date():
    assert generate.Page().text() == PAGE, STALE


def test_every_link_finds_one_heading():
    anchors = [heading.lower().replace(" ", "-") for heading in re.findall(r"(?m)^##+ (.*)", PAGE)]
    assert len(set(anchors)) == len(anchors)
    assert set(re.findall(r"\]\(#(.*?)\)", PAGE)) <= set(anchors)


def test_it_lists_all_that_formulas_can_read_of_apparatus():
    scene = animc.load(generate.DOCS / "examples" / "pulley.yaml")
    derived = {name for entity in scene._scene.plan.scene.subtree() for name in entity.derived}
    assert {"tension", "weight"} <= derived <= set(" ".join(generate.READABLE).split())


@pytest.mark.slow
@pytest.mark.parametrize("word", OBJECT_TYPES)
def test_a_picture_shows_its_example(word):
    with Image.open(generate.picture_path(word)) as kept:
        difference = np.abs(np.asarray(kept, int) - generate.picture(word))
    assert difference.mean() < 0.5, STALE  # in levels of 255; a change to anti-aliasing is less
