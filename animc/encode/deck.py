"""A PowerPoint deck with a title and a GIF on each slide."""

from __future__ import annotations

import io
import unicodedata
import zipfile
from collections.abc import Sequence
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from animc.diagnostics import InputError
from animc.install_hints import EXTRAS, install_hint
from animc.lazy_regex import regex

_POINT = 12_700  # in the format's own units
_WIDTH, _HEIGHT = 960 * _POINT, 540 * _POINT
_MARGIN = 24 * _POINT
_TITLE_HEIGHT = 66 * _POINT
_TITLE_ONLY = 5  # among the template's layouts
_NO_DATE = datetime(1980, 1, 1)  # the earliest that a ZIP file can hold
_NOT_XML = regex("[\0-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Slide(NamedTuple):
    title: str
    gif: bytes | Path
    alt_text: str


def require_slides() -> None:
    if find_spec("pptx") is None:
        hint = install_hint(EXTRAS["slides"])
        raise InputError("a .pptx file needs python-pptx, which is not installed", hint=hint)


def write_deck(path: Path, slides: Sequence[Slide]) -> None:
    """The same slides always give the same bytes. The caller sees to it that the file appears whole."""
    require_slides()
    deck = _empty_deck(_plain(slides[0].title) if len(slides) == 1 else "")
    for slide in slides:
        page = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
        _set_title(page.shapes.title, _plain(slide.title))
        _add_picture(page, slide)
    dated = io.BytesIO()
    deck.save(dated)
    # Not compressed: GIFs gain little, and builds of zlib differ in their bytes.
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(path, "w") as archive:
        for name in source.namelist():
            entry = zipfile.ZipInfo(name, _NO_DATE.timetuple()[:6])
            entry.create_system = 0
            archive.writestr(entry, source.read(name))


def _plain(text: str) -> str:
    return _NOT_XML.sub(" ", text).strip()


def _empty_deck(title: str) -> Any:
    """The library's 4:3 template made 16:9, without its author, dates and thumbnail."""
    from pptx import Presentation

    deck: Any = Presentation()
    for page in (*deck.slide_layouts, deck.slide_master):
        for shape in page.placeholders:
            if shape.element.spPr.xfrm is not None:  # others take their place from the master
                shape.left, shape.width = (x * _WIDTH // deck.slide_width for x in (shape.left, shape.width))
    deck.slide_width, deck.slide_height = _WIDTH, _HEIGHT
    deck.element.sldSz.attrib.pop("type", None)
    about = deck.core_properties
    about.title, about.last_modified_by, about.comments = title[:255], "", ""
    about.created = about.modified = _NO_DATE
    for owner in (deck.part.package, deck.part):
        for key, relation in list(owner._rels.items()):
            if relation.reltype.endswith(("/thumbnail", "/printerSettings")):
                owner.drop_rel(key)
    return deck


def _set_title(shape: Any, title: str) -> None:
    shape.left, shape.top = _MARGIN, _MARGIN // 2
    shape.width, shape.height = _WIDTH - 2 * _MARGIN, _TITLE_HEIGHT
    paragraph = shape.text_frame.paragraphs[0]
    run = paragraph.add_run()
    cells = sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in title)
    run.text, run.font.size = title, (32 if cells <= 50 else 22 if cells <= 140 else 14) * _POINT
    directions = (unicodedata.bidirectional(letter) for letter in title)
    if next((each for each in directions if each in ("L", "R", "AL")), "L") != "L":
        paragraph._p.get_or_add_pPr().set("rtl", "1")


def _add_picture(page: Any, slide: Slide) -> None:
    gif = slide.gif if isinstance(slide.gif, bytes) else slide.gif.read_bytes()
    picture = page.shapes.add_picture(io.BytesIO(gif), 0, 0)
    width, height = picture.image.size
    top = _MARGIN // 2 + _TITLE_HEIGHT
    room = _HEIGHT - _MARGIN - top
    scale = min((_WIDTH - 2 * _MARGIN) / width, room / height)
    picture.width, picture.height = round(width * scale), round(height * scale)
    picture.left, picture.top = (_WIDTH - picture.width) // 2, top + (room - picture.height) // 2
    picture.element.nvPicPr.cNvPr.set("descr", _plain(slide.alt_text))
