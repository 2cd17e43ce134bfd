"""Rendering leaves no reference cycle that keeps the scene alive."""

import gc
import weakref
from contextlib import suppress

import pytest

from animc.diagnostics import AnimcError
from animc.parallel.pool import ProcessPool
from animc.render.render import Output, render
from tests.fake_scene import FakeScene, complain, confetti, crash, moving_square

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


def render_and_drop(paint, output, **options):
    """Whether the render succeeded, and whether the scene was freed afterwards."""
    scene = FakeScene(paint, duration=2)
    alive, rendered = weakref.ref(scene), None
    with suppress(AnimcError):
        rendered = render(scene, [output], **options)
    del scene
    return bool(rendered), alive() is None


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.webp", "a.apng", "a.png", "%d.png"])
def test_after_any_format(tmp_path, name):
    assert render_and_drop(moving_square, Output(tmp_path / name)) == (True, True)


def test_after_abandoned_attempts_at_a_budget(tmp_path):
    output = Output(tmp_path / "a.gif", max_size=1000)
    assert render_and_drop(confetti, output) == (False, True)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_after_an_error(tmp_path, name):
    assert render_and_drop(complain, Output(tmp_path / name), jobs=1) == (False, True)


@pytest.mark.parametrize("paint", [confetti, complain, crash])
def test_after_a_pool_however_it_ends(tmp_path, paint):
    found = render_and_drop(paint, Output(tmp_path / "a.mp4"), executor=ProcessPool(1))
    assert found == (paint is confetti, True)
