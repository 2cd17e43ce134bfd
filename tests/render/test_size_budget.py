import math
import os
import random
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from animc.diagnostics import RunError
from animc.render.render import Output, render
from animc.render.settings import plan_outputs
from animc.render.size_budget import fit
from tests.fake_scene import FakeScene, quiet_then_burst, timestamps

pytestmark = pytest.mark.slow

BURST = FakeScene(quiet_then_burst, (320, 180), fps=24, duration=2)


def seconds(path):
    if path.suffix == ".mp4":
        return timestamps(path)[-1]
    with Image.open(path) as gif:
        return Fraction(sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)), 1000)


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_burst_stays_within_the_budget_and_uses_half_of_it(tmp_path, name):
    [full] = render(BURST, [Output(tmp_path / name)])
    [exact] = render(BURST, [Output(tmp_path / name, max_size=full.bytes)])
    assert exact == full
    for budget in (full.bytes - 1, full.bytes // 8):
        [done] = render(BURST, [Output(tmp_path / name, max_size=budget)])
        assert budget / 2 <= done.path.stat().st_size == done.bytes <= budget
        assert seconds(done.path) == 2
        assert "reduced to fit" in done.notices[0] and " to " in done.notices[0].split(":")[1]
    assert os.listdir(tmp_path) == [name]


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_an_impossible_budget_leaves_nothing(tmp_path, name):
    with pytest.raises(RunError, match="does not fit in 300 bytes"):
        render(BURST, [Output(tmp_path / "new" / name, max_size=300)])
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_the_search_holds_however_wrong_its_model_is(name):
    [plan] = plan_outputs(FakeScene(size=(1920, 1080), fps=50, duration=7.3), [Output(Path(name))])
    for seed in range(60):
        draw = random.Random(seed).uniform
        area, frames, crf, dither = draw(0.4, 1), draw(0, 1), draw(0.85, 0.99), draw(1, 6)
        tried = []

        def measure(settings, area=area, frames=frames, crf=crf, dither=dither, tried=tried):
            tried.append(settings)
            size = math.prod(settings.size) ** area * settings.count**frames * crf ** (settings.crf or 18)
            return round(1000 * size * (dither if settings.dither else 1))

        budget = int(measure(plan.settings) * 10 ** draw(-2, 0))
        settings, size = fit(plan.settings, budget, measure)
        assert len(tried) <= 14
        assert settings.seconds == plan.settings.seconds
        assert abs(settings.size[0] * 9 / 16 - settings.size[1]) < 2
        assert budget / 2 <= size <= budget or (size > budget and settings.size[0] == 160)


def for_powerpoint(size, fps, duration=10):
    loaded = FakeScene(size=size, fps=fps, duration=duration)
    return plan_outputs(loaded, [Output(Path("a.mp4"), target="powerpoint")])[0]


@pytest.mark.parametrize(
    ("size", "fps", "fitted_size", "fitted_fps"),
    [
        ((3840, 2160), 30, (3840, 2160), 30),
        ((2160, 3840), 30, (2160, 3840), 30),
        ((1920, 1080), 120, (1920, 1080), 120),
        ((2560, 1440), 60, (2560, 1440), 60),
        ((4096, 2304), 25, (4096, 2304), 25),
        ((3840, 2160), 60, (3840, 2160), 30),
        ((2560, 1440), 120, (2560, 1440), 60),
        ((640, 360), 240, (640, 360), 120),
        ((7680, 4320), 24, (4096, 2304), 24),
        ((7680, 4320), 60, (3840, 2160), 30),
    ],
)
def test_powerpoint_gets_level_5_1_and_a_notice_of_what_gave_way(size, fps, fitted_size, fitted_fps):
    plan = for_powerpoint(size, fps)
    assert (plan.settings.size, plan.settings.fps, plan.settings.seconds) == (fitted_size, fitted_fps, 10)
    assert len(plan.notices) == (size != fitted_size) + (fps != fitted_fps)
    assert all("level 5.1" in notice for notice in plan.notices)


def test_any_size_and_rate_is_brought_within_level_5_1():
    chance = random.Random(51)
    for _ in range(60):
        size, fps = (
            (chance.randint(1, 8192), chance.randint(1, 8192)),
            chance.choice([1, 24, 29.97, 50, 60, 200]),
        )
        plan = for_powerpoint(size, fps, chance.randint(1, 400) / 100)
        macroblocks = math.prod(math.ceil(side / 16) for side in plan.settings.stored_size)
        assert (
            macroblocks <= 36_864 and macroblocks * plan.settings.fps <= 983_040 and plan.settings.fps <= 172
        )
        assert plan.settings.count / plan.settings.fps == plan.settings.seconds


@pytest.mark.parametrize(("target", "level"), [(None, 52), ("powerpoint", 51)])
def test_the_encoder_agrees_about_the_level(tmp_path, target, level):
    loaded = FakeScene(size=(3840, 2160), fps=60, duration=Fraction(1, 20))
    data = render(loaded, [Output(tmp_path / "a.mp4", target=target)], jobs=1)[0].path.read_bytes()
    assert data[data.index(b"avcC") + 7] == level


def test_targets_set_their_limits():
    def plan(name, **options):
        return plan_outputs(FakeScene(duration=60), [Output(Path(name), **options)])[0]

    slides = plan("a.gif", target="google-slides")
    assert (slides.settings.count, slides.settings.fps, slides.budget) == (960, 16, 49_999_999)
    assert "1,000 frames" in slides.notices[0]
    assert 24e6 < math.prod(plan("a.png", target="google-slides", size=8000).settings.size) <= 25e6
    assert plan("a.mp4", target="github", max_size=20_000_000).budget == 10_000_000
    assert plan("a.mp4", target="powerpoint", max_size=2000).budget == 2000
    assert plan("a.mp4", target="youtube").budget is None
