"""The forms that the keys of many object types share, and the names of anchors."""

from __future__ import annotations

from animc.schema.forms import Choice, Kind, Named, SignalForm

# Each name as shares of the width and the height, from the top left.
ANCHORS = {
    "center": (0.5, 0.5),
    "left": (0.0, 0.5),
    "right": (1.0, 0.5),
    "top": (0.5, 0.0),
    "bottom": (0.5, 1.0),
    "top_left": (0.0, 0.0),
    "top_right": (1.0, 0.0),
    "bottom_left": (0.0, 1.0),
    "bottom_right": (1.0, 1.0),
}
ANCHOR = Choice(*ANCHORS)
AREA = Choice(*ANCHORS, otherwise=SignalForm(Kind.AREA))
POINT = SignalForm(Kind.POINT)
EXTENT = SignalForm(Kind.LENGTH, least=0)
PAINT = SignalForm(Kind.PAINT)
SHARE = SignalForm(Kind.NUMBER, least=0, most=1)
STROKE_WIDTH = SignalForm(Kind.PIXELS, least=0)
TEXT = SignalForm(Kind.TEXT)
MARKDOWN_TEXT = SignalForm(Kind.TEXT)  # which is Markdown if its object has `markdown: true`
PIECE_COLORS = Named(SignalForm(Kind.COLOR))  # pieces of text, each with its colour
NAMED_POINTS = Named(SignalForm(Kind.POINT, constant=True))
FONT_SIZE = SignalForm(Kind.PIXELS, least=0)
SIZE = SignalForm(Kind.SIZE, least=0)
TARGET = SignalForm(Kind.TARGET)
REFERENCE = SignalForm(Kind.TARGET)  # an object itself, and not its box; see `Spec.references`
