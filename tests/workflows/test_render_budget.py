import math
import os
import random
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from animc.diagnostics import RunError
from animc.workflows.budget import fit
from animc.workflows.plan import plan_outputs
from animc.workflows.render import Output, render
from tests.fake_film import FakeFilm, quiet_then_burst, timestamps

BURST = FakeFilm(quiet_then_burst, (320, 180), fps=24, duration=2)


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
    [plan] = plan_outputs(FakeFilm(size=(1920, 1080), fps=50, duration=7.3), [Output(Path(name))])
    for seed in range(60):
        draw = random.Random(seed).uniform
        area, frames, crf, dither = draw(0.4, 1), draw(0, 1), draw(0.85, 0.99), draw(1, 6)
        tried = []

        def measure(take, area=area, frames=frames, crf=crf, dither=dither, tried=tried):
            tried.append(take)
            size = math.prod(take.size) ** area * take.count**frames * crf ** (take.crf or 18)
            return round(1000 * size * (dither if take.dither else 1))

        budget = int(measure(plan.take) * 10 ** draw(-2, 0))
        take, size = fit(plan.take, budget, measure)
        assert len(tried) <= 14
        assert take.seconds == plan.take.seconds
        assert abs(take.size[0] * 9 / 16 - take.size[1]) < 2
        assert budget / 2 <= size <= budget or (size > budget and take.size[0] == 160)


def test_targets_set_their_limits():
    def plan(name, **options):
        return plan_outputs(FakeFilm(duration=60), [Output(Path(name), **options)])[0]

    slides = plan("a.gif", target="google-slides")
    assert (slides.take.count, slides.take.fps, slides.budget) == (960, 16, 49_999_999)
    assert "1,000 frames" in slides.notices[0]
    assert 24e6 < math.prod(plan("a.png", target="google-slides", size=8000).take.size) <= 25e6
    assert plan("a.mp4", target="github", max_size=20_000_000).budget == 10_000_000
    assert plan("a.mp4", target="powerpoint", max_size=2000).budget == 2000
    assert plan("a.mp4", target="youtube").budget is None
