import textwrap
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from animc.cli.main import main
from animc.golden import storage
from animc.raster.canvas import Canvas


class Course:
    """An empty folder to keep scenes in and to run `animc test` in."""

    def write(self, text, name="scene.yaml"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text), encoding="utf-8")

    def test(self, *arguments, status, jobs=1):
        result = CliRunner().invoke(main, ["test", "--jobs", str(jobs), *arguments])
        assert result.exit_code == status, result.output
        return result.output

    def record(self, text, name="scene.yaml"):
        self.write(text, name)
        self.test(name, "--update", status=0)

    def files(self):
        return {
            file.as_posix(): (file.read_bytes(), file.stat().st_ino, file.stat().st_mtime_ns)
            for file in Path().rglob("*")
            if file.is_file()
        }


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Course()


@pytest.fixture
def later_release(monkeypatch):
    """Call it to get a renderer that moves each pixel that lies between its neighbours by some levels."""
    draw, random = Canvas.draw, np.random.default_rng(1)

    def install(levels=(-2, -1, 1, 2), revision=storage.RENDERER + 1):
        def draw_otherwise(canvas, picture):
            frame = draw(canvas, picture).copy()
            words = frame.view(np.uint32)[..., 0]
            middle = words[1:-1, 1:-1]
            blended = (middle != words[1:-1, 2:]) & (middle != words[1:-1, :-2])
            blended |= (middle != words[2:, 1:-1]) & (middle != words[:-2, 1:-1])
            colors = frame[1:-1, 1:-1, :3]
            colors[blended] = np.clip(colors[blended] + random.choice(levels, (blended.sum(), 1)), 0, 255)
            return frame

        monkeypatch.setattr(Canvas, "draw", draw_otherwise)
        monkeypatch.setattr(storage, "RENDERER", revision)

    return install
