"""Every font that can be drawn with is credited."""

from pathlib import Path

from animc.text import fonts


def test_every_bundled_font_is_credited_by_its_own_name():
    credits = (Path(__file__).parents[2] / "docs" / "credits.md").read_text(encoding="utf-8")
    for name in (*fonts._FILES, *fonts._SYMBOLS, "FiraGO_Regular", "FiraMono_Regular"):
        assert fonts.bundled_face(name).get_name(1) in credits
