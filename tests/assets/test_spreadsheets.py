import io
import random
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import animc
from animc.cli.main import main
from tests.batch.course import Here, rendered
from tests.preview.previews import previewing
from tests.scenes import read

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Typed(str):
    """A cell as the two formats write it: what follows its tag's name."""

    def __new__(cls, xlsx, ods):
        cell = super().__new__(cls, xlsx)
        cell.ods = ods
        return cell


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def typed(value):
    if isinstance(value, Typed):
        return value
    if isinstance(value, str):
        return Typed(
            f't="inlineStr"><is><t>{value}</t></is>', f'office:value-type="string"><text:p>{value}</text:p>'
        )
    return Typed(f"><v>{value}</v>", f'office:value-type="float" office:value="{value}">')


def xlsx(sheets, extra=""):
    def row(n, cells):
        return (
            f'<row r="{n}">'
            + "".join(f'<c r="{"ABCD"[i]}{n}" {typed(c)}</c>' for i, c in enumerate(cells))
            + "</row>"
        )

    names = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    links = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/worksheet" Target="worksheets/s{n}.xml"/>'
        for n in range(len(sheets))
    )
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="21"/></cellXfs></styleSheet>',
    }
    for n, rows in enumerate(sheets.values()):
        body = "".join(row(number + 1, cells) for number, cells in enumerate(rows))
        parts[f"xl/worksheets/s{n}.xml"] = f"<worksheet><sheetData>{body}{extra}</sheetData></worksheet>"
    return zipped(parts)


def ods(sheets, extra=""):
    def row(cells):
        inner = "".join(f"<table:table-cell {typed(cell).ods}</table:table-cell>" for cell in cells)
        return f"<table:table-row>{inner or '<table:table-cell/>'}</table:table-row>"

    body = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}{extra}</table:table>'
        for name, rows in sheets.items()
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content><office:spreadsheet>{body}</office:spreadsheet></office:document-content>",
        }
    )


@pytest.fixture(params=[xlsx, ods])
def write(request):
    return request.param


@pytest.fixture
def opened(tmp_path, write):
    def load(content, keys="", more=""):
        name = f"lab.{write.__name__}"
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else write(content))
        text = f"duration: 1\ndata: {{run: {{file: {name}, {keys}}}}}\n{more}"
        (tmp_path / "scene.yaml").write_text(text, encoding="utf-8")
        return animc.load(tmp_path / "scene.yaml")

    return load


def showing(book):
    circle = "{type: circle, at: [48, 27], radius: 'run.r[0]'}"
    return f"{{duration: 0.1, size: 96x54, data: {{run: {book.name}}}, objects: [{circle}]}}"


def test_titles_and_units_are_read_as_in_a_text_file(opened):
    rows = [['Free "fall'], [], ["t", "h"], ["ms", "m"], [0, 1.234], [500, 1.602e-19]]
    scene = opened({"Empty": [], "Drop": rows})
    assert read(scene, "[run.t[1], run.h[0], run.h[1], len(run.h)]") == [0.5, 1.234, 1.602e-19, 2]


def test_a_sheet_is_picked_by_name_or_number(opened):
    sheets = {"One": [["F"], [1]], "Two": [["F"], [2]]}
    assert [read(opened(sheets, keys), "run.F[0]") for keys in ("", "sheet: Two", "sheet: 2")] == [1, 2, 2]
    with pytest.raises(animc.AnimcError, match='no sheet "Three"'):
        opened(sheets, "sheet: Three")
    with pytest.raises(animc.AnimcError, match='add "sheet" with "Two"'):
        opened(sheets, "columns: {t: Time}")


def test_dates_and_times(opened):
    def date(serial, iso):
        return Typed(f's="1"><v>{serial}</v>', f'office:value-type="date" office:date-value="{iso}">')

    def time(seconds):
        return Typed(
            f's="2"><v>{seconds / 86400}</v>',
            f'office:value-type="time" office:time-value="PT00H00M{seconds:04.1f}S">',
        )

    rows = [["t", "T"], [date(46023, "2026-01-01"), 20], [date(46024.25, "2026-01-02T06:00:00"), 21]]
    assert read(opened({"S": rows}), "run.t[1]") == 30 * 3600
    assert read(opened({"S": [["t", "T"], [time(0), 20], [time(1.5), 21]]}), "run.t[1]") == 1.5


def test_text_that_could_be_two_numbers_is_not_guessed(opened):
    sheets = {"S": [["F"], [0.5], ["1,234"]]}
    with pytest.raises(animc.AnimcError, match=r"row 3.*could mean"):
        opened(sheets, "columns: {F: F}")
    assert read(opened(sheets, "decimal: comma"), "sum(run.F)") == 1.734


FAILED = Typed(
    't="e"><v>#DIV/0!</v>', 'office:value-type="string" office:string-value="" calcext:value-type="error">'
)


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([[1, 1], [2, FAILED], [3, 3]], 3),
        ([[FAILED, FAILED], [1, 1], [3, 3]], 2),
        ([[1, 1], [FAILED, FAILED], [3, 3]], 3),
        ([[1, 1], [3, 3], [FAILED, FAILED]], 4),
    ],
)
def test_a_failed_formula_is_not_skipped_in_silence(opened, rows, line):
    with pytest.warns(UserWarning, match=f"row {line} is skipped"):
        opened({"S": [["F", "x"], *rows]}, more="model: {total: sum(run.x)}")


@pytest.mark.parametrize("write", [xlsx])
def test_nor_is_one_that_was_never_computed(opened):
    with pytest.warns(UserWarning, match="row 3 is skipped"):
        opened({"S": [["F", "x"], [1, 1], [2, Typed("><f>2*A3</f><v/>", "")]]}, "columns: {x: x}")


@pytest.mark.slow
def test_batches_and_goldens_notice_a_changed_workbook(tmp_path, monkeypatch, write):
    def passes(*options):
        return CliRunner().invoke(main, ["test", "--jobs", "1", "scene.yaml", *options]).exit_code == 0

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("animc.batch.dispatch.ProcessPool", Here)
    book = Path(f"lab.{write.__name__}")
    Path("scene.yaml").write_text(showing(book), encoding="utf-8")
    Path("b.yaml").write_text("jobs: [{scene: scene.yaml, to: out/a.png}]", encoding="utf-8")
    book.write_bytes(write({"S": [["r"], [10]]}))
    assert [rendered("b.yaml"), rendered("b.yaml")] == [["a.png"], []]
    assert passes("--update")
    assert passes()
    book.write_bytes(write({"S": [["r"], [20]]}))
    assert rendered("b.yaml") == ["a.png"]
    assert not passes()


@pytest.mark.slow
def test_the_preview_follows_a_workbook_through_a_save(tmp_path):
    book = tmp_path / "lab.xlsx"
    book.write_bytes(xlsx({"S": [["r"], [10]]}))
    with previewing(tmp_path, showing(book)) as preview:
        before, changed = preview.frame(0, 96)[1], xlsx({"S": [["r"], [20]]})
        book.write_bytes(changed[:200])
        assert "cannot be read" in preview.until(lambda status: status["error"])["error"]
        book.write_bytes(changed)
        preview.until(lambda status: not status["error"])
        assert preview.frame(0, 96)[1] != before


def test_a_far_cell_is_refused_before_memory_runs_out(opened, write):
    far = {
        xlsx: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        ods: '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
        'office:value="1" table:number-columns-repeated="16000"/></table:table-row>',
    }
    with pytest.raises(animc.AnimcError, match=r"(?s)the limit is 10,000,000.*scene.yaml:2"):
        opened(write({"S": [["F"], [1]]}, far[write]))


def test_damage_is_a_located_error(opened, write):
    chance, whole = random.Random(2), write({"S": [["F"], [1], [2]]})
    with pytest.raises(animc.AnimcError, match=r"(?s)cannot be read.*scene.yaml:2"):
        opened(whole[:200])
    for _ in range(30):
        damaged = bytearray(whole)
        damaged[chance.randrange(4, len(whole))] ^= 1 << chance.randrange(8)
        try:
            assert read(opened(bytes(damaged)), "sum(run.F)") == 3
        except animc.AnimcError as problem:
            assert "scene.yaml:2" in str(problem)
