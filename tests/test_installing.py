"""animc as users get it: installed, and run away from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import pytest
from PIL import Image

ROOT = Path(__file__).parents[1]


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", "-q", *map(str, arguments), "--no-deps", "--no-build-isolation"],
        check=True,
    )


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_renders_once_installed(source, tmp_path, monkeypatch):
    if source == "wheel":
        pip("wheel", ROOT, "-w", tmp_path)
        requirement = next(tmp_path.glob("*.whl"))
    elif shutil.which("git") and (ROOT / ".git").exists():
        requirement = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    pip("install", requirement, "--target", tmp_path / "site")
    shutil.copytree(ROOT / "scenes", tmp_path / "scenes", ignore=shutil.ignore_patterns("golden"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))

    found = subprocess.run(
        [sys.executable, "-c", "import animc; print(animc.__file__)"], capture_output=True, text=True
    )
    assert Path(found.stdout.strip()).is_relative_to(tmp_path / "site")
    for command in (
        "render scenes/oblique-throw.yaml -o outputs/throw.mp4 -o outputs/throw.gif",
        "new a.yaml",
        "check a.yaml",
    ):
        subprocess.run([sys.executable, "-m", "animc", *command.split()], check=True)
    assert next(imageio_ffmpeg.read_frames("outputs/throw.mp4"))["size"] == (800, 400)
    with Image.open("outputs/throw.gif") as gif:
        assert gif.size == (800, 400) and gif.n_frames > 50
