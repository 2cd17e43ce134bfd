"""The card that announces a part of a lesson."""

from __future__ import annotations

from animc.compose.composer import Composer
from animc.evaluate.properties import Evaluator
from animc.evaluate.text_templates import TextFiller, lay_out_plain, placed
from animc.geometry.outlines import rounded_rect
from animc.geometry.path import Affine
from animc.layout.text_fit import fitted
from animc.scenegraph.display_list import Item, Shape

# In px at 720p.
_TITLE_SIZES = (76, 64, 54, 44, 36, 28)
_NUMBER_SIZE = 44
_GAP = 36
_STEP_WIDTH, _STEP_HEIGHT, _STEP_GAP = 72, 8, 12
_MOST_STEPS = 12


def title_card(composer: Composer, place: int) -> list[Item]:
    """The title, with its number above it, and below it a row of bars that shows how far the lesson is."""
    lesson, screen = composer.scene, composer.screen
    assert lesson.inside
    binding, palette = lesson.binding, lesson.inside.palette.get()
    width, height = composer.run.plan.settings.size
    unit = min(binding.theme.get().unit, width / 720)
    parts = lesson.parts["parts"]
    titled = [part for part in parts if "title" in part.values]
    number, accent = titled.index(parts[place]) + 1, palette.accents[0]

    state, lettering = composer.run.at(0.0), TextFiller(binding)
    passage, sizes = (
        int(Evaluator(parts[place].values)(state)["title"]),
        [size * unit for size in _TITLE_SIZES],
    )
    box = 0.8 * width, 0.42 * height
    title = fitted(lettering, passage, lettering.pieces(passage, state), sizes, box, bold=True)
    x, y = width / 2, 0.47 * height
    reach = title.height / 2 + _GAP * unit
    items: list[Item] = [placed(title, (x, y), palette.ink, "center", screen)]
    if len(titled) > 1:
        numeral = lay_out_plain(binding, str(number), size=_NUMBER_SIZE * unit, bold=True)
        items.append(placed(numeral, (x, y - reach + _GAP * unit / 2), accent, "bottom", screen))

    steps = len(titled) if len(titled) <= _MOST_STEPS else 1
    pitch = min((_STEP_WIDTH + _STEP_GAP) * unit, 0.8 * width / steps)
    radius = _STEP_HEIGHT * unit / 2
    bar = rounded_rect(pitch - _STEP_GAP * unit, 2 * radius, radius, radius, 0.02 / screen.xx)
    for step in range(steps):
        spot = Affine(dx=x + (step - (steps - 1) / 2) * pitch, dy=y + reach)
        items.append(Shape(bar.transformed(screen.after(spot)), accent if step < number else palette.grid))
    return items
