"""A scene that is dropped is freed at once, without the garbage collector."""

import gc
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import animc

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted(ROOT.glob("docs/examples/*.yaml"))
GALLERY = [
    ROOT / f"scenes/{name}.yaml" for name in ("bead-chain", "bouncing-ball", "fourier", "fountain", "kepler")
]


def left_for_the_collector(source):
    """The types of animc's own objects that only the collector could free."""

    def use():
        with suppress(animc.AnimcError):
            scene = animc.load(source)
            scene.frame(scene.duration / 2, size=160)

    use()  # for the imports that it makes
    gc.collect()
    gc.disable()
    try:
        use()
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        return {type(item).__name__ for item in gc.garbage if type(item).__module__.startswith("animc.")}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_every_type_of_object(path):
    assert left_for_the_collector(path) == set()


@pytest.mark.slow
@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.stem)
def test_the_gallery(path):
    assert left_for_the_collector(path) == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {
            "type": "circle",
            "count": 3,
            "model": {"a": "self[index - 1].a + 1 if index else 0"},
            "radius": "a",
        },
        {"type": "circle", "radius": "unknown"},
        {"type": "circle", "radius": "1 / (t - t)"},
        {"type": "circle", "raduis": 3},
        {"type": "text", "text": "$\\frac{$"},
    ],
)
def test_chains_and_mistakes(keys):
    assert left_for_the_collector({"duration": 1, "objects": [keys]}) == set()


@pytest.mark.slow
def test_a_scene_that_outlives_the_modules_ends_quietly():
    # At exit, modules that are still held are emptied, the latest first.
    program = "import os, sys, animc.bind.plan as plan, animc; sys.kept = os; "
    program += "os.kept = animc.load({'duration': 1}), plan"
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, cwd=ROOT, check=True)
    assert ended.stderr == b""
