from fractions import Fraction

import numpy as np
import pytest

from animc.diagnostics import InputError
from animc.text.maths.plain import plain_maths
from tests.fake_scene import describe, ffmpeg
from tests.lesson.lessons import frame, load_lesson, rendered, write

# It reaches its apex, 5 m up, at t = 1.
THROW = r"""
    size: 320x180
    fps: 10
    duration: 4
    hold: 1
    model: {y'': -10, y'(0): 10}
    events: [{id: apex, when: y' < 0, pause: 2}, {id: never, when: y > 6}]
    strings: {en: {top: 'Top: {y:.1f} m'}, de: {top: 'Oben: {y:.1f} m'}}
    captions:
      - {start: apex.time, end: apex.time + 2, text: "{top}"}
      - {start: never.time, text: Not shown}
      - {start: 3.5, end: 4.5, text: '$\alpha = \val{t:.1f}$'}
"""
MARKUP = r"<b>a</b> & b --> {\an8} \N &lt;"


def shows_caption(scene, time):
    return bool((frame(scene, time)[150:, :, :3] < 80).any())


@pytest.mark.slow
def test_captions_follow_events_and_run_through_the_hold(tmp_path):
    scene = load_lesson(tmp_path, THROW)
    shown = [time / 10 for time in range(50) if shows_caption(scene, time / 10)]
    assert shown == [time / 10 for time in [*range(10, 30), *range(35, 45)]]


def test_subtitle_files_shift_with_parts_and_stretches(tmp_path):
    write(tmp_path, "throw.yaml", THROW)
    text = "parts: [{scene: throw.yaml, title: A}]\ncaptions: [{start: 0, end: 2, text: Hallo}]"
    lesson = load_lesson(tmp_path, text, language="de")
    assert rendered(lesson, tmp_path / "a.srt").path.read_text(encoding="utf-8") == (
        "1\n00:00:00,000 --> 00:00:02,000\nHallo\n\n"
        "2\n00:00:03,500 --> 00:00:05,500\nOben: 5,0 m\n\n"
        "3\n00:00:06,000 --> 00:00:07,000\nα = 1,5\n\n"
    )
    stretch = rendered(lesson, tmp_path / "a.vtt", start=Fraction(4), end=Fraction(5))
    assert stretch.path.read_bytes() == b"WEBVTT\n\n00:00:00.000 --> 00:00:01.000\nOben: 5,0 m\n\n"


def test_a_caption_without_an_end_lasts_until_the_next(tmp_path):
    scene = load_lesson(tmp_path, "duration: 5\ncaptions: [{start: 3, text: b}, {start: 1, text: a}]")
    assert scene.narration.subtitles() == [(1, 3, "a"), (3, 5, "b")]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_a_track_takes_the_place_of_drawing(tmp_path, name):
    scene = load_lesson(tmp_path, THROW + "    subtitles: track", language="de")
    assert not shows_caption(scene, 2)
    path = rendered(scene, tmp_path / name, size=64, start=Fraction(1, 2)).path
    assert "Subtitle" in describe(path)
    track = ffmpeg(path, "-map", "0:s", "-f", "webvtt").stdout.decode()
    assert "00:00.500 --> 00:02.500\nOben: 5,0 m" in track
    assert "00:03.000 --> 00:04.000\nα = 1,5" in track


def test_a_format_without_a_track_says_so(tmp_path):
    scene = load_lesson(tmp_path, THROW + "    subtitles: track")
    assert "no subtitle track" in rendered(scene, tmp_path / "a.gif", size=64).notices[0]


@pytest.mark.slow
def test_text_stays_text(tmp_path):
    scene = load_lesson(
        tmp_path,
        "duration: 1\nsize: 64x36\nsubtitles: track\ncaptions: [{start: 0, text: '{words}'}]\n"
        "params: {words: {text: x}}",
        words=f"{MARKUP}\n\n2",
    )
    assert rendered(scene, tmp_path / "a.vtt").path.read_text(encoding="utf-8").splitlines()[3:5] == [
        r"&lt;b&gt;a&lt;/b&gt; &amp; b --&gt; {\an8} \N &amp;lt;",
        "2",
    ]
    srt = rendered(scene, tmp_path / "a.srt").path.read_text(encoding="utf-8")
    assert (srt.count("-->"), srt.count("<b>"), srt.count("{\\")) == (1, 0, 0)
    track = ffmpeg(rendered(scene, tmp_path / "a.mp4").path, "-map", "0:s", "-c", "copy", "-f", "data").stdout
    assert f"{MARKUP}\n2" in track.decode().replace("\u2060", "")


@pytest.mark.slow
def test_a_long_caption_wraps_inside_the_picture(tmp_path):
    dark = frame(
        load_lesson(tmp_path, f"duration: 1\ncaptions: [{{start: 0, text: {'many words ' * 60}}}]"), 0
    )
    rows, columns = np.nonzero(dark[..., 0] < 80)
    assert 720 * 0.6 < rows.min() < rows.max() < 710
    assert 30 < columns.min() < columns.max() < 1250


def test_wrapped_lines_are_about_equal(tmp_path):
    picture = frame(load_lesson(tmp_path, f"duration: 1\ncaptions: [{{start: 0, text: {'word ' * 16}}}]"), 0)
    rows, columns = np.nonzero(picture[..., 0] < 80)
    assert 80 < np.ptp(rows) < 100
    assert np.ptp(columns) < 700


@pytest.mark.parametrize(
    ("caption", "message"),
    [
        ("{start: 2, end: 1, text: a}", "ends at 1 s"),
        ("{start: t, text: a}", "must not change"),
        ("{start: -1, text: a}", "at least 0"),
        ("{start: 0}", '"text" is missing'),
        (r"{start: 0, text: '$\frak{a$'}", ""),
    ],
)
def test_mistakes_are_located(tmp_path, caption, message):
    with pytest.raises(InputError) as caught:
        load_lesson(tmp_path, f"duration: 3\ncaptions:\n- {caption}").narration.check()
    assert message in caught.value.diagnostics[0].message
    assert caught.value.diagnostics[0].span.line == 3


def test_a_subtitle_file_needs_captions(tmp_path):
    with pytest.raises(InputError, match="no captions"):
        rendered(load_lesson(tmp_path, "duration: 1"), tmp_path / "a.srt")


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\frac{v_0^2}{2g}", "v₀²/(2g)"),
        (r"\frac12 m v^2", "1/2 m v²"),
        (r"\frac{a+b}{c}", "(a+b)/c"),
        (r"\sqrt{2gh}", "√(2gh)"),
        (r"v_x = v\cos\alpha", "v_x = v cos α"),
        (r"\val{-1.5}\,\mathrm{m/s}", "-1.5 m/s"),
        (r"\left(x\right)^{n+k} 30^\circ", "(x)^(n+k) 30°"),
        (r"E_\text{kin}", "E_kin"),
        (r"a \not= b \not\in M", "a ≠ b ∉ M"),
        (r"\binom{5}{2} = {5 \choose 3}", "C(5, 2) = C(5, 3)"),
        (r"{a+1 \over 2} + 3", "(a+1)/2 + 3"),
        (r"7 \bmod 3 \equiv 1 \pmod{3}", "7 mod 3 ≡ 1 (mod 3)"),
        (r"f \overset{!}{=} 0", "f = (!) 0"),
        (r"\vphantom{X}\underline{y}\operatorname*{arg}", "yarg"),
        (r"\overline{AB} + \overrightarrow{CD}", "A\u0305B\u0305 + CD\u20d7"),
    ],
)
def test_maths_in_plain_characters(latex, plain):
    assert plain_maths(latex) == plain
