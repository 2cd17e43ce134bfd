import os
from pathlib import Path

import pytest

from animc.text import bidi


def records(name):
    """The fields of each line of one of Unicode's files, from Debian's unicode-data."""
    file = Path("/usr/share/unicode") / name
    if not file.exists() and not os.environ.get("CI"):
        pytest.skip("needs the unicode-data package")
    lines = (line.partition("#")[0].strip() for line in file.read_text(encoding="utf-8").splitlines())
    return [[field.strip() for field in line.split(";")] for line in lines if line]


@pytest.mark.slow
def test_every_case_of_unicodes_character_test():
    cases = records("BidiCharacterTest.txt")
    assert len(cases) > 90_000
    for codes, direction, base, levels, order in cases:
        text = "".join([chr(int(code, 16)) for code in codes.split()])
        classes = bidi.classes_of(text)
        found_base = (bidi.first_strong_level(classes) or 0) if direction == "2" else int(direction)
        found = bidi.resolve(text, classes, found_base)
        expected = levels.split()
        assert found_base == int(base), codes
        assert all(want in ("x", str(got)) for want, got in zip(expected, found, strict=True)), codes
        assert [str(i) for i in bidi.visual_order(found) if expected[i] != "x"] == order.split(), codes


def test_every_bracket_pair_of_unicode_is_matched():
    for opening, closing, kind in records("BidiBrackets.txt"):
        if kind == "o":
            text = f"אa{chr(int(opening, 16))}b{chr(int(closing, 16))}"
            assert bidi.resolve(text, bidi.classes_of(text), 1) == [1, 2, 2, 2, 2], opening
