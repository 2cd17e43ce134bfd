import io
import sys
import zipfile

import pytest
from PIL import Image

import animc
from animc.encode.deck import Slide, write_deck

pptx = pytest.importorskip("pptx")
SCENE = {"duration": 0.2, "size": "160x90", "objects": [{"type": "circle", "at": ["400*t", 45], "radius": 9}]}


def gif(size):
    file = io.BytesIO()
    Image.new("P", size).save(file, "GIF")
    return file.getvalue()


def test_a_slide_has_the_title_and_the_looping_gif(tmp_path):
    scene = animc.load({**SCENE, "title": "Wurf"})
    (slide,) = pptx.Presentation(str(scene.render(tmp_path / "a.pptx").path)).slides
    title, picture = slide.shapes
    assert (title.text, picture.element.nvPicPr.cNvPr.get("descr")) == ("Wurf", "Wurf")
    assert picture.image.blob == scene.render(tmp_path / "a.gif").path.read_bytes()
    assert Image.open(io.BytesIO(picture.image.blob)).info["loop"] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.gif", "a.pptx"]


def test_pictures_keep_their_shape_below_the_title(tmp_path):
    sizes = [(160, 90), (20, 200), (900, 30)]
    write_deck(tmp_path / "a.pptx", [Slide("Title", gif(size), "") for size in sizes])
    deck = pptx.Presentation(str(tmp_path / "a.pptx"))
    for slide, (width, height) in zip(deck.slides, sizes, strict=True):
        title, picture = slide.shapes
        assert picture.width / picture.height == pytest.approx(width / height, rel=1e-4)
        assert title.top + title.height <= picture.top < deck.slide_height - picture.height
        assert 0 < picture.left < deck.slide_width - picture.width


def test_text_stays_text(tmp_path):
    text = 'זריקה </a:t> & "x" {0} %s'
    write_deck(tmp_path / "a.pptx", [Slide(f"{text}\0\udc80", gif((4, 4)), f"{text}\x1b")])
    title, picture = pptx.Presentation(str(tmp_path / "a.pptx")).slides[0].shapes
    assert title.text == picture.element.nvPicPr.cNvPr.get("descr") == text
    assert 'rtl="1"' in title.element.xml


def test_the_bytes_depend_on_the_slides_alone(tmp_path):
    (tmp_path / "any name.gif").write_bytes(gif((4, 4)))
    write_deck(tmp_path / "a.pptx", [Slide("A", gif((4, 4)), "B")])
    write_deck(tmp_path / "b.pptx", [Slide("A", tmp_path / "any name.gif", "B")])
    assert (tmp_path / "a.pptx").read_bytes() == (tmp_path / "b.pptx").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.pptx") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
    about = pptx.Presentation(str(tmp_path / "a.pptx")).core_properties
    assert (about.modified.year, about.author, about.last_modified_by) == (1980, "", "")


def test_a_missing_extra_is_named_before_anything_is_drawn(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pptx", None)
    with pytest.raises(animc.AnimcError, match='install "python-pptx>='):
        animc.load({**SCENE, "background": "rgb(1/t, 0, 0)"}).render(tmp_path / "a.pptx")
    assert not list(tmp_path.iterdir())
