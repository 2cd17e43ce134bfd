"""The language of a video's tracks, as a player reads it."""

import re
import struct

import pytest

from animc.encode.video.languages import set_quicktime_language, track_language
from tests.fake_scene import describe
from tests.lesson.lessons import load_lesson, rendered, write_tone

LESSON = """
    size: 32x18
    fps: 5
    subtitles: track
    audio: [{file: tone.wav}]
    parts: [{scene: {duration: 0.2, captions: [{start: 0, text: Hi}]}}]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "mp4", "webm"),
    [("de-CH", "deu", "ger"), ("he", "heb", "heb"), ("zh-Hant", "zho", "chi"), ("zu", "zul", "zul")],
)
def test_each_container_names_the_language_in_its_own_spelling(tmp_path, language, mp4, webm):
    write_tone(tmp_path / "tone.wav")
    lesson = load_lesson(tmp_path, LESSON, language=language)
    for name, code in (("a.mp4", mp4), ("a.mov", mp4), ("a.webm", webm)):
        tracks = re.findall(r"\((\w+)\): (Audio|Subtitle)", describe(rendered(lesson, tmp_path / name).path))
        assert tracks == [(code, "Audio"), (code, "Subtitle")], name


@pytest.mark.parametrize(
    ("tag", "terminological", "bibliographic"),
    [
        ("en", "eng", "eng"),
        ("fr", "fra", "fre"),
        ("cy", "cym", "wel"),
        ("nb", "nob", "nob"),
        ("tl", "tgl", "tgl"),
        ("iw", "heb", "heb"),
        ("ger", "deu", "ger"),
        ("deu", "deu", "ger"),
        ("gsw", "gsw", "gsw"),
        ("xx", None, None),
    ],
)
def test_codes_follow_iso_639_2(tag, terminological, bibliographic):
    assert (track_language(tag, "mov"), track_language(tag, "webm")) == (terminological, bibliographic)


def test_a_mov_is_followed_past_a_box_of_64_bit_size(tmp_path):
    def movie(language):
        def box(kind, content):
            return struct.pack(">I", 8 + len(content)) + kind + content

        tracks = (
            box(b"trak", box(b"mdia", box(b"mdhd", bytes(32) + code + bytes(2))))
            for code in (b"..", language)
        )
        return struct.pack(">I4sQ", 1, b"mdat", 20) + b"mdhd" + box(b"moov", b"".join(tracks))

    (tmp_path / "a.mov").write_bytes(movie(b".."))
    set_quicktime_language(tmp_path / "a.mov", range(1, 2), "jpn")
    assert (tmp_path / "a.mov").read_bytes() == movie(b"\x2a\x0e")
