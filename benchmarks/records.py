"""How long it takes to trace 100,000 lines, to load their record, and to draw a frame of it.

python benchmarks/records.py
"""

from __future__ import annotations

import os
import statistics
import tempfile
import time
from fractions import Fraction
from pathlib import Path

from animc.pipeline.loaded_scene import load_scene
from animc.tracing.session import trace

BUBBLE_SORT = """
import random
a = random.Random(1).sample(range(1000), {count})
while True:
    for end in range(len(a) - 1, 0, -1):
        for j in range(end):
            if a[j] > a[j + 1]:
                a[j], a[j + 1] = a[j + 1], a[j]
    random.Random(a[0] + j).shuffle(a)
    a[0] -= 1
"""
COUNTER = """
a, total, j = [3, 1, 2], 0.0, 0
while True:
    total += 0.1
    j = (j + 1) % 3
"""
PROGRAMS = {
    "A counter": COUNTER,
    "Sorting 20 numbers": BUBBLE_SORT.format(count=20),
    "Sorting 100 numbers": BUBBLE_SORT.format(count=100),
    "Sorting 250 numbers": BUBBLE_SORT.format(count=250),
}
SCENE = """
data: {run: {file: run.json, rate: 200}}
objects:
  - {type: code, file: program.py, marker: run.trace.line}
  - {type: array, values: run.a, pointers: {j: run.j}, style: bars}
  - {type: variables, of: run}
"""
RUNS, FRAMES = 3, 60


def children_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(name: str, source: str, folder: Path) -> None:
    (folder / "program.py").write_text(source, encoding="utf-8")
    (folder / "scene.yaml").write_text(SCENE, encoding="utf-8")
    start = children_time() + time.process_time()
    traced = trace(folder / "program.py")
    tracing = children_time() + time.process_time() - start
    (folder / "run.json").write_text(traced.text, encoding="ascii")
    loads = []
    for _ in range(RUNS):
        start = time.process_time()
        scene = load_scene(folder / "scene.yaml", {})
        loads.append(time.process_time() - start)
    start = time.process_time()
    draw = scene.frame_pipeline(scene.size, False)
    draw(Fraction(400))
    first, start = time.process_time() - start, time.process_time()
    for frame in range(1, FRAMES + 1):
        draw(400 + Fraction(frame, 30))
    each = (time.process_time() - start) / FRAMES
    cells = f"{len(traced.text) / 1e6:.1f} | {tracing:.1f} | {statistics.median(loads):.2f} | {first:.1f}"
    print(f"| {name} | {traced.steps:,} | {cells} | {1000 * each:.0f} |")


def main() -> None:
    print("| Program | Lines | Record, MB | Trace, s | Load, s | First frame, s | Later frames, ms |")
    for name, source in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as folder:
            measure(name, source, Path(folder))


if __name__ == "__main__":
    main()
