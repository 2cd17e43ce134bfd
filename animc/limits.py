"""The size limits of scenes, as docs/limits.md states them. Users rely on them, so a value may only rise."""

from animc.diagnostics import InputError, Span

FILE_BYTES = 2 * 1024 * 1024
NESTING = 64
NODES = 500_000  # after YAML aliases are expanded
OBJECTS = 20_000  # written out, after YAML aliases are expanded
FORMULA_CHARACTERS = 10_000
LISTED_ITEMS = 20_000  # in a list made with `for`, with those inside it
REPETITIONS = 10_000_000  # terms or steps for one value, with nested ones multiplied
REPETITIONS_AT_ONCE = 1_000_000_000  # for all the copies or points that are computed together
INTEGRAL_PANELS = 4_000  # pieces that one integral is split into
SCENE_DEPTH = 16
INNER_SCENES = 256  # in all
INCLUDE_DEPTH = 16
INCLUDED_FILES = 64  # for one scene
DEFINITION_DEPTH = 32  # groups and instances inside one another, in a scene with `define`
STRING_CHARACTERS = 20_000  # of a text, or of a translated string with the strings inside it
LIST_DEPTH = 8  # of Markdown lists
MACRO_CALLS = 1_000  # in one formula
MACRO_CHARACTERS = 20_000  # that they add to it
DERIVATION_LINES = 200
TABLE_CELLS = 2_000
NETWORK_NODES = 100
NETWORK_LINKS = 300
CODE_LINES = 2_000
CODE_BYTES = 200_000
WORKBOOK_BYTES = 50 * 1024 * 1024  # unpacked
WORKBOOK_CELLS = 10_000_000  # from A1 to the last one that is filled, in any .xlsx sheet or a whole .ods
SHEET_CELLS = 2_000_000  # the same, in the sheet that is read
CHANGING_ROWS = 5_000  # in a sum over a table's rows that reads more than columns and params
TRACE_STEPS = 100_000  # lines that `animc trace` records
TRACE_DEPTH = 1_000  # calls inside one another
TRACE_ITEMS = 2_000  # in one stored value with those inside it, or characters in a text
RECORD_BYTES = 20 * 1024 * 1024
RECORDED_TEXTS = 5_000  # different values that one field of a text shows, other than numbers
ARRAY_ITEMS = 500
VARIABLES = 100  # that one object shows at once
FIT_ROWS = 100_000
FIT_PARAMETERS = 20
SIDE_PX = 8192
IMAGE_PIXELS = 100_000_000
SVG_BYTES = 20 * 1024 * 1024  # unpacked, and with its entities expanded
SVG_ELEMENTS = 500_000  # with its references expanded
SVG_DEPTH = 200
SVG_FILTER_STEPS = 2_000
FRAMES = 500_000
STEPS = 10_000_000
STORYBOARD_STEPS = 2_000
RERUNS = 32
STEP_TARGETS = 10_000  # that steps show or hide, with each part that `stagger` or `next` takes singly
CONTOUR_LEVELS = 200
GRID_CROSSINGS = 100_000  # of an implicit curve, or of a field's contours, in one frame
FIELD_LINES = 200  # the most that `lines` may be
FIELD_SOURCES = 200  # the charges and vortices of a field with `lines`
GRID_CELLS = 2_100_000  # of all the grids of a scene
GRID_NUMBERS = 10_000_000  # in one grid: its cells times its variables
CELL_STEPS = 50_000_000_000  # a grid's cells times the steps that its equations need
FACES = 500_000  # triangles of one object in space, with its copies
ROUGH_EDGES = 100_000  # of a divided surface, which are then searched for jumps
LIVE_COPIES = 200_000
LABELLED_COPIES = 1_000  # of one object
FREE_BODIES = 50  # whose forces one object draws, or its copies
INTERACTING_COPIES = 5_000
CIRCUIT_PARTS = 1_000  # in a scene, with each straight piece of a wire
CIRCUIT_STORES = 40  # capacitors and inductors
CIRCUIT_DIODES = 40
CIRCUIT_INPUTS = 8  # parts whose voltage, resistance, capacitance or inductance changes
CIRCUIT_TRIALS, CIRCUIT_TRIALS_PER_STEP = 4_000, 200  # segments that the solver may try: at first, and more
MATRIX_ROWS = 8  # for det and inverse
MATRIX_PRODUCTS = 50_000  # multiplications in one `@`
RAYS = 2_000  # copies of one ray
RAY_TURNS = 10_000  # the most that `max_turns` may be
RAY_STRETCHES = 50_000  # of one ray's copies in one frame, with each wavelength of white light
DEPTH_LAYERS = 100  # times that the faces, strokes and balls of a view in space may cover it
MAGNIFICATION = 100
FIRINGS_PER_STEP = 200_000  # for one copy


def require_within(amount: float, limit: int, what: str, span: Span | None, hint: str | None = None) -> None:
    """Raises an InputError if the amount exceeds its limit. `what` is the plural noun that both count."""
    if amount > limit:
        shown = f"{amount:,.0f}" if amount < 1e15 else "far too many"
        raise InputError(f"{shown} {what}: the limit is {limit:,}", span, hint)
