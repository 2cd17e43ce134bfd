import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from animc.audio import cache
from animc.audio.cache import cache_entry, cache_folder
from animc.diagnostics import RunError


@pytest.fixture(autouse=True)
def nothing_chosen(monkeypatch):
    monkeypatch.delenv("ANIMC_CACHE", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)


def test_the_folder_is_where_the_first_release_put_voices():
    expected = {
        "win32": Path(os.environ.get("LOCALAPPDATA", ""), "animc", "Cache"),
        "darwin": Path.home() / "Library/Caches/animc",
    }
    assert cache_folder() == expected.get(sys.platform, Path.home() / ".cache/animc")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux follows XDG_CACHE_HOME")
def test_xdg_moves_the_folder_on_linux_but_not_on_macos(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_folder() == tmp_path / "animc"
    monkeypatch.setattr(cache, "sys", SimpleNamespace(platform="darwin"))
    assert cache_folder() == Path.home() / "Library/Caches/animc"


def test_the_variable_names_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANIMC_CACHE", "mine")
    assert cache_folder() == Path.cwd() / "mine"


def test_an_interrupted_entry_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), cache_entry(tmp_path / "a.wav") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_a_file_that_cannot_be_replaced_is_fine_only_if_another_writer_made_it(tmp_path, monkeypatch):
    def refuse(source, destination):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr("animc.files.atomic.replace_file", refuse)
    path = tmp_path / "a.wav"
    with pytest.raises(RunError, match="cannot write to the cache"), cache_entry(path) as file:
        file.write(b"ours")
    with cache_entry(path) as file:
        file.write(b"ours")
        path.write_bytes(b"theirs")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"theirs"]
