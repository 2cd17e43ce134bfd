"""A small course on disk, and ways to run it."""

import io
import json
import subprocess
import sys
import time
import wave
from pathlib import Path

from click.testing import CliRunner

from animc.cli.main import main
from animc.executor import InProcess

THROW = """\
title: Throw
size: 96x54
duration: 0.2
params: {alpha: 50°, name: {text: you}}
objects:
  - {type: circle, radius: 6, at: [10 + 300*t*cos(alpha), 50 - 200*t*sin(alpha)], fill: tomato}
"""


class Here(InProcess):
    """Stands in for the process pool."""

    def __init__(self, cores): ...

    def run(self, *arguments):
        super().run(*arguments[:5])


def write(folder, **files):
    """`throw_yaml="..."` writes throw.yaml."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text, encoding="utf-8", newline="\n")


def batch(*arguments):
    return CliRunner().invoke(main, ["batch", *map(str, arguments)])


def rendered(*arguments):
    """The names of the files that a successful batch writes."""
    result = batch(*arguments)
    assert result.exit_code == 0, result.output
    return sorted(Path(line).name for line in result.stdout.splitlines())


def start(*arguments, **options):
    command = [sys.executable, "-m", "animc", "batch", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text(encoding="utf-8"))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def give_voice(folder, monkeypatch):
    """Writes spoken.yaml. Piper gives way, in this process only, to a buzz whose pitch the voice file sets."""

    def buzz(voice, lines):
        packed = io.BytesIO()
        with wave.open(packed, "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(voice.model().read_bytes() * 100)
        return [packed.getvalue()] * len(lines)

    monkeypatch.setenv("ANIMC_CACHE", str(folder / "cache"))
    monkeypatch.setattr("animc.audio.speech._run_piper", buzz)
    write(folder / "voice", **{"v_onnx": "aazzzz  ", "v.onnx_json": "{}"})
    write(folder, spoken_yaml=THROW + "voice: voice\ncaptions: [{start: 0, end: 0.2, text: Hi}]\n")
