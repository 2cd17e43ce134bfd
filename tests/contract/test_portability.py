"""Results that must not depend on the locale, the hash seed or the CPU."""

import math
import os
import subprocess
import sys

import pytest

from animc.text.layout import Maths, TextStyle, lay_out
from tests.scenes import load, read


@pytest.mark.slow
def test_redirected_data_is_utf8_in_any_code_page(tmp_path):
    (tmp_path / "a.yaml").write_text("duration: 1\nmodel: {θ(0): 2}", encoding="utf-8")
    command = [sys.executable, "-m", "animc", "data", "a.yaml", "--at", "end"]
    table = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert table.decode("utf-8") == "t,θ\n1.0,2.0\n"


@pytest.mark.parametrize("extreme", ["min", "max"])
def test_an_extreme_within_a_copy_is_never_a_negative_zero(extreme):
    scene = load(f"""
        objects:
          - type: group
            id: g
            count: 2
            model: {{edge: {extreme}(-c.x)}}
            objects: [{{type: circle, id: c, count: 2, velocity: [0, 1]}}]
    """)
    assert math.copysign(1, read(scene, "g[0].edge")) == 1


@pytest.mark.parametrize(("language", "like"), [("de-CH", "en"), ("es-MX", "en"), ("es", "de")])
def test_maths_has_the_decimal_mark_that_live_numbers_have(language, like):
    def width(code):
        return lay_out((Maths("(1,2)"),), TextStyle(30, language=code)).width

    assert width("en") > width("de")
    assert width(language) == width(like)
