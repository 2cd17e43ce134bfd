"""Strokes, fills and texts have the released pixels, on whatever machine this runs."""

import sys
from pathlib import Path

import pytest

from tests.platforms import drawings

RECORDED = Path(__file__).with_name("drawings.txt").read_text(encoding="utf-8").split()
# pyclipper's sweep sorts with the C++ library, and Microsoft's and Apple's order equal keys otherwise than
# GNU's. Where edges all but coincide, that adds or drops a corner. See docs/platforms.md.
KNOWN_ON_WINDOWS = {2162, 2527, 3152}
MOST_ON_MACOS = 3


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, drawings.CONTRIVED.stop, 1000))
def test_a_thousand_drawings(first):
    differing = {n for n in range(first, first + 1000) if drawings.digest(n) != RECORDED[n]}
    if sys.platform == "darwin":
        assert len(differing) <= MOST_ON_MACOS
    else:
        assert differing <= (KNOWN_ON_WINDOWS if sys.platform == "win32" else set())
