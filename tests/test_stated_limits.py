"""docs/limits.md states the limits that the code holds."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from animc import limits

PAGE = (Path(__file__).parents[1] / "docs/limits.md").read_text(encoding="utf-8")
TABLES = re.search(r"^## Limits\n(.*?)^## ", PAGE, re.DOTALL | re.MULTILINE)[1]
ROWS = dict(re.findall(r"^\| (\S.*) \| (.*) \|$", TABLES, re.MULTILINE))
UNITS = {"": 1, " MB": 1024 * 1024, " megapixels": 1_000_000, " hour": 3600}

# How a row begins, and the constants for its numbers in order. A bare name is one of animc/limits.py.
CONSTANTS = {
    "A scene file": "FILE_BYTES",
    "Nesting, in a file": "NESTING",
    "Values in a file": "NODES",
    "Objects written out": "OBJECTS",
    "Included files": "INCLUDE_DEPTH INCLUDED_FILES FILE_BYTES",
    "Groups and defined types": "DEFINITION_DEPTH",
    "Scenes inside scenes": "SCENE_DEPTH INNER_SCENES FILE_BYTES",
    "Parts of a lesson": "lesson.parts:MOST_PARTS SCENE_DEPTH",
    "[Steps]": "STORYBOARD_STEPS RERUNS STEP_TARGETS",
    "A step's recording": "read.steps:_LONGEST_RECORDING",
    "Characters in a formula": "FORMULA_CHARACTERS",
    "Operations inside calls": "bind.formulas.expressions:_MOST_INLINED",
    "Items of a list": "LISTED_ITEMS",
    "Terms or steps for one value": "REPETITIONS",
    "Terms or steps of one loop": "REPETITIONS_AT_ONCE",
    "Pieces of one": "INTEGRAL_PANELS",
    "Rows of a matrix": "MATRIX_ROWS MATRIX_PRODUCTS",
    "Characters in a text": "STRING_CHARACTERS",
    "Markdown lists": "LIST_DEPTH",
    "Nesting in LaTeX": "text.maths.tokens:_MAX_NESTING",
    "Expanding": "MACRO_CALLS MACRO_CHARACTERS",
    "One glyph": "text.color.opentype:_MOST_LAYERS text.color.opentype:_MOST_PIXELS",
    "Lines in a derivation": "DERIVATION_LINES TABLE_CELLS",
    "An image": "IMAGE_PIXELS",
    "Sides of a regular polygon": "objects.shapes.regular:_MOST_CORNERS",
    "A magnifier": "MAGNIFICATION",
    "Steps really taken": "STEPS",
    "Live copies in all": "LIVE_COPIES",
    "Live copies of an object": "LABELLED_COPIES",
    "Colliding bodies": "INTERACTING_COPIES",
    "Single objects": "INTERACTING_COPIES",
    "Copies that attract": "INTERACTING_COPIES INTERACTING_COPIES",
    "Births": "INTERACTING_COPIES",
    "Firings": "FIRINGS_PER_STEP",
    "Bodies in one": "FREE_BODIES",
    "Parts of [circuits]": "CIRCUIT_PARTS",
    "Capacitors": "CIRCUIT_STORES CIRCUIT_DIODES CIRCUIT_INPUTS",
    "Trial segments": "CIRCUIT_TRIALS CIRCUIT_TRIALS_PER_STEP",
    "Copies of a [ray]": "RAYS RAY_TURNS RAY_STRETCHES",
    "Cells of all": "GRID_CELLS",
    "A grid's cells times its": "GRID_NUMBERS",
    "A grid's cells times the": "CELL_STEPS",
    "Arrows in a field": "objects.plot.field:_MOST_ARROWS objects.space.field:_MOST_ARROWS",
    "Levels of a field": "CONTOUR_LEVELS FIELD_LINES FIELD_SOURCES",
    "Crossings": "GRID_CROSSINGS",
    "Faces of one object": "FACES",
    "Edges of a surface": "ROUGH_EDGES",
    "Times that the faces": "DEPTH_LAYERS",
    "A workbook": "WORKBOOK_BYTES WORKBOOK_CELLS SHEET_CELLS",
    "Rows of data": "CHANGING_ROWS",
    "Rows and parameters": "FIT_ROWS FIT_PARAMETERS",
    "Lines and bytes": "CODE_LINES CODE_BYTES NETWORK_NODES NETWORK_LINKS",
    "A [traced program]": "TRACE_STEPS TRACE_DEPTH tracing.tracer:MOST_ROUNDS",
    "Its record": "RECORD_BYTES TRACE_ITEMS RECORDED_TEXTS",
    "Items in an array": "ARRAY_ITEMS VARIABLES",
    "Pixels on a side": "SIDE_PX",
    "Frames of a video": "FRAMES",
    "Frames on a sheet": "render.contact_sheet:MOST_FRAMES",
    "Jobs in a batch": "batch.reading:_MOST_JOBS",
    "The file, unpacked": "SVG_BYTES",
    "Elements and letters": "SVG_ELEMENTS SVG_DEPTH",
    "Style rules": "assets.svg.cost:_RULE_TESTS",
    "Embedded pictures": "IMAGE_PIXELS assets.svg.drawing:_DEEPEST_EMBEDDING",
    "Steps of one filter": "assets.svg.cost:_PRIMITIVES_IN_A_FILTER SVG_FILTER_STEPS",
    "Octaves": "assets.svg.cost:_OCTAVES assets.svg.cost:_KERNEL_SIDE",
}


def numbers(cell):
    found = re.findall(r"(\d+(?:,\d{3})*)(?:x(\d+))?( MB| megapixels| hour)?", cell)
    return [int(digits.replace(",", "")) * int(by or 1) * UNITS[unit] for digits, by, unit in found]


@pytest.mark.parametrize(("start", "names"), CONSTANTS.items(), ids=list(CONSTANTS))
def test_a_row_has_the_values_of_its_constants(start, names):
    (cell,) = [cell for what, cell in ROWS.items() if what.startswith(start)]
    held = [resolve_name(f"animc.{name}") if ":" in name else getattr(limits, name) for name in names.split()]
    assert numbers(cell) == held


def test_every_limit_has_a_row():
    """A new limit needs a row in docs/limits.md, and a line in CONSTANTS."""
    stated = set(" ".join(CONSTANTS.values()).split())
    assert [name for name in vars(limits) if name.isupper() and name not in stated] == []
