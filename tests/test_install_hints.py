"""A command in a hint works as typed, and installs into the Python that gave it."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from animc import install_hints
from animc.install_hints import EXTRAS, install_hint

ROOT = Path(__file__).parents[1]
SHELLS = {"sh": ["-c"], "bash": ["-c"], "zsh": ["-fc"], "pwsh": ["-NoProfile", "-Command"]}


def commands(hint):
    return [line.strip() for line in hint.splitlines() if line.startswith("  ")]


def test_the_extras_are_those_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert all(project["optional-dependencies"][name] == [wanted] for name, wanted in EXTRAS.items())


def test_nothing_tells_people_to_install_animc_by_name():
    patterns = "*.md", "docs/*.md", "animc/**/*.py", "animc/**/*.yaml", "scenes/**/*.yaml"
    for file in (file for pattern in patterns for file in ROOT.glob(pattern)):
        assert not re.search(r"""install ["']?animc(?! @| again)""", file.read_text(encoding="utf-8")), file


@pytest.mark.skipif(os.name == "nt", reason="its Python is a shell script")
@pytest.mark.parametrize("shell", [shell for shell in SHELLS if shutil.which(shell)])
@pytest.mark.parametrize("folder", ["venv", "Anna Müller/O'Neil's (9b) & $HOME; [x]!/先生"])
def test_a_shell_passes_the_requirement_to_this_python(tmp_path, monkeypatch, shell, folder):
    python = tmp_path / folder / "python"
    python.parent.mkdir(parents=True)
    python.write_bytes(b'#!/bin/sh\nprintf "%s|" "$@"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(install_hints, "find_spec", lambda name: True)
    (command,) = commands(install_hint("piper-tts[ja]>=1.8"))
    ran = subprocess.run([shell, *SHELLS[shell], command], cwd=tmp_path, capture_output=True, check=True)
    assert ran.stdout.strip() == b"-m|pip|install|piper-tts[ja]>=1.8|"


@pytest.mark.parametrize(
    ("python", "programs"),
    [
        (r"C:\Users\Jürgen\.venv\Scripts\python.exe", [r"C:\Users\Jürgen\.venv\Scripts\python.exe"]),
        (r"C:\Ann O'Neil\python.exe", [r"& 'C:\Ann O''Neil\python.exe'", '"C:\\Ann O\'Neil\\python.exe"']),
    ],
)
def test_windows_gets_a_command_for_each_shell_if_they_differ(monkeypatch, python, programs):
    monkeypatch.setattr(install_hints, "sys", type("sys", (), {"platform": "win32", "executable": python}))
    monkeypatch.setattr(install_hints, "find_spec", lambda name: True)
    assert commands(install_hint("a>=1")) == [f'{program} -m pip install "a>=1"' for program in programs]


@pytest.mark.parametrize(
    ("uv", "expected"),
    [("uv", ['uv pip install --python /p "a"']), (None, ["/p -m ensurepip", '/p -m pip install "a"'])],
)
def test_a_python_without_pip_gets_another_way(monkeypatch, uv, expected):
    monkeypatch.setattr(sys, "executable", "/p")
    monkeypatch.setattr(install_hints, "find_spec", lambda name: None)
    monkeypatch.setattr(shutil, "which", lambda name: uv)
    assert commands(install_hint("a")) == expected
