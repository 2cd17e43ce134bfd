import csv
import io
import random

import numpy as np
import pytest

from animc.assets.tables import read_table
from animc.diagnostics import InputError
from tests.samples import SAMPLES, needs_samples


def table(text, **options):
    return read_table(text if isinstance(text, bytes) else text.encode(), "a.csv", **options)


def texts(found):
    return {column: found.texts(column, None) for column in found.columns}


@needs_samples
@pytest.mark.parametrize(
    ("name", "column", "first", "last"),
    [
        ("data1_avimeca3.txt", "y", 290, 148),
        ("data2_avimeca3.txt", "y", -0.346, -0.536),
        ("data_regavi.txt", "x", -1.68889, -0.0277778),
        ("phyphox Raw Data.csv", "Time (s)", 0.007359827, 6.171606702),
    ],
)
def test_real_exports(name, column, first, last):
    values = table((SAMPLES / "measurements" / name).read_bytes()).numbers(column, None)
    assert (values[0], values[-1]) == (first, last)


@pytest.mark.parametrize(
    "text",
    [
        "t,h\n0,1234.5\n0.5,-2",
        "t, h\r\n0, 1234.5\r\n0.5, -2\r\n",
        "t;h;\n0;1.234,5;\n;;\n0,5;−2;\n",
        'sep=,\nt,h\n"0","1,234.5"\n\n.5,-2',
        't,h\n0,"1\u00a0234,5"\n"0,5",-2',
        "Free fall\nt\th\n(s)\t(m)\n0\t1,2345E+3\n0,5\t-2",
        "Fall, first try\nRate:,100\nDate,2024-03-01\n\nt,h\ns,m\n0,1234.5\n# again\n0.5,-2",
        "Free fall;\n;\nt;h\n0;1'234.5\n0.5;-2",
        "Free fall of a ball\n  t      h\n  0   1234,5\n0,5     -2",
        "# made by a script\n# t h\n0 1234.5\n5e-1 -2",
        "t,h\nTime,Height\n0,1234.5\n0.5,-2",
        "t\th\n0\t1234.5\n0.5\t-2".encode("utf-16"),
        "t,h\n0,1234.5\n0.5,-2".encode("utf-16-be"),
    ],
)
def test_one_table_in_many_forms(text):
    found = table(text)
    assert (found.numbers("t", None).tolist(), found.numbers("h", None).tolist()) == ([0, 0.5], [1234.5, -2])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name\nAnna Meier\nBo Li", {"name": ["Anna Meier", "Bo Li"]}),
        ("title\nLesson 1\nLesson 2", {"title": ["Lesson 1", "Lesson 2"]}),
        ("h\n1,5\n2,25", {"h": ["1,5", "2,25"]}),
        ("name,note\nAnna,\nBo,\nCy,", {"name": ["Anna", "Bo", "Cy"], "note": ["", "", ""]}),
        ("Class 7b;\nname;lang\nAnna;de\n\nBo;en", {"name": ["Anna", "Bo"], "lang": ["de", "en"]}),
        ("name,v\nAnna,ill\nBo,3\nCy,4", {"name": ["Anna", "Bo", "Cy"], "v": ["ill", "3", "4"]}),
        ("name,v\nAnna,\nBo,3\nCy,4", {"name": ["Anna", "Bo", "Cy"], "v": ["", "3", "4"]}),
        (
            "name,v\n\nAnna,ill\n\nBo,ill\n\nCy,4\nDi,5",
            {"name": ["Anna", "Bo", "Cy", "Di"], "v": ["ill", "ill", "4", "5"]},
        ),
        ("Class,Physics\n\nname,v\nAnna,3", {"name": ["Anna"], "v": ["3"]}),
        ("Fall, first\nname;v\nAnna;1,5", {"name": ["Anna"], "v": ["1,5"]}),
        ("fill,v\n#ff0000,1\n#0f0,2", {"fill": ["#ff0000", "#0f0"], "v": ["1", "2"]}),
        ("#,name\n#1,Anna\n#2,Bo", {"#": ["#1", "#2"], "name": ["Anna", "Bo"]}),
        ('a,b\n"x;y, ""z""\nw",1', {"a": ['x;y, "z"\nw'], "b": ["1"]}),
        ("Time (s)  Height (m)\n0 1", {"Time (s)": ["0"], "Height (m)": ["1"]}),
        ("0 1\n2 3", {"1": ["0", "2"], "2": ["1", "3"]}),
        ("0,x\n2,3\n4,5\n6,7", {"1": ["0", "2", "4", "6"], "2": ["x", "3", "5", "7"]}),
    ],
)
def test_every_row_is_kept(text, expected):
    assert texts(table(text, decimal="." if text[0] == "0" else None)) == expected


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("cp1252", ["Jürgen Größe", "Hélène", "O’Brien"]),
        ("cp1251", ["Иван Петров", "Ольга", "время, с"]),
        ("cp1255", ["דוד כהן", "שרה לוי"]),
        ("cp932", ["山田 太郎", "さくら"]),
    ],
)
def test_code_pages_are_recognised(page, names):
    data = "\n".join(["name;v", *(f"{name};1" for name in names)]).encode(page)
    assert table(data).texts("name", None) == names


@pytest.mark.parametrize(
    ("page", "name"),
    [("cp1250", "Dvořák"), ("cp1250", "Łukasz"), ("cp1251", "м"), ("cp1253", "Γιώργος"), ("cp1255", "גובה")],
)
def test_a_doubtful_code_page_is_asked_for(page, name):
    data = f"name;v\n{name};1".encode(page)
    with pytest.raises(InputError, match=r"(?s)a\.csv:2:.*encoding"):
        table(data)
    assert table(data, encoding=page).texts("name", None) == [name]


@pytest.mark.parametrize(("cell", "point", "comma"), [("1.234", "1.234", "1234"), ("1,234", "1234", "1.234")])
def test_an_ambiguous_number_needs_something_to_tell(cell, point, comma):
    text = f"t;h\n1;{cell}\n"
    with pytest.raises(InputError, match='row 2, column "h" could mean'):
        table(text).numbers("h", None)
    assert table(text, decimal=".").number_text(0, "h") == table(text + "0.5;1").number_text(0, "h") == point
    assert table(text, decimal=",").number_text(0, "h") == table(text + "0,5;1").number_text(0, "h") == comma


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t,h\n0,oops\n1,2\n2,3", '"oops" in row 2, column "h" is not a number'),
        ("t,h\n0,1\n1,1e999", 'row 3, column "h" is not a number'),
        ("t;h\n0;1,5\n1;2.5\n2;3,5", 'row 3, column "h" does not have the decimal comma'),
        ("t,h\n0,5,1,5\n1,5,2,5", "row 2 has 4 cells"),
        ("t h v\n0 1 2\n1 2\n2 3 4", "row 3 has 2 cells"),
        ('n,h\n"Anna,1\nBo,2', "quote in row 2"),
        ("n,h\nAnna,1\nBo,2\nTotal,3", "row 4 seems to sum up"),
        ("1,5\n2,5", "decimal comma, or two numbers"),
        ("h,h\n1,2", '2 columns named "h"'),
        ("t,H\n1,2", 'did you mean "H"'),
        ("t,h (m)\n1,2", r'did you mean "h \(m\)"'),
        (b"PK\x03\x04xl/workbook.xml", r"\.xlsx"),
        ("\n\n", "empty"),
    ],
)
def test_a_problem_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        table(text).numbers("h", None)


def test_cells():
    found = table('Title\nname;g\n"An\nna"; 9,81\nBo;\nCy;NaN')
    assert np.array_equal(found.numbers("g", None), [9.81, np.nan, np.nan], equal_nan=True)
    assert (found.number_text(0, "g"), found.number_text(1, "name"), len(found)) == ("9.81", None, 3)
    span = found.cell_span(0, "g")
    assert (span.line, span.column, span.length) == (4, 6, 4)


@pytest.mark.slow
def test_whatever_the_csv_module_writes_is_read_back():
    chance = random.Random(1)
    words = ["Anna", "Bo Li", "a, b", "c;d", 'say "x"', "two\nlines", "Zoë", "", "7b"]
    for _ in range(400):
        mark, count = chance.choice(".,"), chance.randint(1, 6)
        names = chance.choices(words, k=count)
        values = [round(chance.uniform(-2000, 2000), 2) for _ in range(count)]
        rows = [["name", "v"], *([n, str(v).replace(".", mark)] for n, v in zip(names, values, strict=True))]
        step, buffer = chance.choice([1, -1]), io.StringIO()
        quoting = chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        csv.writer(buffer, delimiter=chance.choice(",;\t"), quoting=quoting).writerows(
            r[::step] for r in rows
        )
        found = table(buffer.getvalue())
        assert (found.texts("name", None), found.numbers("v", None).tolist()) == (names, values)


@pytest.mark.parametrize(
    "cell",
    [
        "#DIV/0!",
        "#WERT!",
        "#ÜBERLAUF!",
        "#ДЕЛ/0!",
        "#ЗНАЧ!",
        "#ИМЯ?",
        "#¡DIV/0!",
        "Err:502",
        "Fehler:503",
        "####",
    ],
)
@pytest.mark.parametrize(
    "form", ["t,h\n0,X\n1,2\n2,3", "h;t\nX;0\n2;1\n3;2", "t\th\nX\tX\n1\t2", "t,h\n0,X\n1,X"]
)
def test_a_spreadsheets_error_is_not_a_number(cell, form):
    with pytest.raises(InputError, match=r'(?s)in row 2, column "h" is not a number.*a\.csv:2:.*spreadsheet'):
        table(form.replace("X", cell)).numbers("h", None)


def test_a_heading_comes_before_a_letter_or_a_number():
    assert table("B,x,y\n1,2,3").texts("B", None) == ["1"]
    assert table("name,v,2\nAnna,x,y").texts("2", None) == ["y"]
    with pytest.raises(InputError, match=r'did you mean "B \(mT\)"'):
        table("t,I (A),B (mT)\n1,2,3").texts("B", None)
    with pytest.raises(InputError, match="letter or number: 2, or C or 3"):
        table("B,h,h\n1,2,3").texts("h", None)
    wide = table(",".join(["h"] * 28) + "\n" + ",".join(map(str, range(28))))
    assert wide.texts("AB", None) == wide.texts("28", None) == ["27"]
