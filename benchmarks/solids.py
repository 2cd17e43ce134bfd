"""Measures the CPU time that building one frame of objects in space takes, before it is rasterized.

python benchmarks/solids.py
"""

from __future__ import annotations

import statistics
import time
from fractions import Fraction

import animc

SIZE, FRAMES, FPS, START = (1920, 1080), 20, 30, 15
VIEW = {"x": [-2, 2], "y": [-2, 2], "z": [-2, 2], "azimuth": "20°*time"}
ANYWHERE = ["random(-2, 2)"] * 3
LORENZ = {"r'": "2*[10*(r[1] - r[0]), r[0]*(28 - r[2]) - r[1], r[0]*r[1] - 8/3*r[2]]", "r(0)": [-8, 8, 27]}
CASES = {
    "A still surface, 48x48": {"type": "surface", "z": "sin(2*x)*cos(2*y)/2"},
    "A moving surface, 48x48": {"type": "surface", "z": "sin(2*x - t)*cos(2*y)/2"},
    "A moving surface with a rim": {"type": "surface", "z": "sqrt(2 + sin(t) - x^2 - y^2)"},
    "A field of 125 arrows": {"type": "field", "vector": ["-y", "x", "sin(t)"]},
    "5,000 spheres": {"type": "sphere", "count": 5000, "at": ANYWHERE, "radius": "4px"},
    "1,000 cuboids": {"type": "cuboid", "count": 1000, "at": ANYWHERE, "size": 0.1, "rotation": "t"},
    "1,000 arrows": {"type": "arrow", "count": 1000, "at": ANYWHERE, "vector": [0.2, 0, "0.2*sin(t)"]},
    "Lorenz's trail after 30 units of time": {"type": "point", "model": LORENZ, "at": "r/25", "trail": True},
}


def main() -> None:
    for name, written in CASES.items():
        scene = animc.load({"duration": START + 1, "view": VIEW, "objects": [written]})
        build, seconds = scene._scene.display_lists(SIZE, opaque=True), []
        for frame in range(FRAMES):
            before = time.process_time()
            build(START + Fraction(frame, FPS))
            seconds.append(time.process_time() - before)
        print(f"{name}: {statistics.median(seconds) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
