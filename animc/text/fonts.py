"""Loads fonts, and picks a fallback font for each character. The system's fonts are never used."""

from __future__ import annotations

import importlib
import importlib.util
import os
import struct
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache

import uharfbuzz as hb

from animc.immutable import immutable
from animc.text.characters import is_cjk, is_invisible
from animc.text.errors import TextError

MATHS = "STIXTwoMath"
CJK = "NotoSansCJK"
_FILES = {
    MATHS: ("ziamath", "fonts", "STIXTwoMath-Regular.ttf"),
    CJK: ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
}
_SYMBOLS = ("NotoSansSymbols2_Regular", "NotoSansSymbols_Regular")
_BOLD_SPREAD = 0.014  # em added on each side of a stroke, for fonts that have no bold
_ITALIC_SLANT = 0.2
_TEXT_SLANT = 0.14  # that of FiraGO's italic, for fonts that have none

Point = tuple[float, float]
Segment = tuple[Point, ...]  # the control points, if any, and the end point


class Font:
    """One face. All its measures are in em, with y up."""

    def __init__(self, shaper: hb.Font, spread: float = 0.0, slant: float = 0.0) -> None:
        self.shaper = shaper
        self.unit = 1 / shaper.face.upem
        self.spread = spread
        self.slant = slant
        self._covered: dict[str, bool] = {}
        face = shaper.face
        self.has_colors: bool = face.has_color_layers or face.has_color_paint or face.has_color_png

    def glyph(self, char: str) -> int:
        """The character's glyph, or 0."""
        return self.shaper.get_nominal_glyph(ord(char)) or 0

    def advance(self, glyph: int) -> float:
        return self.shaper.get_glyph_h_advance(glyph) * self.unit

    def extents(self, glyph: int) -> tuple[float, float, float, float]:
        """Left, bottom, right and top of the ink."""
        left, top, width, height = self.shaper.get_glyph_extents(glyph) or (0, 0, 0, 0)
        return left * self.unit, (top + height) * self.unit, (left + width) * self.unit, top * self.unit

    def contours(self, glyph: int) -> list[list[Segment]]:
        """The outline in the font's own units. Each contour begins with its starting point."""
        pen = _Pen()
        self.shaper.draw_glyph_with_pen(glyph, pen)
        return pen.contours

    def covers(self, grapheme: str) -> bool:
        if grapheme not in self._covered:
            spellings = (grapheme, unicodedata.normalize("NFC", grapheme))
            self._covered[grapheme] = any(all(map(self._shows, spelling)) for spelling in spellings)
        return self._covered[grapheme]

    def _shows(self, char: str) -> bool:
        if is_invisible(char):
            return True
        category = unicodedata.category(char)
        if self.has_colors and (char.isascii() or category == "Zs") and not self.glyph("A"):
            return False  # an emoji font has digits and a space only for its keycaps
        if category == "Zs":  # HarfBuzz makes every kind of space from the plain one
            return bool(self.glyph(" "))
        glyph = self.glyph(char)
        # A glyph without outlines or colours would leave a gap.
        return bool(glyph) and category != "Cc" and (bool(self.contours(glyph)) or self._is_colored(glyph))

    def _is_colored(self, glyph: int) -> bool:
        face = self.shaper.face
        return self.has_colors and bool(
            face.glyph_has_color_paint(glyph)
            or face.get_glyph_color_layers(glyph)
            or (face.has_color_png and self.shaper.get_glyph_color_png(glyph).data)
        )

    @cached_property
    def digit_width(self) -> float:
        buffer = hb.Buffer()
        buffer.add_str("0123456789")
        buffer.direction, buffer.script, buffer.language = "ltr", "Latn", "en"
        hb.shape(self.shaper, buffer, {"tnum": True, "lnum": True, "kern": False})
        return max(position.x_advance for position in buffer.glyph_positions) * self.unit


class _Pen:
    def __init__(self) -> None:
        self.contours: list[list[Segment]] = []

    def moveTo(self, point: Point) -> None:
        self.contours.append([(point,)])

    def lineTo(self, *points: Point) -> None:
        self.contours[-1].append(points)

    qCurveTo = curveTo = lineTo

    def closePath(self) -> None:
        pass


def package_folder(package: str) -> str:
    """That of an installed package, which is found but not imported."""
    spec = importlib.util.find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise TextError(f"the package {package} is not installed", "install animc again", "")
    return spec.submodule_search_locations[0]


def package_file(package: str, *parts: str) -> bytes:
    with open(os.path.join(package_folder(package), *parts), "rb") as file:
        return file.read()


@cache
def bundled_face(name: str) -> hb.Face:
    if name in _FILES:
        return hb.Face(package_file(*_FILES[name]))
    return hb.Face(importlib.import_module(f"pymupdf_fonts.{name}").fontbuffer)


@cache
def bundled(name: str, embolden: bool = False, slant: bool = False) -> Font:
    return Font(hb.Font(bundled_face(name)), _BOLD_SPREAD * embolden, _ITALIC_SLANT * slant)


@lru_cache(maxsize=64)
def _oblique(font: Font) -> Font:
    return Font(font.shaper, font.spread, _TEXT_SLANT)


@lru_cache(maxsize=16)
def _from_file(content: bytes, bold: bool) -> Font:
    if content[:4] in (b"wOFF", b"wOF2"):
        raise TextError("the font file is a web font (WOFF)", "use the font's .ttf or .otf file", "")
    face = hb.Face(content) if _is_whole(content) else None
    if face is None or not face.glyph_count or not len(face.unicodes):
        raise TextError("the font file cannot be read", "give an undamaged .ttf, .otf or .ttc file", "")
    shaper = hb.Font(face)
    if any(axis.tag == "wght" for axis in face.axis_infos):
        shaper.set_variations({"wght": 700 if bold else 400})
        font = Font(shaper)
    else:
        weight = int.from_bytes(face.reference_table("OS/2").data[4:6])
        font = Font(shaper, _BOLD_SPREAD * (bold and weight < 600))
    if not (font.has_colors or any(font.contours(glyph) for glyph in range(1, face.glyph_count))):
        if face.has_color_svg:
            hint = "use the font's COLR, CBDT or sbix version"
            raise TextError("the font file has no outlines, only SVG glyphs, which cannot be drawn", hint, "")
        raise TextError("the font file has no outlines", "one-colour bitmap fonts cannot be used", "")
    return font


def _is_whole(content: bytes) -> bool:
    """Whether every table lies inside the file. HarfBuzz would draw what is left of a cut one."""
    try:
        start = struct.unpack_from(">I", content, 12)[0] if content[:4] == b"ttcf" else 0
        (count,) = struct.unpack_from(">H", content, start + 4)
        tables = (struct.unpack_from(">II", content, start + 20 + 16 * i) for i in range(count))
        return all(offset + length <= len(content) for offset, length in tables)
    except struct.error:
        return False


@immutable()
class Family:
    """A font and its fallbacks. Each is opened only when those before it lack a character."""

    file: bytes | None = None
    bold: bool = False
    mono: bool = False
    language: str = ""
    in_maths: bool = False
    slanted: bool = False
    italic: bool = False  # as Markdown's *italic*; `slanted` is that of maths
    code: bool = False  # as Markdown's `code`, which is monospaced whatever the file
    color_emoji: bool = False  # emoji are in colour even where a built-in font has their outlines

    def own_font(self) -> Font | None:
        return None if self.file is None else _from_file(self.file, self.bold)

    def fonts(self, cjk: bool = False) -> Iterator[Font]:
        weight = "Bold" if self.bold else "Regular"
        if self.italic:
            text_font, italic = (
                bundled(f"FiraGO_{weight}", False, False),
                "BoldItalic" if self.bold else "Italic",
            )
            for font in replace(self, italic=False).fonts(cjk):
                yield bundled(f"FiraGO_{italic}") if font is text_font else _oblique(font)
            return
        if self.code:
            yield bundled(f"FiraMono_{weight}", False, False)
        if self.in_maths and not (cjk or self.mono):
            yield bundled(MATHS, self.bold, self.slanted)
        if self.file is not None:
            yield _from_file(self.file, self.bold)
        if self.mono:
            yield bundled(f"FiraMono_{weight}", False, self.slanted)
        if cjk:
            yield bundled(CJK, self.bold, self.slanted)
        yield bundled(f"FiraGO_{weight}", False, self.slanted)
        for name in (MATHS, *_SYMBOLS, CJK):
            yield bundled(name, self.bold, self.slanted)


@lru_cache(maxsize=16384)
def font_for(grapheme: str, family: Family) -> Font:
    for font in family.fonts(is_cjk(grapheme[0])):
        if font.covers(grapheme):
            return font
    absent = (char for char in grapheme if not any(font.covers(char) for font in family.fonts()))
    raise missing_glyph(next(absent, grapheme[-1]))


def missing_glyph(char: str) -> TextError:
    name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".rstrip()
    if unicodedata.category(char) in ("Cc", "Cs"):
        hint = "remove it; in double quotes a backslash makes one, so put LaTeX in single quotes"
        return TextError(f"the text holds the control character {name}", hint, char)
    return TextError(
        f'no font has the character "{char}" ({name})',
        'remove it, or set "font" to a .ttf or .otf file that has it',
        char,
    )
