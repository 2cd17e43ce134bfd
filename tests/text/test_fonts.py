import hashlib
import struct
import subprocess
import sys
import unicodedata

import pytest

from animc.text.fonts import CJK, MATHS, bundled_face, package_file
from animc.text.layout import Maths, TextError, TextStyle, Words, lay_out

HASHES = {
    "FiraGO_Regular": "495901c0c608ea265f4c31aa2a4c7a31",
    "FiraGO_Bold": "ab720753c39073556260ebbaee7e7af8",
    "FiraMono_Regular": "1783904b9a03d1852ed185549d74526d",
    "FiraMono_Bold": "12b994171a99952fead7756658dfcf3d",
    "NotoSansSymbols2_Regular": "76b6a7b09dae28704c061710e1fcd42d",
    "NotoSansSymbols_Regular": "c7591ff5fac35caa7845566d7376b7f7",
    MATHS: "8f42cb183a85043a4dc3f8e41ac3821e",
    CJK: "68a3fc98800b2a27b371f2fb79991daf",
}


@pytest.mark.parametrize("name", HASHES)
def test_fonts_are_the_pinned_ones(name):
    assert hashlib.sha256(bundled_face(name).blob.data).hexdigest()[:32] == HASHES[name]


def test_the_symbol_table_is_the_pinned_one():
    table = package_file("latex2mathml", "unimathsymbols.txt")
    assert hashlib.sha256(table).hexdigest()[:32] == "74ef8954efaf01dc1fb131313ef6d7f7"


def test_this_python_agrees_on_every_character_of_the_fonts():
    chars = map(chr, sorted({code for name in HASHES for code in bundled_face(name).unicodes}))
    facts = " ".join(unicodedata.bidirectional(char) + unicodedata.category(char)[0] for char in chars)
    assert hashlib.sha256(facts.encode()).hexdigest()[:32] == "8489caea40c10ab8da7d4fce3af9c576"


@pytest.mark.slow
def test_latin_text_opens_one_font_and_no_maths():
    script = """
import sys
from animc.text.fonts import bundled_face
from animc.text.layout import TextStyle, Words, lay_out
lay_out((Words("Gr\\xf6\\xdfe\\u202f= \\u22125 m/s\\xb2"),), TextStyle(20)).path()
print(bundled_face.cache_info().currsize, [name for name in sys.modules if "maths" in name or "zia" in name])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "1 []"


def width(text, **style):
    return lay_out((Words(text),), TextStyle(1000, **style)).width


def content(name=MATHS):
    return bundled_face(name).blob.data


def test_a_font_file_comes_first_and_ours_fill_its_gaps():
    assert width("iii", font=content("FiraMono_Regular")) == pytest.approx(1800)
    assert width("שלום", font=content()) == width("שלום")


def test_a_collection_gives_its_first_font():
    font = bytearray(content("FiraMono_Regular"))
    for table in range(struct.unpack_from(">H", font, 4)[0]):
        at = 20 + 16 * table
        struct.pack_into(">I", font, at, struct.unpack_from(">I", font, at)[0] + 16)
    collection = struct.pack(">4sIII", b"ttcf", 0x10000, 1, 16) + bytes(font)
    assert width("iii", font=collection) == pytest.approx(1800)


@pytest.mark.parametrize("cut", [b"", b"not a font at all" * 9, b"wOF2" + bytes(99), bytes(999), 50_000])
@pytest.mark.parametrize("piece", [Words(""), Maths("x")])
def test_an_unreadable_font_is_an_error(cut, piece):
    with pytest.raises(TextError, match="font file"):
        lay_out((piece,), TextStyle(20, font=content()[:cut] if isinstance(cut, int) else cut))


@pytest.mark.parametrize("piece", [Words("a ᚠ"), Maths("a+ᚠ"), Maths(r"\text{a ᚠ}")])
def test_a_missing_glyph_is_named(piece):
    with pytest.raises(TextError, match=r"U\+16A0 RUNIC LETTER FEHU") as caught:
        lay_out((piece,), TextStyle(20))
    assert caught.value.culprit == "ᚠ"


@pytest.mark.parametrize("char", ["\x00", "\x0c", "\ud800", "\ufffc", "\U000e0fff"])
def test_what_is_not_text_is_an_error(char):
    with pytest.raises(TextError, match=f"{ord(char):04X}"):
        width("a" + char)
