"""Decomposed letters, scripts without spaces, and Chinese without a language."""

import random
import unicodedata
from itertools import accumulate

import numpy as np
import pytest

from animc.pipeline.loaded_scene import load_scene
from animc.text.characters import chinese_only
from animc.text.fonts import Family
from animc.text.layout import Maths, TextStyle, Words, lay_out
from animc.text.paragraph import lay_out_paragraph
from animc.text.words import word_starts
from tests.compose.on_black import ink


def outline(piece, **style):
    return lay_out((piece,), TextStyle(30, **style)).path().points


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    "text",
    ["물체의 속도", "Größe über Å", "Tiếng Việt", "ταχύτητα", "ёлка и май", "がぎぐ パン", "آب", "a ≠ b"],
)
@pytest.mark.parametrize("max_width", [None, 70])
def test_decomposed_words_are_drawn_as_composed_ones(text, max_width):
    assert decomposed(text) != text
    expected = outline(Words(text), max_width=max_width)
    assert np.array_equal(outline(Words(decomposed(text)), max_width=max_width), expected)


def test_any_korean_syllables():
    text = "".join(map(chr, random.Random(1).sample(range(0xAC00, 0xD7A4), 60)))
    assert np.array_equal(outline(Words(decomposed(text))), outline(Words(text)))


@pytest.mark.parametrize("latex", [r"v_{물체} + \text{속력 über}", "a ≠ b", "F_{упругий}"])
def test_decomposed_maths(latex):
    assert np.array_equal(outline(Maths(decomposed(latex))), outline(Maths(latex)))


def test_composing_swaps_no_letter():
    assert not np.array_equal(outline(Words("\ufa19か\u3099")), outline(Words("\u795eが")))
    for kind in (Words, Maths):  # the x stays in its font, and in italics
        plain = outline(kind("x"))
        assert np.array_equal(outline(kind("x\u0307"))[: len(plain)], plain)


def test_a_decomposed_caption_is_drawn_and_written_as_a_composed_one():
    text = "물체는공기저항이없으면같은가속도로떨어진다 für"
    composed, loose = ({"captions": [{"start": 0, "text": each}]} for each in (text, decomposed(text)))
    theme = {"font_size": 14}
    assert (ink([], theme=theme, **loose) == ink([], theme=theme, **composed)).all()
    assert load_scene({"duration": 1, **loose}, {}).narration.subtitles()[0].text == text


def lines_of(text, ems):
    """Each line's text, found from the number of clusters in it."""
    lines, start = [], 0

    def count(words):
        return len(lay_out_paragraph([words], Family()).lines[0].units)

    for line in lay_out_paragraph([text], Family(), ems).lines:
        end = max(n for n in range(start + 1, len(text) + 1) if count(text[start:n]) == len(line.units))
        lines.append(text[start:end])
        start = end + (text[end : end + 1] == " ")
    return lines


@pytest.mark.slow
@pytest.mark.parametrize(
    "syllables",
    [
        "วัต-ถุ-ทุก-ชนิด-ตก-ลง-สู่-พื้น-ด้วย-ความ-เร่ง-เท่า-กัน-เมื่อ-ไม่-มี-แรง-ต้าน-ของ-อา-กาศ-มา-กระ-ทำ-ต่อ-วัต-ถุ",
        "กฎ-ข้อ-ที่-สอง-ของ-นิว-ตัน-กล่าว-ว่า-แรง-เท่า-กับ-มวล-คูณ-ความ-เร่ง",
        "ความ-เร็ว-คือ-9.81-เมตร-(ต่อ-วิ-นา-ที)-ใน-ที่-ต่างๆ",
    ],
)
def test_thai_never_breaks_inside_a_syllable(syllables):
    text, bounds = syllables.replace("-", ""), set(accumulate(map(len, syllables.split("-"))))
    for ems in (2.5, 3, 4, 5, 6, 7, 8, 9, 10, 10.7, 12, 14):
        lines = lines_of(text, ems)
        assert "".join(lines) == text
        assert len(lines) > 1
        assert set(accumulate(map(len, lines))) <= bounds, lines
        assert ems < 5 or max(line.width for line in lay_out_paragraph([text], Family(), ems).lines) <= ems


def test_thai_breaks_at_a_space_where_it_can():
    assert lines_of("แรงต้านของอากาศ ความเร่งเท่ากัน", 12) == ["แรงต้านของอากาศ", "ความเร่งเท่ากัน"]


@pytest.mark.parametrize(
    "syllables",
    ["ພາ-ສາ-ລາວ-ເປັນ-ພາ-ສາ-ທາງ-ການ", "ភា-សា-ខ្មែរ-ជា-ភា-សា-ផ្លូវ-ការ។", "မြန်-မာ-ဘာ-သာ-စ-ကား-သည်-ရုံး-သုံး-ဖြစ်-သည်။"],
)
def test_lao_khmer_and_myanmar_have_words(syllables):
    starts = set(word_starts(syllables.replace("-", "")))
    assert len(starts) >= 2
    assert starts <= set(accumulate(map(len, syllables.split("-"))))


def test_a_long_thai_caption_wraps_and_keeps_its_size():
    def height(text):
        cover = ink([], size="320x240", theme={"font_size": 20}, captions=[{"start": 0, "text": text}])
        return np.ptp(cover.any(axis=1).nonzero()[0])

    long = "วัตถุทุกชนิดตกลงสู่พื้นด้วยความเร่งเท่ากันเมื่อไม่มีแรงต้านของอากาศมากระทำต่อวัตถุ"
    assert height(long) > 2 * height("วัตถุ")


def notices(scene):
    return [each for each in load_scene({"duration": 1, **scene}, {}).warnings if each.severity == "notice"]


def saying(text, **keys):
    return {"objects": [{"type": "text", "text": text}], **keys}


@pytest.mark.parametrize(
    ("scene", "language"),
    [
        (saying("直线 骨 角度 时间 将 门 关系，。"), "zh"),
        (saying("时间", language="en"), "zh"),
        (saying(r"$t_\text{时间}$"), "zh"),
        (saying("{name}", params={"name": {"text": "时间"}}), "zh"),
        (saying("請說明"), "zh-Hant"),
        ({"captions": [{"start": 0, "text": "时间"}, {"start": 0.5, "text": "关系"}]}, "zh"),
        ({"objects": [{"type": "plot", "series": [{"y": "t", "label": "时间"}]}]}, "zh"),
        ({"parts": [{"title": "时间", "scene": {"duration": 1}}]}, "zh"),
        ({"parts": [{"scene": {"duration": 1, **saying("时间")}}]}, "zh"),
    ],
)
def test_chinese_without_its_language_gets_one_notice(scene, language):
    (notice,) = notices(scene)
    assert f'"language: {language}"' in notice.hint
    assert notices(scene | {"language": language}) == []


def test_the_notice_comes_out_of_an_inner_scene(tmp_path):
    (tmp_path / "inner.yaml").write_text(
        "duration: 1\nobjects: [{type: text, text: 速度与时间}]", encoding="utf-8"
    )
    (tmp_path / "outer.yaml").write_text(
        "duration: 1\nobjects: [{type: scene, file: inner.yaml}]", encoding="utf-8"
    )
    (notice,) = load_scene(tmp_path / "outer.yaml", {}).warnings
    assert notice.span.source.name.endswith("inner.yaml")
    assert notice.span.column == 33


def test_japanese_gets_no_notice():
    both_levels = (bytes([row, cell]) for row in range(0xB0, 0xF4) for cell in range(0xA1, 0xFF))
    kanji = "".join(code.decode("euc_jp", "ignore") for code in both_levels)
    assert len(kanji) > 6000
    for text in (
        kanji[::12],
        "直線 骨 角度 時間 国 学 体 点 数",
        "髙橋 山﨑 深圳",
        "中国語では时间と書く",
        "설명(說明)",
    ):
        assert notices(saying(text)) == []
    assert not any(map(chinese_only, kanji))
    assert notices(saying("时间", language="ja")) == []
    assert notices(saying("{a}", strings={"en": {"a": "time"}, "zh": {"a": "时间"}})) == []
