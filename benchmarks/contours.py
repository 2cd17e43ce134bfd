"""Measures a frame of 12 moving contours at 1080p on one core, and beside matplotlib if that is installed.

python benchmarks/contours.py [animc | matplotlib]
"""

from __future__ import annotations

import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from fractions import Fraction

import numpy as np

SIZE, FRAMES, WARM_UP, FPS = (1920, 1080), 60, 3, 30
X, Y = (-8, 8), (-4.5, 4.5)
Draw = Callable[[float], object]

# Each has its formula, the same for numpy, and its levels.
CASES = {
    "A turning dipole": (
        "1/length([x, y] - polar(2, t)) - 1/length([x, y] + polar(2, t))",
        lambda x, y, t: (
            1 / np.hypot(x - 2 * np.cos(t), y - 2 * np.sin(t))
            - 1 / np.hypot(x + 2 * np.cos(t), y + 2 * np.sin(t))
        ),
        [-0.8, -0.4, -0.2, -0.1, -0.05, -0.02, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8],
    ),
    "A rippling bowl": (
        "x^2/8 + y^2/4 + sin(x + t) * cos(y - t)",
        lambda x, y, t: x**2 / 8 + y**2 / 4 + np.sin(x + t) * np.cos(y - t),
        [0.75 * n for n in range(12)],
    ),
}


def with_animc(case: str) -> Draw:
    import animc

    formula, _, levels = CASES[case]
    field = {"type": "field", "contours": formula, "levels": levels}
    scene = animc.load({"duration": 10, "view": {"x": list(X), "y": list(Y)}, "objects": [field]})
    draw = scene._scene.frame_pipeline(SIZE, opaque=True)  # as a video is drawn
    return lambda t: draw(Fraction(t))


def with_matplotlib(case: str) -> Draw:
    """On a grid of 5 px, since it joins its samples with straight lines."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    _, function, levels = CASES[case]
    canvas = FigureCanvasAgg(Figure(figsize=(SIZE[0] / 100, SIZE[1] / 100), dpi=100))
    axes = canvas.figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    x, y = np.meshgrid(np.linspace(*X, SIZE[0] // 5), np.linspace(*Y, SIZE[1] // 5))

    def draw(t: float) -> object:
        lines = axes.contour(
            x, y, function(x, y, t), levels, colors="gray", linewidths=2.7, linestyles="solid"
        )
        canvas.draw()
        lines.remove()
        return canvas.buffer_rgba()

    return draw


def milliseconds(draw: Draw) -> float:
    times = []
    for number in range(WARM_UP + FRAMES):
        began = time.process_time()
        draw(number / FPS)
        times.append(time.process_time() - began)
    return 1e3 * statistics.median(times[WARM_UP:])


def main(words: list[str]) -> None:
    for name, prepare in (("animc", with_animc), ("matplotlib", with_matplotlib)):
        if name in words or (not words and importlib.util.find_spec(name)):
            for case in CASES:
                print(f"{name:12}{case:20}{milliseconds(prepare(case)):6.1f} ms a frame")
    print("The target for animc is under 40 ms.")


if __name__ == "__main__":
    main(sys.argv[1:])
