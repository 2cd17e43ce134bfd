"""Races this checkout against another, such as the last release, in turns so that both meet the same load.

    git worktree add ../release COMMIT
    python benchmarks/race.py ../release [--runs 3] [WORD ...]

It times whole commands, and then the cases of each checkout's own `drawing.py`. With words, only the cases
whose names hold one of them are run. The best of the runs counts, as noise only ever adds time.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from compare import measure
from drawing import CASES

ROOT = Path(__file__).resolve().parents[1]
VIDEO = ["--duration", "5", "-o", "out.mp4"]
COMMANDS = {
    "lesson MP4": ["benchmarks/lesson.yaml", *VIDEO],
    "stars MP4": ["benchmarks/stars.yaml", *VIDEO],
    "fountain MP4": ["benchmarks/fountain.yaml", *VIDEO],
    "lesson GIF": ["benchmarks/lesson.yaml", "--duration=10", "--size=960", "--fps=25", "-o", "out.gif"],
    "a still": ["scenes/oblique-throw.yaml", "-o", "out.png"],
}
ONE_CASE = "import sys, drawing; print(*drawing.measure(drawing.CASES[sys.argv[1]])[2:])"


def command(name: str, _: Path) -> tuple[float, float]:
    """CPU seconds, and peak MB. PYTHONPATH picks the checkout."""
    scene, *options = COMMANDS[name]
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "animc", "render", str(ROOT / scene), *options]
        cost = measure([line], [Path(folder, options[-1])])
    return cost.cpu, cost.memory


def frame(name: str, checkout: Path) -> tuple[float, float]:
    """CPU milliseconds a frame, simulation included, and peak MB."""
    printed = subprocess.check_output([sys.executable, "-c", ONE_CASE, name], cwd=checkout / "benchmarks")
    milliseconds, megabytes = map(float, printed.split())
    return milliseconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_intermixed_args()
    checkouts = options.other.resolve(), ROOT
    known = (checkouts[0] / "benchmarks" / "drawing.py").read_text(
        encoding="utf-8"
    )  # it may have fewer cases
    cases: dict[str, Callable[[Path], tuple[float, float]]] = {
        **{f"{name}, CPU s": partial(command, name) for name in COMMANDS},
        **{
            f"{name}, ms": partial(frame, name)
            for name in CASES
            if f'"{name}"' in known and "minute" not in name
        },
    }
    print(f"{'':28}{'other':>8}{'this':>8}{'ratio':>7}{'other MB':>10}{'this MB':>9}")
    for name, case in cases.items():
        if options.words and not any(word in name for word in options.words):
            continue
        results: list[list[tuple[float, float]]] = [[], []]
        for _ in range(options.runs):
            for checkout, found in zip(checkouts, results, strict=True):
                os.environ["PYTHONPATH"] = str(checkout)
                found.append(case(checkout))
        (other, other_mb), (this, this_mb) = map(min, results)
        row = f"{other:8.2f}{this:8.2f}{this / other:7.2f}{other_mb:10.0f}{this_mb:9.0f}"
        print(f"{name:28}{row}", flush=True)


if __name__ == "__main__":
    main()
