"""The contact sheet of `animc sheet`: a grid of frames with their times, as one PNG or PDF page."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from animc import limits
from animc.diagnostics import InputError
from animc.encode.pdf import write_pdf
from animc.encode.png import write_png
from animc.files.atomic import atomic_output, require_writable
from animc.geometry.path import Affine
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.render.renderable import Renderable
from animc.scenegraph.display_list import Item, Shape
from animc.text.layout import TextBlock, TextError, TextStyle, Words, lay_out
from animc.text.numerals import format_number

WIDTH = 2400  # px, by default
MOST_FRAMES = 200
_USUAL_FRAMES = 12
_ROUND_STEPS = [Fraction(step, 10_000) * 10**power for power in range(12) for step in (10, 20, 25, 50)]
_LEAST_CELL = 16  # px
_A4 = 1.414  # its long side over its short one
PAPER, INK = (255.0, 255.0, 255.0, 1.0), (30.0, 34.0, 42.0, 1.0)
_BORDER = (176, 182, 192, 255)


def check_sheet_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".pdf"):
        raise InputError(f'a sheet cannot be written to "{path}"', hint="end the name with .png or .pdf")
    if os.path.isdir(path):
        raise InputError(f'"{path}" is a folder', hint="name a file to write, such as outputs/sheet.png")
    require_writable(path)


def sheet_times(
    scene: Renderable,
    at: Sequence[Fraction] = (),
    frames: int | None = None,
    every: Fraction | None = None,
    start: Fraction | None = None,
    end: Fraction | None = None,
) -> list[Fraction]:
    """The times given, or evenly spaced ones; by default up to a dozen round ones."""
    if bool(at) + (frames is not None) + (every is not None) > 1:
        raise InputError("--at, --frames and --every do not go together", hint="give one of them")
    if at and (start is not None or end is not None):
        raise InputError("--from and --to do not go with --at", hint="give --at once for each frame")
    first, last = sheet_stretch(scene, start, end, at)
    if every is not None and every <= 0:
        raise InputError("--every must be above 0")
    if frames:
        step = (last - first) / max(frames - 1, 1)
    else:
        step = every or next(step for step in _ROUND_STEPS if (last - first) / step < _USUAL_FRAMES)
    count = len(at) or frames or (last - first) // step + 1
    limits.require_within(count, MOST_FRAMES, "frames on a sheet", None, "choose fewer, or a shorter stretch")
    return list(at) or [first + number * step for number in range(count)]


def sheet_stretch(
    scene: Renderable, start: Fraction | None, end: Fraction | None, at: Sequence[Fraction] = ()
) -> tuple[Fraction, Fraction]:
    """Its first and last time, once all these are known to be within the video."""
    first, last = start or Fraction(0), scene.duration if end is None else end
    for time in (*at, first, last):
        if not 0 <= time <= (length := scene.duration + scene.hold):
            raise InputError(f"{float(time):g} s is not within the video, which ends at {float(length):g} s")
    if last <= first:
        raise InputError("--to must be later than --from", hint="both count from the video's start")
    return first, last


class _Grid(NamedTuple):
    """Lengths in px."""

    columns: int
    rows: int
    margin: int
    gap: int
    cell: tuple[int, int]
    label: int  # the font size

    @staticmethod
    def of(count: int, columns: int, width: int, design: tuple[int, int]) -> _Grid:
        margin, gap = width // 40, width // (10 * max(columns, 6))
        across = (width - 2 * margin - (columns - 1) * gap) // columns
        cell = across, max(1, round(across * design[1] / design[0]))
        return _Grid(columns, math.ceil(count / columns), margin, gap, cell, min(width // 56, across // 6))

    @property
    def row_height(self) -> int:
        return self.cell[1] + 2 * self.label + self.gap // 2


def _columns_for(count: int, design: tuple[int, int]) -> int:
    """The number of columns that shows the frames largest on A4 either way up, with few empty cells."""

    def merit(columns: int) -> float:
        rows = math.ceil(count / columns)
        short, long = sorted((columns * design[0], rows * design[1] * 1.2))
        return min(1 / short, _A4 / long) * count / (rows * columns)

    return max(range(count, 0, -1), key=merit)


def draw_sheet(
    scene: Renderable,
    times: Sequence[Fraction],
    width: int,
    columns: int | None = None,
    language: str | None = None,
) -> np.ndarray:
    grid = _Grid.of(len(times), columns or _columns_for(len(times), scene.size), width, scene.size)
    require_visible(grid.cell[0])
    items: list[Item] = []
    top = grid.margin
    if scene.title:
        style = TextStyle(width / 36, True, align="center", max_width=width - 2 * top, language=language)
        title = lay_out_title(scene.title, style)
        items.append(centered_text(title, width / 2, top))
        top += math.ceil(title.height) + grid.margin // 2
    height = top + grid.rows * grid.row_height + grid.margin // 2
    hint = "use more --columns, fewer frames or a smaller --size"
    limits.require_within(max(width, height), limits.SIDE_PX, "px on a side of the sheet", None, hint)

    across, down = grid.cell
    places = (divmod(number, grid.columns) for number in range(len(times)))
    corners = [
        (grid.margin + column * (across + grid.gap), top + row * grid.row_height) for row, column in places
    ]
    for (x, y), label in zip(corners, time_labels(times, language), strict=True):
        items.append(
            centered_text(
                lay_out_title(label, TextStyle(grid.label)), x + across / 2, y + down + grid.label / 3
            )
        )
    page = Canvas().draw(LayeredFrame((width, height), PAPER, (), tuple(items))).copy()
    draw = scene.frame_pipeline(grid.cell, opaque=True)
    for time, (x, y) in sorted(zip(times, corners, strict=True)):  # a run is quickest forwards
        paste_with_border(page, draw(min(time, scene.duration)), x, y)
    return page


def require_visible(cell_width: int) -> None:
    if cell_width < _LEAST_CELL:
        hint = "use fewer --columns or a larger --size"
        raise InputError("the frames would be too small to see", hint=hint)


def paste_with_border(page: np.ndarray, picture: np.ndarray, x: int, y: int) -> None:
    (down, across), border = picture.shape[:2], max(1, page.shape[1] // 1200)
    page[y - border : y + down + border, x - border : x + across + border] = _BORDER
    page[y : y + down, x : x + across] = picture


def time_labels(times: Sequence[Fraction], language: str | None) -> list[str]:
    """The times with equal decimals: as few as are exact, or else enough to tell them apart."""
    exact = (n for n in range(4) if all((time * 10**n).denominator == 1 for time in times))
    distinct = (n for n in range(2, 9) if len({round(time, n) for time in times}) == len(set(times)))
    decimals = next(exact, next(distinct, 9))
    return [f"{format_number(float(time), f'.{decimals}f', language)} s" for time in times]


def lay_out_title(text: str, style: TextStyle) -> TextBlock:
    try:
        return lay_out((Words(text),), style)
    except TextError as error:
        raise InputError(f"the sheet cannot show the title: {error}", hint='change "title"') from None


def centered_text(block: TextBlock, x: float, top: float) -> Shape:
    return Shape(block.path().transformed(Affine(dx=x - block.width / 2, dy=top)), INK)


def write_sheet(path: Path, pages: Iterable[np.ndarray]) -> None:
    """Only a PDF can take more than one."""
    with atomic_output(path) as unfinished:
        if path.suffix.lower() == ".pdf":
            write_pdf(unfinished, pages)
        else:
            (page,) = pages
            write_png(unfinished, page, alpha=False)
