"""Measures the ripple tank on one core: a frame, a step for ever more cells, and memory for longer runs.

python benchmarks/grids.py
"""

from __future__ import annotations

import pickle
import time
import tracemalloc
from typing import Any

import animc
from animc.simulate.events.event_log import EventLog

FPS, SPACING = 30, 0.05
SIZES = ((101, 57), (320, 180), (1012, 569), (1920, 1080))


def tank(columns: int, rows: int, seconds: float, start: str = "0") -> animc.Scene:
    """Two slits in a wall. The cells keep their size, so that more of them need no shorter steps."""
    grid: dict[str, Any] = {
        "type": "grid",
        "cells": [columns, rows],
        "boundary": "absorb",
        "model": {"u''": "4*laplace(u)", "u(0)": start},
        "fixed": [
            {"where": "x < 0.2", "set": {"u": "sin(10*t)"}},
            {"where": "abs(x - 4) < 0.1 and abs(abs(y - 4.5) - 1) > 0.25", "set": {"u": 0}},
        ],
        "fill": "colormap(coolwarm, 0.5 + u)",
    }
    view = {"x": [0, columns * SPACING], "y": [0, rows * SPACING]}
    return animc.load({"duration": seconds, "view": view, "objects": [grid]})


def frame_ms(seconds: int = 10) -> tuple[float, float]:
    """For each frame: the first simulation, and then replaying and drawing."""
    start, scene = time.process_time(), tank(320, 180, seconds)
    scene.data("t", at=0)
    simulated = time.process_time()
    for _ in scene.frames(size=(1280, 720)):
        pass
    return (simulated - start) / seconds / FPS * 1000, (
        time.process_time() - simulated
    ) / seconds / FPS * 1000


def step_ms() -> list[float]:
    """The median of rounds in which the sizes take turns, so that a busy moment favours none."""
    scenes = [tank(*size, 1 / FPS, "sin(x)*cos(y)") for size in SIZES]
    runs, rounds = [scene._scene.takes[0].run for scene in scenes], []
    for _ in range(7):
        rounds.append([])
        for run, (columns, rows) in zip(runs, SIZES, strict=True):
            state, steps = run.at(0.0), min(70, 1 + 4_000_000 // (columns * rows))
            start = time.process_time()
            for step in range(steps):
                state = run.world.step(state, step, run.world.time_of(step + 1), EventLog())
            rounds[-1].append((time.process_time() - start) / steps * 1000)
    return [sorted(times)[len(times) // 2] for times in zip(*rounds, strict=True)]


def megabytes(seconds: int) -> tuple[float, float]:
    """The peak while it is simulated and ten frames are drawn, and the checkpoints as a worker gets them."""
    tracemalloc.start()
    scene = tank(320, 180, seconds)
    for tenth in range(10):
        scene.frame(seconds * tenth / 10, size=(1280, 720))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6, len(pickle.dumps(scene._scene.takes[0].run.record)) / 1e6


if __name__ == "__main__":
    first, again = frame_ms()
    print(f"320x180 at 720p: {first + again:.1f} ms a frame ({first:.1f} to simulate, {again:.1f} to draw)")
    for (columns, rows), ms in zip(SIZES, step_ms(), strict=True):
        print(f"{columns}x{rows}: {ms:.2f} ms a step, {ms * 1e6 / (columns * rows):.0f} ns a cell")
    for seconds in (4, 32):
        print("{} s: {:.0f} MB at the peak, {:.0f} MB of checkpoints".format(seconds, *megabytes(seconds)))
