"""The example course, against the closed forms of a throw."""

import math
import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from animc.pipeline.loaded_scene import load_scene

pytestmark = pytest.mark.slow

LESSON = Path(__file__).parents[2] / "scenes" / "course" / "projectile.yaml"


@pytest.mark.parametrize("language", ["en", "de", "he", "ru", "ja"])
def test_the_apex_is_captioned_during_its_pause(language):
    narration = load_scene(LESSON, {"language": language}).narration
    rise = 14 * math.sin(math.radians(50)) / 9.81
    apex = narration.subtitles()[1]
    assert (apex.start, apex.end) == pytest.approx((8.5 + 3 * rise, 14.5 + 3 * rise), abs=1e-5)
    assert ("5,9" if language in ("de", "ru") else "5.9") in apex.text
    assert len(narration.chapters()) == 3
    assert narration.has_sound == (language == "en")


@pytest.mark.skipif(find_spec("piper") is None and not os.environ.get("CI"), reason="needs the voice extra")
def test_every_caption_has_time_for_its_speech():
    narration = load_scene(LESSON, {}).narration
    assert len(narration.sounds()) == len(narration.subtitles()) == 7
