"""Every snippet in the manual works, and every link leads somewhere."""

import importlib
import re
import shlex
import subprocess
import sys
import wave
from itertools import pairwise
from pathlib import Path

import pytest

import animc
from animc.pipeline.loaded_scene import load_scene

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)

# The files that snippets take for granted.
THROW = """
size: 160x90
duration: 2
fps: 5
params: {alpha: 45°, speed: 5}
objects: [{type: circle, id: ball, velocity: {speed: speed, angle: alpha}}]
"""
FILES = {
    **dict.fromkeys(["throw.yaml", "scenes/throw.yaml", "scenes/oblique-throw.yaml", "waves/a.yaml"], THROW),
    "course.yaml": "jobs: [{scene: throw.yaml, to: outputs/a.gif}]",
    "orbit.yaml": "duration: 1\nmodel: {E: t}",
    "drop.csv": "Time (s),y\n3,10\n3.5,8.8\n4,5.1\n",
    **{
        name: (ROOT / "scenes/programs" / name).read_text(encoding="utf-8")
        for name in ("quicksort.py", "quicksort.trace.json")
    },
    "cell.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>',
    "pupils.csv": "name,alpha\nGroup A,30\n",
}
AROUND_A_FRAGMENT = "\nduration: 1\nevents: [{id: landing, at: 0.5}]\n"


def blocks(*languages):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, (language, text) in enumerate(BLOCK.findall(page.read_text(encoding="utf-8")))
        if language in languages
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    for name in ("music.mp3", "thud.wav"):  # sound is read by its content
        with wave.open(str(tmp_path / name), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(1600))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", *arguments], capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("text", [block for block in blocks("yaml") if not block.id.startswith("reference")])
def test_scenes_and_batch_files(text, folder):
    path = folder / "snippet.yaml"
    path.write_text(text + AROUND_A_FRAGMENT * text.startswith("# fragment"), encoding="utf-8")
    if text.startswith("# batch file"):
        run("animc", "batch", path.name, "--duration", "0.4")
        return
    loaded = load_scene(path, {})
    assert not loaded.warnings and not list(loaded.failed_checks())
    scene = animc.load(path)
    assert scene.frame(scene.duration / 2, size=160).shape[1] == 160


@pytest.mark.parametrize(
    "text", [block for block in blocks("sh") if re.search("^animc ", block.values[0], re.M)]
)
def test_commands(text, folder):
    for line in re.findall("^animc (.*)", text, re.MULTILINE):
        name, *arguments = shlex.split(line, comments=True)
        if name == "preview" or "--scheduler" in line or "scenes/course" in line:
            # These serve for ever, need other machines or take minutes, and have tests of their own.
            assert importlib.import_module(f"animc.cli.{name}").command.make_context(name, arguments).params
        else:
            run("animc", name, *arguments)


@pytest.mark.parametrize("text", [one for one in blocks("python") if "# fragment" not in one.values[0]])
def test_python(text, folder):
    (folder / "ball.yaml").write_text(THROW, encoding="utf-8")
    (folder / "test_snippet.py").write_text(text, encoding="utf-8")
    if "def test_" in text:
        run("pytest", "--animc-update")
        run("pytest")
    else:
        run("test_snippet")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    text = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\(([^)#:]+)[)#]", text) + re.findall(r'src="([^":]+)"', text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall("^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings(page):
    links = set(re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text(encoding="utf-8")))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def test_the_contents_list_every_page_and_each_leads_to_the_next():
    contents = (ROOT / "README.md").read_text(encoding="utf-8").split("## The manual")[1]
    listed = re.findall(r"\]\(docs/(\S+\.md)\)", contents)
    assert sorted(listed) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))
    for name, following in pairwise(listed[: listed.index("reference.md") + 1]):  # the rest is for look-up
        last = (ROOT / "docs" / name).read_text(encoding="utf-8").splitlines()[-1]
        assert last.startswith("Next: ") and f"({following})" in last, name
