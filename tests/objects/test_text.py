import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import animc
from animc.text.layout import Maths, TextStyle, lay_out
from animc.text.numerals import as_latex, format_number, live_format_for
from tests.compose.on_white import box, centroid, drawn, ink, items, says, scene_of
from tests.scenes import error

SCENES = Path(__file__).parents[2] / "scenes"


@pytest.mark.parametrize(
    ("value", "written", "language", "expected"),
    [
        (9.81, "", None, "9.81"),
        (0.1 + 0.2, "", None, "0.3"),
        (299792458.0, "", None, "299792458"),
        (2.5, "d", None, "3"),
        (-2.5, "d", None, "−3"),
        (-0.4, "d", None, "0"),
        (-0.004, ".2f", None, "0.00"),
        (-1.5, "6.1f", None, "\u2007\u2007−1.5"),
        (5, "02d", None, "05"),
        (1.5, ".>6.1f", "de", "...1,5"),
        (0.256, ".1%", "de", "25,6%"),
        (12345.678, ",.1f", "en", "12,345.7"),
        (12345.678, ",.1f", "de", "12.345,7"),
        (12345.678, ",.1f", "de-CH", "12’345.7"),
        (12345.678, ",.1f", "ru", "12\u202f345,7"),
        (0.00015, ".1e", "he", "1.5e−04"),
        (6.02e23, "", "de", "6,02×10²³"),
        (-1.6e-19, "", None, "−1.6×10⁻¹⁹"),
        (1.5e-7, "", None, "1.5×10⁻⁷"),
    ],
)
def test_numbers(value, written, language, expected):
    assert format_number(value, written, language) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("v = {10.5 - 21*t:.1f} m/s", ["v = _10.5 m/s", "v = __0.0 m/s", "v = −10.5 m/s"]),
        ("{2*t} s", ["0.00 s", "1.00 s", "2.00 s"]),
        ("{floor(12*t)} hits", ["_0 hits", "_6 hits", "12 hits"]),
        ("hits: {floor(12*t)}", ["hits: 0_", "hits: 6_", "hits: 12"]),
        ("{12*t:d}", ["0", "6", "12"]),
        ('{"up" if t < 0.7 else "down"}', ["up", "up", "down"]),
    ],
)
def test_live_numbers_keep_one_form(text, expected):
    scene = scene_of(f"type: text, text: '{text}'")
    assert [says(scene, time) for time in (0, 0.5, 1)] == expected


def test_points_copies_and_language():
    top = "language: de\nstrings: {de: {a: b}}"
    scene = scene_of(r"type: text, count: 3, text: '{[index/2, -1]} $\val{index/4:.2f}$'", top=top)
    assert says(scene, row=1) == r"(0,5; −1) $\val{0,25}$"


def test_a_param_is_never_markup():
    top = r"params: {who: {text: '$\nope{x} ^_~%'}}"
    scene = scene_of(r"type: text, at: [200, 100], text: '{who} $\val{who}$'", top=top)
    assert says(scene).startswith(r"$\nope{x} ^_~% $")
    assert ink(scene).any()


def test_all_mistakes_are_found_at_load_and_located():
    found = error(r"""
        objects:
          - {type: text, text: 'a ക b ሀ', start: 5}
          - {type: arrow, to: [1, 1], label: 'is $\alpah$'}
          - {type: text, text: {keys: [[0, fine], [9, '$\frac{1}$']]}}
    """).diagnostics
    marked = [d.span.source.lines[d.span.line - 1][d.span.column - 1 :][: d.span.length] for d in found]
    assert marked == ["ക", "ሀ", r"\alpah", r"\frac"]


def test_a_bad_font_is_located(tmp_path):
    (tmp_path / "bad.ttf").write_bytes(b"\0\1\0\0" + bytes(40))
    (tmp_path / "a.yaml").write_text("duration: 1\nobjects:\n- type: text\n  text: a\n  font: bad.ttf\n")
    with pytest.raises(animc.AnimcError, match=r"(?s)font.*a\.yaml:5"):
        animc.load(tmp_path / "a.yaml")


def test_a_value_that_is_not_finite_counts_only_where_it_shows():
    scene = scene_of("type: text, count: 2, at: [99, 99], text: '{1/index}', visible: index > 0 or t > 0.5")
    assert ink(scene).any()
    with pytest.raises(animc.AnimcError, match="divides by zero"):
        scene.frame(0.9)


def test_extra_space_between_rows_of_maths():
    plain, spaced = (lay_out((Maths(rf"a\\{skip}b"),), TextStyle(100)).height for skip in ("", "[5pt]"))
    assert spaced - plain == pytest.approx(54)  # half an em of the maths font


def test_a_slow_label_stays_on_its_line():
    scene = scene_of(r"type: text, text: 'Ball $v_0$', at: [200 + 3*t, 100 + 3*t]")
    path = np.array([centroid(ink(scene, frame / 30)) for frame in range(21)])
    offsets = path - 0.1 * np.arange(21)[:, None]
    assert np.abs(offsets - offsets.mean(axis=0)).max() < 0.05
    assert (np.diff(path, axis=0) > 0).all()


@pytest.mark.parametrize("text", ["v = {12 - 25*t:.1f} m/s", r"$v = \val{12 - 25*t:.1f}\,\mathrm{m/s}$"])
def test_a_live_number_does_not_shake_its_label(text):
    scene = scene_of(f"type: text, at: [200, 100], text: '{text}'")
    first, *others = (ink(scene, time) for time in (0, 0.2, 0.48, 0.6, 0.95))
    left, _, right, _ = box(first)
    for other in others:
        for part in slice(0, left + 35), slice(right - 40, None):
            assert np.abs(other[:, part] - first[:, part]).max() < 0.02


@pytest.mark.parametrize("view", ["{x: [-2, 2], y: [-1, 1]}", "{x: [9, -9], y: [-500, 500], stretch: true}"])
def test_no_view_mirrors_or_stretches_text(view):
    in_pixels = drawn("type: text, text: Fig, at: [200, 100]")
    assert np.abs(drawn("type: text, text: Fig", top=f"view: {view}") - in_pixels).max() < 0.02


@pytest.mark.slow
@pytest.mark.parametrize("area", ["top_left", "bottom", "right", "[0, 0, 400, 200]"])
@pytest.mark.parametrize("keys", ["box: true", "rotation: 90°", "scale: 3"])
def test_pinned_text_stays_on_the_screen(area, keys):
    cover = drawn(f"type: text, area: {area}, {keys}, text: 'Many words that need more than a line to say'")
    left, top, right, bottom = box(cover)
    margin = 0 if "[" in area else 7
    assert min(left, top, 400 - right, 200 - bottom) >= margin
    assert cover.sum() > 500


def test_anchor_and_max_width():
    left, top, right, bottom = box(
        drawn("type: text, text: one two three, at: [300, 150], anchor: bottom_right, max_width: 120")
    )
    assert 180 <= left < 295 < right <= 300
    assert 70 < top < 95 < 135 < bottom <= 150


def test_reveal_goes_in_reading_order():
    for words, first_is_left in ("abcdefgh", True), ("אבגדהוזח", False):
        half = drawn(f"type: text, text: {words}, at: [200, 100], reveal: 0.4")
        assert (centroid(half)[0] < 190) if first_is_left else (centroid(half)[0] > 210)


def test_a_halo_lies_behind_the_letters():
    text = "type: text, text: Halo, at: [200, 100]"
    assert np.abs(drawn(f"{text}, stroke: white") - drawn(text)).max() < 0.02
    assert drawn(f"{text}, stroke: black").sum() > 2 * drawn(text).sum()


def test_text_that_reads_the_same_is_not_drawn_again():
    scene = scene_of("type: text, text: a, opacity: 0.5", "type: text, text: '{floor(t*2)}'")
    first, second, third = items(scene, 0, 0.2, 0.7)
    assert first == second
    assert third[0] is first[0]
    assert third[1] is not first[1]


WATCHING = """
import sys, animc
opened = []
sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event in ("open", "os.scandir", "os.listdir") else None)
animc.load({"duration": 1, "objects": [{"type": "circle", "radius": 9}]}).frame()
assert "uharfbuzz" not in sys.modules
animc.load(sys.argv[1]).frame(size=320)
assert "PIL._imagingft" not in sys.modules
print(*(path for path in opened if "font" in path.lower() or path.endswith((".otf", ".ttf", ".ttc"))), sep="\\n")
"""


@pytest.mark.slow
def test_fonts_open_only_for_text_and_never_from_the_system():
    command = [sys.executable, "-c", WATCHING, SCENES / "scripts.yaml"]
    opened = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert any(path.endswith(".otf") for path in opened)
    assert all("-packages" in path or "animc" in Path(path).parts for path in opened)


def test_a_huge_or_tiny_live_number_has_three_digits_and_a_power_of_ten():
    assert live_format_for([6.02214e23, 3e22], "", None).digits(6.02214e23) == "6.02×10²³"
    assert live_format_for([1.602e-19, 3e-19], "", "de").digits(1.602e-19) == "1,60×10⁻¹⁹"
    assert live_format_for([1.602e-19], ".1e", None).digits(1.602e-19) == "1.6e−19"


def test_a_power_of_ten_in_maths_is_set_as_one():
    assert as_latex("1.6×10⁻¹⁹") == r"{\val{1.6}\times10^{\val{−19}}}"
    assert len(lay_out((Maths(as_latex("1.6×10⁻¹⁹")),), TextStyle(size=30)).clusters(1.0)) == 9
