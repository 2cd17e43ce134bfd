"""Measures one still of the Mandelbrot set, with 100 iterations for each pixel at 1080p, on one core.

python benchmarks/mandelbrot.py
"""

from __future__ import annotations

import time

import animc

MODEL = {"n(c)": "escape(z^2 + c, z, 0, abs(z) > 2, 100)"}
FILL = "colormap(magma, n(x + y*1i)/100) if n(x + y*1i) < 100 else black"
VIEWS = {
    "The whole set": {"x": [-2.6, 1.4], "y": [-1.125, 1.125]},
    "Inside it, where no point escapes": {"x": [-0.32, 0.0], "y": [-0.09, 0.09]},
}


def seconds(view: dict[str, list[float]]) -> float:
    """The CPU time from the scene to its pixels."""
    start = time.process_time()
    scene = {"duration": 1, "view": view, "model": MODEL, "objects": [{"type": "field", "fill": FILL}]}
    animc.load(scene).frame(0, size=(1920, 1080))
    return time.process_time() - start


if __name__ == "__main__":
    for name, view in VIEWS.items():
        print(f"{name}: {min(seconds(view) for _ in range(3)):.2f} s")
