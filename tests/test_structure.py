"""The shape of the code, beyond the layers that import-linter checks."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "animc"
MODULES = sorted(PACKAGE.rglob("*.py"))
MOST_FILES = 20
ACROSS_FOLDERS = {"contract", "platforms", "released"}  # tests of the whole product


def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph("animc", cache_dir=None)
    assert len(graph.modules) == len(MODULES)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()  # raises CycleError, with the circle


@pytest.mark.slow
def test_no_two_public_classes_share_a_name():
    files = defaultdict(list)
    for path in MODULES:
        for node in parsed(path).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                files[node.name].append(path.relative_to(PACKAGE).as_posix())
    assert {name: found for name, found in files.items() if len(found) > 1} == {}


@pytest.mark.slow
def test_every_module_says_what_it_is():
    assert [path for path in MODULES if not ast.get_docstring(parsed(path))] == []


def test_folders_are_small():
    folders = {path.parent for path in (*MODULES, *ROOT.glob("tests/**/*.py"))}
    counts = {folder: len(list(folder.glob("[!_]*.py"))) for folder in folders}
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES} == {}


def test_the_tests_mirror_the_package():
    folders = {path.parent.relative_to(ROOT / "tests") for path in ROOT.glob("tests/**/test_*.py")}
    assert {folder.as_posix() for folder in folders if not (PACKAGE / folder).is_dir()} == ACROSS_FOLDERS


def test_the_architecture_page_names_every_folder_and_only_real_files():
    quoted = set((ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("`")[1::2])
    assert {f"{path.parent.name}/" for path in PACKAGE.glob("*/__init__.py")} <= quoted
    files = [name for name in quoted if name.endswith(".py") and " " not in name]
    assert [name for name in files if not any(PACKAGE.rglob(name)) and not (ROOT / name).exists()] == []


@pytest.mark.slow
def test_mypy_catches_a_misspelt_key(tmp_path, monkeypatch):
    mypy = pytest.importorskip("mypy.api")
    lines = [
        "from animc.objects.shapes.circle import CircleSpec",
        "from animc.schema.keys import Properties, Values",
        "def read(values: Values, props: Properties) -> None:",
        "    right: float = props[CircleSpec.radius]",
        "    values[CircleSpec.raduis]",
        "    values['raduis']",
        "    props['radius']",
        "    wrong: float = props[CircleSpec.at]",
    ]
    monkeypatch.chdir(ROOT)
    report = mypy.run(["--config-file=", "--follow-imports=silent", "-c", "\n".join(lines)])[0]
    assert {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line} == {5, 6, 7, 8}
