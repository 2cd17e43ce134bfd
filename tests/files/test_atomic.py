"""What stands in an output's way shows before the render, and what a killed render leaves is cleared."""

import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest
from click.testing import CliRunner

from animc.cli.main import main
from animc.diagnostics import AnimcError, InputError, RunError
from animc.files import retrying, scratch
from animc.files.atomic import atomic_output, scratch_beside
from animc.files.names import windows_fault
from animc.render.render import Output, render
from tests.fake_scene import FakeScene

windows = pytest.mark.skipif(sys.platform != "win32", reason="a rule of Windows")
UNDRAWABLE = FakeScene(paint=None)
SCENE = "duration: 0.2\nsize: [32, 32]\nobjects: [{type: circle, at: [9, 9], radius: 5}]"


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(retrying.time, "sleep", lambda seconds: None)


def hidden_folders():
    return sorted(Path().glob(".animc-*"))


def write_a_file():
    with atomic_output(Path("a.txt")) as draft:
        draft.write_bytes(b"new")


@pytest.mark.parametrize(("refusals", "content"), [(3, b"new"), (99, b"old")])
def test_a_file_that_is_held_for_a_moment_is_waited_for(monkeypatch, refusals, content):
    Path("a.txt").write_bytes(b"old")
    replace, left = os.replace, iter(range(refusals, -1, -1))

    def refusing(source, destination):
        if next(left):
            raise PermissionError(13, "Access is denied")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", refusing)
    try:
        write_a_file()
    except RunError as error:
        assert content == b"old" and "close any program" in str(error)
    assert (Path("a.txt").read_bytes(), os.listdir()) == (content, ["a.txt"])


@pytest.mark.parametrize(
    "name", ["x" * 300 + ".mp4", "new/" + "x" * 300 + "/a.gif", "x" * 300 + "%d.png"], ids=len
)
def test_a_name_that_is_too_long_fails_before_any_output_is_drawn(name):
    with pytest.raises(AnimcError, match=r"shorter name|255 characters"):
        render(UNDRAWABLE, [Output(Path("first/a.png")), Output(Path(name))])
    assert not os.listdir()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("What is force?.mp4", "contain ?"),
        ("Lesson 1: Force.mp4", "contain :"),
        ('C:/a/"b"/c.mp4', 'contain "'),
        ("a\tb.mp4", "control character"),
        ("out/nul/a.mp4", "device"),
        ("week 1 /a.mp4", "end in a space"),
        ("C:/Users/Jürgen/Урок 1 (neu) & 100%.mp4", None),
        (r"\\server\share\..\a.mp4", None),
        (r"\\?\C:\a.mp4", None),
    ],
)
def test_the_rules_of_windows(name, words):
    fault = windows_fault(PureWindowsPath(name), "nul".__eq__)
    assert words in fault if words else fault is None


@windows
@pytest.mark.parametrize("name", ["why?.mp4", "Lesson 1: Force.mp4", "nul/a.gif", "a|b%d.png"])
def test_an_impossible_name_is_bad_input(name):
    with pytest.raises(InputError, match="Windows cannot name"):
        render(UNDRAWABLE, [Output(Path(name))])
    assert not os.listdir()


@windows
@pytest.mark.parametrize("line", ["data a.yaml -o", "sheet a.yaml -o", "schema -o", "new"])
def test_every_command_refuses_a_name_that_would_hide_its_file(line):
    Path("a.yaml").write_text(SCENE, encoding="utf-8")
    result = CliRunner().invoke(main, [*line.split(), "week 1: b" + (".yaml" if line == "new" else ".png")])
    assert (result.exit_code, "Windows cannot name" in result.stderr, os.listdir()) == (2, True, ["a.yaml"])


@windows
@pytest.mark.parametrize(("output", "held"), [("a.mp4", "a.mp4"), ("%d.png", "1.png")])
def test_an_output_that_is_open_elsewhere_fails_before_any_is_drawn(output, held):
    with open(held, "wb"), pytest.raises(RunError, match=f'(?s)"{held}".*close any program'):
        render(UNDRAWABLE, [Output(Path("first.gif")), Output(Path(output))])
    assert os.listdir() == [held]


@windows
def test_a_locked_output_costs_a_batch_no_other():
    Path("a.yaml").write_text(SCENE, encoding="utf-8")
    Path("b.yaml").write_text("jobs: [{scene: a.yaml, to: [held.gif, free.gif]}]", encoding="utf-8")
    with open("held.gif", "wb"):
        result = CliRunner().invoke(main, ["batch", "b.yaml"])
    assert (result.exit_code, result.stdout) == (1, "free.gif\n") and "close any program" in result.stderr


@pytest.fixture
def other_process():
    """One that is in the midst of writing a file here."""
    code = """if True:
        import pathlib, sys
        from animc.files.atomic import atomic_output
        with atomic_output(pathlib.Path("other.txt")) as draft:
            draft.write_bytes(b"whole")
            print(flush=True)
            sys.stdin.read()
    """
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        yield process


@pytest.fixture
def abandoned(other_process):
    other_process.kill()
    other_process.communicate()
    [folder] = hidden_folders()
    return folder


def test_what_a_killed_process_left_is_cleared(abandoned):
    write_a_file()
    assert os.listdir() == ["a.txt"]


def test_a_running_process_keeps_its_folder(other_process):
    write_a_file()
    other_process.communicate()
    assert (Path("other.txt").read_bytes(), hidden_folders()) == (b"whole", [])


def test_this_process_keeps_its_own_folder():
    with scratch_beside(Path("b.txt")) as mine:
        write_a_file()
        write_a_file()
        assert mine.is_dir()


def test_a_folder_from_another_computer_stays(abandoned, monkeypatch):
    monkeypatch.setattr(scratch.platform, "node", lambda: "another")
    write_a_file()
    assert hidden_folders() == [abandoned]


@pytest.mark.parametrize("name", ["notes.txt", "w/replaced-0"])
def test_a_folder_that_holds_a_users_file_stays(abandoned, name):
    (abandoned / name).write_bytes(b"mine")
    write_a_file()
    assert (abandoned / name).read_bytes() == b"mine"


@pytest.mark.parametrize(
    "name", [".animc-notes/owner", ".animc-0123456789ab/owner", ".animc-0123456789ab/w/a"]
)
def test_a_folder_that_only_looks_like_ours_stays(name):
    Path(name).parent.mkdir(parents=True)
    Path(name).write_bytes(b"mine")
    write_a_file()
    assert Path(name).read_bytes() == b"mine"


def test_a_disk_without_locks_is_written_to_and_never_cleared(monkeypatch):
    def refuse(file):
        raise OSError(37, "No locks available")

    with monkeypatch.context() as patch:
        patch.setattr(scratch, "_lock", refuse)
        with scratch_beside(Path("b.txt")) as mine:
            patch.undo()
            write_a_file()
            assert mine.is_dir()
    assert os.listdir() == ["a.txt"]


@pytest.mark.parametrize("held", ["w", ".animc-"])
def test_a_scratch_folder_that_is_held_for_a_moment_is_still_removed(monkeypatch, held):
    rmdir, refused = os.rmdir, []

    def busy_at_first(path, **options):
        if Path(path).name.startswith(held) and len(refused) < 2:
            refused.append(path)
            raise PermissionError(13, "The file is being used by another process")
        rmdir(path, **options)

    monkeypatch.setattr(os, "rmdir", busy_at_first)
    write_a_file()
    assert (len(refused), hidden_folders()) == (2, [])
