"""Packs what a release's users have on disk: `python tests/released/pack.py COMMIT VERSION.zip`.

All of it comes from that commit and its own code. Today's animc has no part in it.

scenes/   The release's scenes, their files, and each golden.json, byte for byte. Pictures and sketches are 97% of
          a golden and only say how a frame differs, so all but the WHOLE goldens have checksums.txt in their place.
batch/    A small batch after the release has run it, with its state, manifest and outputs.
names.json   The commands, their flags, and `animc.__all__`.
"""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

# Add a scene here if a new renderer revision moves its edges, as only a whole golden can allow for that.
WHOLE = ["scenes/golden/bubble-sort-yaml", "scenes/course/golden/throw-yaml"]

BATCH = {
    "wurf.yaml": """\
title: Wurf über 5 m
size: 96x54
duration: 0.2
params: {alpha: 50°, name: {text: you}}
objects: [{type: circle, radius: 6, at: [10 + 300*t*cos(alpha), 50 - 200*t*sin(alpha)], fill: tomato}]
captions: [{start: 0, text: "{name}"}]
""",
    "class.csv": "name,alpha\nJürgen,30°\nנועה,60°\n",
    "class.batch.yaml": """\
version: 1
title: Klasse 9
jobs:
  - {scene: wurf.yaml, rows: class.csv, to: ["out/{row}.gif", "out/{row}.srt"]}
  - {scene: wurf.yaml, each: {theme: [dark]}, to: [out/a.mp4, {file: out/a.png, at: 0.1, size: 48}, out/%d.png]}
""",
}
NAMES = """
import importlib, json, animc
from animc.cli.main import COMMANDS
commands = {name: importlib.import_module(f"animc.cli.{name}").command for name in COMMANDS}
flags = {name: [o for p in command.params for o in p.opts + p.secondary_opts if o[0] == "-"] for name, command in commands.items()}
print(json.dumps({"commands": flags, "all": animc.__all__}))
"""


def scenes(release):
    for file in sorted((release / "scenes").rglob("*")):
        name = file.relative_to(release).as_posix()
        folder = name.rpartition("/")[0]
        if not file.is_file():
            continue
        if file.parents[1].name != "golden" or folder in WHOLE or file.name == "golden.json":
            yield name, file.read_bytes()
        if file.name == "frames.txt":
            lines = (b" ".join(line.split()[:2]) + b"\n" for line in file.read_bytes().splitlines())
            yield f"{folder}/checksums.txt", b"".join(lines)


def run(release, *arguments):
    environment = os.environ | {"PYTHONPATH": str(release)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=release, env=environment, check=True, stdout=subprocess.PIPE).stdout


def batch(release):
    (release / "batch").mkdir()
    for name, text in BATCH.items():
        (release / "batch" / name).write_bytes(text.encode())
    run(release, "-m", "animc", "batch", "batch/class.batch.yaml", "--quiet")
    for file in sorted((release / "batch").rglob("*")):
        if file.is_file():
            yield file.relative_to(release).as_posix(), file.read_bytes()


def pack(commit, archive):
    tree = subprocess.run(["git", "archive", "--format=zip", commit], check=True, stdout=subprocess.PIPE)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive, "x") as packed:
        release = Path(folder)
        zipfile.ZipFile(io.BytesIO(tree.stdout)).extractall(release)
        for name, data in [*scenes(release), *batch(release), ("names.json", run(release, "-c", NAMES))]:
            packed.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    pack(*sys.argv[1:])
