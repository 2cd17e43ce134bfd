"""The keys of the box behind a text."""

from __future__ import annotations

from animc.schema.common_forms import PAINT, STROKE_WIDTH
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import NumberKey, PaintKey
from animc.schema.spec import Spec


class TextBoxSpec(Spec):
    """A box behind text."""

    fill = PaintKey(PAINT, "By default the theme's paper.")
    stroke = PaintKey(PAINT, "Its border.")
    stroke_width = NumberKey(STROKE_WIDTH, "The width of its border.")
    padding = NumberKey(SignalForm(Kind.PIXELS, least=0), "Room around the text.")
    corner = NumberKey(SignalForm(Kind.PIXELS, least=0), "The radius of its corners.")
