"""CPU milliseconds for a 1080p frame on one core, simulated and drawn but not encoded.

    python benchmarks/drawing.py [WORD ...]

With words, only the cases whose names hold one of them are run. Each case has a process of its own.
"""

from __future__ import annotations

import math
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from animc.pipeline.loaded_scene import load_scene

SIZE, FPS = (1920, 1080), 60
SCENES = Path(__file__).resolve().parents[1] / "scenes"
READINGS = Path(tempfile.gettempdir(), "animc-benchmark", "readings.csv")
WARM_UP = 30  # frames drawn before the timed ones


class Case(NamedTuple):
    scene: dict[str, Any] | Path
    start: int  # the second at which the frames begin
    frames: int = 90
    target: float | None = None  # ms for drawing


class Result(NamedTuple):
    simulation: float  # mean ms a frame, over the whole run
    drawing: float  # median ms a frame, with what is simulated again to draw it taken out
    together: float  # mean ms a frame, simulation included
    peak_mb: float | None


def scene(duration: int, *objects: dict[str, Any], **keys: Any) -> dict[str, Any]:
    return {"size": list(SIZE), "fps": FPS, "duration": duration, "objects": list(objects), **keys}


def trail(seconds: int, keys: Any = True) -> Case:
    """Laps of one figure, so that a longer trail covers no more pixels."""
    ball = {"type": "circle", "at": ["960 + 800*sin(pi*t)", "540 + 450*sin(1.5*pi*t)"], "trail": keys}
    return Case(scene(seconds + 3, ball), seconds)


def series(seconds: int) -> Case:
    plot = {"type": "plot", "series": [{"y": "sin(t) + sin(2.3*t)"}]}
    return Case(scene(seconds + 3, plot), seconds)


def measured(style: str, **keys: Any) -> Case:
    """20,000 noisy readings in 10 s, of which 15,000 have appeared."""
    series = {"data": "run", "y": "h", "style": style, **keys}
    return Case(scene(10, {"type": "plot", "series": [series]}, data={"run": str(READINGS)}), 7, 30)


def write_readings() -> None:
    noise = random.Random(1)
    rows = (f"{n / 2000},{math.sin(n / 2000) + noise.gauss(0, 0.2):.4f}\n" for n in range(20_000))
    READINGS.parent.mkdir(exist_ok=True)
    READINGS.write_text("t,h\n" + "".join(rows), encoding="utf-8")


def particles(count: int, duration: int = 6, **keys: Any) -> dict[str, Any]:
    """That many are alive from 3 s on."""
    particle = {
        "type": "circle",
        "emit": {"rate": count / 3, "life": 3},
        "at": [960, 700],
        "velocity": ["random(-300, 300)", "random(-550, -200)"],
        "acceleration": [0, 300],
        "fill": "olivedrab",
        "opacity": "1 - age/life",
    }
    outlined = {"radius": 10, "stroke": "black", "stroke_width": 1}
    return scene(duration, particle | (keys or outlined), dt="1/60")


def in_space(thing: dict[str, Any]) -> dict[str, Any]:
    return scene(3, thing, view={"x": [-3, 3], "y": [-3, 3], "z": [-1.5, 1.5], "azimuth": "30° + 20°*t"})


CLOUD = ["random(-3, 3)", "random(-3, 3)", "random(-1.5, 1.5)"]
GAS = {
    "type": "circle",
    "count": 500,
    "radius": 10,
    "at": ["60 + 75*(index % 25)", "40 + 52*floor(index/25)"],
    "velocity": {"speed": 200, "angle": "random(0, 2*pi)"},
    "collide": True,
    "edges": "bounce",
}
PARTS = [{"type": "circle", "radius": 8}, {"type": "rect", "size": [20, 4], "fill": "black"}]
GLOW = {"gradient": ["orange", "none"], "radial": True}
LONG_LINES = {
    "type": "line",
    "count": 42,
    "at": ["45*index + t", 540],
    "from": [-3000, -1500],
    "to": [3000, 1500],
}
BODIES = [
    {"type": "circle", "at": [60 + n * 733 % 1800, 60 + n * 401 % 960], "radius": 9, "mass": 10}
    for n in range(100)
]
CASES = {
    "ball": Case(scene(3, {"type": "circle", "at": [99, 99], "velocity": [500, 300], "edges": "bounce"}), 0),
    "damped-spring": Case(SCENES / "damped-spring.yaml", 5, target=8),
    "fireworks": Case(SCENES / "fireworks.yaml", 4),
    "trail of 5 s": trail(5),
    "trail of 120 s": trail(120),
    "fading trail of 2 s": trail(5, {"length": 2}),
    "strobe of 5 s": trail(5, {"every": 0.05}),
    "strobe of 120 s": trail(120, {"every": 0.05}),
    "series of 5 s": series(5),
    "series of 120 s": series(120),
    "measured line": measured("line"),
    "measured points": measured("points"),
    "scrolling points": measured("points", window=1),
    "42 long lines": Case(scene(2, LONG_LINES), 0, 30),
    "100 written bodies": Case(scene(2, *BODIES, forces=[{"type": "attraction", "softening": 5}]), 0, 30),
    "2,000 particles": Case(particles(2_000), 3, target=12),
    "20,000 particles": Case(particles(20_000), 3, 30, target=100),
    "2,000 lines": Case(particles(2_000, type="line", to="self.velocity / 20"), 3, 30),
    "2,000 rects": Case(particles(2_000, type="rect", size=["random(4, 24)", "random(4, 24)"]), 3, 30),
    "2,000 groups": Case(particles(2_000, type="group", objects=PARTS), 3, 30),
    "2,000 glows": Case(particles(2_000, radius="random(6, 14)", fill=GLOW), 3, 30),
    "2,000 trails": Case(particles(2_000, radius=3, trail={"length": 0.3}), 3, 30),
    "500 colliding discs": Case(scene(3, GAS), 0),
    "surface in space": Case(Path(__file__).with_name("surface.yaml"), 1, 30),
    "translucent surface in space": Case(
        in_space({"type": "surface", "z": "sin(x)*cos(y)", "opacity": 0.6}), 1, 30
    ),
    "5,000 balls in space": Case(
        in_space({"type": "sphere", "count": 5000, "at": CLOUD, "radius": 0.03}), 1, 30
    ),
    "Lorenz trail in space": Case(SCENES / "lorenz.yaml", 14, 30),
    "a minute of 20,000": Case(particles(20_000, 60), 0, 60 * FPS - WARM_UP),
}


def peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(case: Case) -> Result:
    if isinstance(case.scene, dict) and "data" in case.scene:
        write_readings()
    loaded = load_scene(case.scene, {})
    began = time.process_time()
    run = loaded.run
    simulation = (time.process_time() - began) / float(loaded.duration * FPS)
    draw, drawing, together = loaded.frame_pipeline(SIZE, opaque=True), [], []
    for number in range(WARM_UP + case.frames):
        at = case.start + Fraction(number, FPS)
        began = time.process_time()
        run.shown_at(float(at))  # the run keeps its latest steps, so drawing finds them done
        stepped = time.process_time()
        draw(at)
        drawing.append(time.process_time() - stepped)
        together.append(time.process_time() - began + simulation)
    times = simulation, statistics.median(drawing[WARM_UP:]), statistics.mean(together[WARM_UP:])
    return Result(1e3 * times[0], 1e3 * times[1], 1e3 * times[2], peak_megabytes())


def main(words: list[str]) -> None:
    print(f"{'ms a frame':22}{'simulation':>11}{'drawing':>9}{'together':>10}{'peak MB':>9}")
    results = {}
    for name, case in CASES.items():
        if words and not any(word in name for word in words):
            continue
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results[name] = result = pool.submit(measure, case).result()
        peak = "" if result.peak_mb is None else f"{result.peak_mb:.0f}"
        target = f"   target: drawing under {case.target}" if case.target else ""
        row = f"{result.simulation:11.2f}{result.drawing:9.2f}{result.together:10.2f}{peak:>9}"
        print(f"{name:22}{row}{target}", flush=True)
    if (few := results.get("2,000 particles")) and (many := results.get("20,000 particles")):
        print(f"Ten times the copies take {many.together / few.together:.1f} times as long (target: 12).")
    if gas := results.get("500 colliding discs"):
        print(
            f"500 colliding discs simulate at {1e3 / FPS / gas.simulation:.1f} times real time (target: 1)."
        )
    if (minute := results.get("a minute of 20,000")) and minute.peak_mb:
        print(f"20,000 particles for a minute peak at {minute.peak_mb:.0f} MB (target: under 1,000).")


if __name__ == "__main__":
    main(sys.argv[1:])
