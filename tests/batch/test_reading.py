import random
import re
from fractions import Fraction
from pathlib import Path, PureWindowsPath

import pytest

from animc.batch.jobs import as_typed
from animc.batch.names import NamePattern
from animc.batch.run import check_batch
from animc.diagnostics import InputError, Report, Source, Span
from animc.pipeline.discovery import find_scenes
from animc.render.outputs import Output
from animc.schema.forms import Word
from tests.batch.course import THROW, batch, write

NOWHERE = Span(Source("test"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, throw_yaml=THROW)
    return tmp_path


def read(job, rows="", top="", **overrides):
    write(Path(), b_yaml=f"{top}jobs:\n  - {job}\n", p_csv=rows)
    return check_batch(Path("b.yaml"), overrides, Report())


def error(*arguments, **options):
    with pytest.raises(InputError) as caught:
        read(*arguments, **options)
    return str(caught.value)


def files(found):
    return [target.file.as_posix() for job in found.jobs for target in job.targets]


def overrides(found):
    return [{name: as_typed(value) for name, value in job.overrides.items()} for job in found.jobs]


def test_every_row_meets_every_combination():
    found = read("{scene: throw.yaml, rows: p.csv, each: {alpha: [1, 2], seed: [7]}}", "name\nAda\nBo\n")
    assert files(found) == [f"outputs/throw-{row}-{alpha}-7.mp4" for row in (1, 2) for alpha in (1, 2)]
    assert overrides(found)[2] == {"name": "Bo", "alpha": "1", "seed": "7"}


def test_the_command_line_wins_and_narrows_each():
    found = read("{scene: throw.yaml, set: {seed: 1}, each: {alpha: [1, 2]}}", alpha="5", seed="9")
    assert files(found) == ["outputs/throw-5.mp4"]
    assert overrides(found) == [{"alpha": "5", "seed": "9"}]


def test_an_output_takes_the_options_of_render():
    options = (
        "size: 64x32, from: 50ms, to: 0.1, draft: yes, quality: low, loop: 2, max_size: 1MB, for: github"
    )
    (job,) = read(f"{{scene: throw.yaml, to: [{{file: a.gif, {options}}}, {{file: a.png, at: 0.1}}]}}").jobs
    start, end = Fraction(1, 20), Fraction(1, 10)
    assert [target.output for target in job.targets] == [
        Output(Path("a.gif"), (64, 32), None, start, end, True, "low", 2, 1_000_000, "github"),
        Output(Path("a.png"), at=end),
    ]


def test_a_toml_batch_with_a_glob_is_relative_to_its_file(folder):
    write(folder / "c[1]" / "deep", a_yaml=THROW)
    write(folder / "c[1]", z_yaml=THROW, all_toml='[[jobs]]\nscene = "**/*"\nto = "../out/{scene}.gif"\n')
    found = check_batch(Path("c[1]/all.toml"), {}, Report())
    assert files(found) == ["c[1]/../out/a.gif", "c[1]/../out/z.gif"]
    assert found.gallery.resolve() == (folder / "out").resolve()


def test_text_stays_text_and_numbers_lose_their_comma():
    found = read('{scene: throw.yaml, rows: p.csv, to: "{id}.png"}', "id;name;alpha\n007;3,10;30,5\n8;[x;1\n")
    assert files(found) == ["007.png", "8.png"]
    assert overrides(found) == [{"name": "3,10", "alpha": "30.5"}, {"name": "[x", "alpha": "1"}]


def test_columns_are_chosen_and_renamed():
    rows = "Vor Name,Note,alpha\nAda,1,30\n"
    assert overrides(read("{scene: throw.yaml, rows: p.csv, columns: [alpha]}", rows)) == [{"alpha": "30"}]
    assert overrides(read("{scene: throw.yaml, rows: p.csv, columns: {name: Vor Name}}", rows)) == [
        {"name": "Ada"}
    ]


def test_decimal_and_encoding_settle_what_the_file_leaves_open():
    job = "{scene: throw.yaml, rows: r.csv%s}"
    Path("r.csv").write_bytes("name;alpha\nЯ;1,250\n".encode("cp1251"))
    assert "not UTF-8" in error(job % "")
    assert "could mean" in error(job % ", encoding: cp1251")
    assert overrides(read(job % ', encoding: cp1251, decimal: ","')) == [{"name": "Я", "alpha": "1.250"}]


@pytest.mark.parametrize(
    ("job", "rows", "expected"),
    [
        ("{scene: throw.yaml, rows: p.csv}", "name,alpah\nA,1\n", 'did you mean "alpha"'),
        ('{scene: throw.yaml, rows: p.csv, to: "{Name}.png"}', "Name,alpha\nA,1\n", "capitals differ"),
        ("{scene: throw.yaml, rows: p.csv}", "name,alpha\nA,1\nB,steep\n", "p.csv:3:3"),
        *(
            (
                "{scene: throw.yaml, rows: p.csv}",
                f"alpha,name\n1,A\n{cell},B\n",
                f'"{cell}" in row 3, column "alpha" is not a number\n  p.csv:3:1',
            )
            for cell in (
                "#DIV/0!",
                "n/a",
                "#NV",
                "#ЗНАЧ!",
                "н/д",
                "Err:502",
                "k.A.",
                "-",
                "2026-03-01",
                "1/2/2026",
            )
        ),
        ("{scene: throw.yaml, rows: p.csv}", "name,alpha\nA,1\nB,(15)\n", "could mean -15 or 15"),
        ("{scene: throw.yaml, rows: p.csv}", "name,alpha\nA,1\nB,\n", 'row 3 has no value for "alpha"'),
        ('{scene: throw.yaml, rows: p.csv, to: "{name}.png"}', "name,alpha\nA,1\n,2\n", '"name" is empty'),
        ('{scene: throw.yaml, rows: p.csv, to: "{name}.png"}', "name\nÄda\na\u0308DA\n", "two outputs"),
        ('{scene: throw.yaml, rows: p.csv, to: "{name}.png"}', f"name\n{'語' * 90}\n", "too long"),
        ("{scene: throw.yaml, rows: p.csv, set: {alpha: 1}}", "alpha\n2\n", 'both "rows" and "set"'),
        ("{scene: throw.yaml, each: {alpha: [1, 2]}, to: a.gif}", "", "for example with {alpha}"),
        ('{scene: throw.yaml, to: ["f/%02d.png", f/03.png]}', "", "two outputs"),
        ("{scene: throw.yaml, each: {alpha: []}}", "", "this list is empty"),
        ("{scene: throw.yaml, each: {alpha: 3}}", "", "expected a list"),
        ("{scene: throw.yaml, set: {alfa: 3}}", "", "b.yaml:2:37"),
        ('{scene: throw.yaml, to: "{sceen}.gif"}', "", 'did you mean "scene"'),
        ('{scene: throw.yaml, to: "{scene.gif"}', "", "no partner"),
        ("{scene: throw.yaml, to: {file: a.mp4, loop: 2}}", "", '"loop" does not apply to "a.mp4"'),
        ("{scene: throw.yaml, to: {file: a.png, at: 9}}", "", '"at" is not within the video'),
        ("{scene: throw.yaml, to: {size: 3}}", "", '"file" is missing'),
        ('{scene: "x*.yaml"}', "", "no scene matches"),
        ("{scene: trow.yaml}", "", 'did you mean "throw.yaml"'),
        ("{to: a.gif}", "", '"scene" is missing'),
    ],
)
def test_mistakes_are_explained(job, rows, expected):
    assert expected in error(job, rows)


def test_a_cell_may_divide_params_called_n_and_a():
    write(Path(), na_yaml="duration: 1\nparams: {n: 6, a: 2, v: 1}")
    assert overrides(read("{scene: na.yaml, rows: p.csv}", "v\n2\nn/a\n")) == [{"v": "2"}, {"v": "n/a"}]


def test_a_spreadsheets_error_in_a_text_is_warned_of():
    write(Path(), b_yaml="jobs: [{scene: throw.yaml, rows: p.csv}]", p_csv="name,alpha\nA,1\n#NAME?,2\n")
    check_batch(Path("b.yaml"), {}, report := Report())
    assert [(found.severity, str(found.span)) for found in report.diagnostics] == [("warning", "p.csv:3:1")]


def test_a_newer_batch_file_is_refused():
    assert "format version 2" in error("{new: key}", top="version: 2\n")


def test_all_mistakes_come_at_once_and_nothing_is_rendered(folder):
    jobs = (
        "[{scene: throw.yaml}, {scene: bad.yaml}, {scene: throw.yaml, to: a.jpg}, {scene: x.yaml, eech: 1}]"
    )
    write(folder, bad_yaml=THROW.replace("radius", "raduis"), b_yaml=f"jobs: {jobs}")
    result = batch("b.yaml")
    assert result.exit_code == 2
    assert all(word in result.stderr for word in ("raduis", '".jpg"', "eech"))
    assert not (folder / "outputs").exists()


def test_an_output_cannot_replace_an_asset(folder):
    from PIL import Image

    Image.new("RGB", (2, 2)).save("logo.png")
    write(folder, s_yaml="duration: 1\nobjects: [{type: image, file: logo.png}]")
    assert "cannot be an output" in error("{scene: s.yaml, to: logo.png}")


def named(pattern, value):
    return NamePattern(Word(pattern, NOWHERE)).path(Path("out"), {"v": Word(value, NOWHERE)})


@pytest.mark.parametrize("value", ["Jürgen Groß", "נועה", "Фёдор", "山田 太郎", "O'Neil", "9.81"])
def test_names_stay_readable(value):
    assert named("{v}.mp4", value) == Path("out", f"{value}.mp4")


def test_no_value_leaves_its_folder_or_offends_windows():
    rng = random.Random(7)
    pieces = [*'./\\:*?"<>|\0\n\t%', "..", " ", "C:", "con", "NUL", "com1", "LPT²", "a", "%04d", "\u202e"]
    for _ in range(2000):
        value = "".join(rng.choices(pieces, k=rng.randint(1, 4)))
        if value.strip():
            path = named("{v}/{v}.png", value)
            assert len(path.parts) == len(PureWindowsPath(path).parts) == 3
            for part in path.parts[1:]:
                assert not re.search(r'[<>:"|?*%\0-\x1f\u202e]|^\.|[. ]$', part)
                assert part.split(".")[0].strip().upper() not in ("CON", "NUL", "COM1", "LPT²")


@pytest.mark.parametrize(
    ("name", "text", "is_scene"),
    [
        ("mkdocs.yml", "site_name: Physics\ntheme: material\nnav: [index.md]\n", False),
        ("mkdocs.yml", "site_name: P\ntheme:\n  name: m\nx: !!python/name:a.b\nnav: []\n", False),
        ("pyproject.toml", '[project]\nname = "x"\n[tool.ruff]\n', False),
        ("compose.yaml", "version: 3\nservices: {a: {image: b}}\n", False),
        ("course.yaml", "title: Course\njobs:\n  - scene: a.yaml\n", False),
        ("people.yaml", "- {name: Ada}\n", False),
        ("a.yaml", "durration: 5\nobjcts: []\n", True),
        ("a.yaml", "title: Only a title\n", True),
        ("a.yaml", "Duration: 5\n", True),
        ("a.yaml", "duration: 5\njobs: 2\n", True),
        ("a.yaml", "- {type: circle}\n", True),
        ("a.yaml", "fps: [30\n", True),
        ("a.yaml", "", True),
        ("a.toml", "[[objects]\n", True),
    ],
)
def test_a_folder_stands_for_its_scenes_even_broken_ones(folder, name, text, is_scene):
    (folder / name).write_text(text, encoding="utf-8")
    assert (folder / name in find_scenes([folder])) == is_scene
