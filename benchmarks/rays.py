"""CPU time for a frame of light rays at 720p, while everything moves. Run it with no arguments."""

from __future__ import annotations

import time

import animc

FRAMES = 20
LENS = {
    "type": "combine",
    "mode": "intersection",
    "refractive_index": 1.5,
    "objects": [{"type": "circle", "count": 2, "at": ["10*index - 5", 0], "radius": 6}],
}
PARABOLA = {"type": "curve", "y": "x^2/12", "range": [-4, 4], "at": [4, 0], "rotation": "90°", "mirror": True}
PRISM = {"type": "polygon", "sides": 3, "radius": 2, "refractive_index": "1.5 + 20000/wavelength^2"}


def bundle(count: int) -> dict[str, object]:
    return {"type": "ray", "count": count, "at": [-8, "6*(index + 0.5)/count - 3"], "angle": "t/20"}


CASES = {
    "10 rays through a thick lens": [LENS, bundle(10)],
    "100 rays through a thick lens": [LENS, bundle(100)],
    "100 rays on a parabolic mirror": [PARABOLA, bundle(100)],
    "White light through a prism": [
        PRISM,
        {"type": "ray", "at": [-8, -2], "angle": "0.33 + t/50", "white": True},
    ],
    "A trapped ray, 100 turns": [
        {"type": "circle", "radius": 4, "mirror": True},
        {"type": "ray", "at": [0, 1.3], "angle": "t/20"},
    ],
}


def main() -> None:
    for name, objects in CASES.items():
        scene = animc.load({"duration": 1, "view": {"x": [-8, 8], "y": [-4.5, 4.5]}, "objects": objects})
        scene.frame(0)
        start = time.process_time()
        for frame in range(1, FRAMES + 1):
            scene.frame(frame / FRAMES)
        print(f"{name}: {(time.process_time() - start) / FRAMES * 1000:.0f} ms")


if __name__ == "__main__":
    main()
