"""Measures the accuracy guard's cost for scenes that need no second run, as a share of their render.

python benchmarks/guard.py [SCENE ...]
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from animc.pipeline.loaded_scene import load_scene
from animc.simulate.accuracy.guard import simulate
from animc.simulate.accuracy.monitor import AccuracyMonitor
from animc.simulate.record import RunRecord
from animc.simulate.run import Run
from animc.simulate.step_settings import StepSettings

ROOT = Path(__file__).resolve().parents[1]
GALLERY = ("damped-spring", "double-pendulum", "heat-rod", "bead-chain", "fireworks", "kepler")
# Scenes whose render is mostly simulation.
HEAVY = {
    "100,000 steps": """
duration: 10
dt: 1e-4
model: {x'': -x, x(0): 1}
objects: [{type: circle, at: [640 + 300*x, 360]}]
""",
    "20,000 discs with drag": """
duration: 4
forces: [{type: drag, quadratic: 0.001}]
objects: [{type: circle, count: 20000, at: [640, 360], radius: 2, velocity: "polar(random(0, 300), index)"}]
""",
    "200 stars that attract": """
duration: 4
forces: [{type: attraction, strength: 100, softening: 10}]
objects: [{type: circle, count: 200, at: "[random(300, 900), random(100, 600)]", radius: 3, mass: 10}]
""",
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(name: str, scene: Path, folder: Path) -> None:
    loaded = load_scene(scene, {})
    plan, given, stepping = loaded.plan, loaded.layout.given(), StepSettings.written(loaded.plan.settings)

    def unguarded() -> None:
        Run(plan, RunRecord(stepping)).simulate(given, AccuracyMonitor(False, stepping, plan.scene.spec.span))

    command = [sys.executable, "-m", "animc", "render", str(scene), "-o", str(folder / "video.mp4")]
    rounds = [(seconds(unguarded), seconds(lambda: simulate(plan, given))) for _ in range(5)]
    plain, guarded = map(min, zip(*rounds, strict=True))
    render = min(seconds(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(3))
    print(f"| {name} | {plain:.3f} | {guarded:.3f} | {render:.2f} | {(guarded - plain) / render:.1%} |")


def main() -> None:
    print("| Scene | Simulation, s | With the guard, s | Render, s | Share |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for scene in map(Path, sys.argv[1:] or (ROOT / "scenes" / f"{stem}.yaml" for stem in GALLERY)):
            measure(f"`{scene.stem}`", scene, folder)
        for title, text in () if sys.argv[1:] else HEAVY.items():
            (folder / "heavy.yaml").write_text(text, encoding="utf-8")
            measure(title, folder / "heavy.yaml", folder)


if __name__ == "__main__":
    main()
