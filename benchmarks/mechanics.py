"""Measures how fast mechanisms are simulated on one core, and beside pymunk if that is installed.

python benchmarks/mechanics.py
"""

from __future__ import annotations

import importlib.util
import math
import random
import time
from collections.abc import Callable
from typing import Any

import animc

G, DT = 9.81, 1 / 120
RAMP = {"type": "ground", "id": "ramp", "from": [-50, 5], "to": [50, -5], "friction": 1}
BOX, PITCH, ROWS = 0.45, 0.7, 10  # of a pile, which is as wide as it needs to be
PILE_SECONDS = 5


def scene(seconds: float, *objects: dict[str, Any]) -> dict[str, Any]:
    view = {"x": [-8, 8], "y": [-4.5, 4.5]}
    return {"duration": seconds, "view": view, "forces": [{"type": "gravity"}], "objects": list(objects)}


def ball(name: str, at: Any, **more: Any) -> dict[str, Any]:
    return {"type": "circle", "id": name, "at": at, "radius": 0.25, "mass": 1, **more}


FEW = {
    "Atwood's machine": scene(
        10,
        {"type": "pulley", "id": "wheel", "at": [0, 40], "radius": 0.5, "mass": 1},
        ball("a", [-0.5, 0], mass=1.1),
        ball("b", [0.5, 0]),
        {"type": "rope", "between": ["a", "b"], "over": "wheel"},
    ),
    "Three rolling bodies": scene(
        10,
        RAMP,
        *(
            ball(kind, [x, 6], rigid=True, inertia=kind, rest_on="ramp")
            for x, kind in ((-40, "hoop"), (-39, "disc"), (-38, "sphere"))
        ),
    ),
    "A double pendulum": scene(
        60,
        ball("a", [1, 0]),
        ball("b", [1, 1]),
        {"type": "rod", "between": [[0, 0], "a"]},
        {"type": "rod", "between": ["a", "b"]},
    ),
    "Newton's cradle of five": scene(
        20,
        ball(
            "ball", "[index/2, 2] + polar(2, -2 if index == 0 else -pi/2)", count=5, rigid=True, restitution=1
        ),
        {"type": "rope", "count": 5, "between": ["[index/2, 2]", "ball[index]"]},
    ),
}


def boxes(count: int) -> list[tuple[float, float, float]]:
    draw = random.Random(1).uniform
    places = (divmod(number, ROWS) for number in range(count))
    return [((x + 0.7) * PITCH + draw(-0.05, 0.05), (y + 0.7) * PITCH, draw(-0.2, 0.2)) for x, y in places]


def container(count: int) -> list[tuple[float, float]]:
    width = (count / ROWS + 0.4) * PITCH
    return [(0, 20), (0, 0), (width, 0), (width, 20)]


def pile(count: int) -> dict[str, Any]:
    box = {"type": "rect", "size": BOX, "rigid": True, "friction": 0.5}
    every = ({**box, "at": [x, y], "rotation": angle} for x, y, angle in boxes(count))
    return scene(PILE_SECONDS, {"type": "ground", "points": list(map(list, container(count)))}, *every)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def simulated(written: dict[str, Any]) -> float:
    """The best of three, without reading the scene."""
    scenes = (animc.load(written) for _ in range(3))
    return min(seconds(lambda one=one: one.data("t", at=0)) for one in scenes)


def pymunk_pile(count: int) -> float:
    import pymunk

    space, corners = pymunk.Space(), container(count)
    space.gravity = 0, -G
    space.collision_slop = 0.002 * BOX / 2
    shapes = [pymunk.Segment(space.static_body, *corners[n : n + 2], 0) for n in range(3)]
    for x, y, angle in boxes(count):
        body = pymunk.Body(1, pymunk.moment_for_box(1, (BOX, BOX)))
        body.position, body.angle = (x, y), angle
        space.add(body)
        shapes.append(pymunk.Poly.create_box(body, (BOX, BOX)))
    for shape in shapes:
        shape.friction = math.sqrt(0.5)  # it multiplies the two
        space.add(shape)
    return seconds(lambda: [space.step(DT) for _ in range(round(PILE_SECONDS / DT))])


def pymunk_double_pendulum() -> tuple[float, float]:
    """The seconds that it takes, and the energy that is left."""
    import pymunk

    space, bodies = pymunk.Space(), [pymunk.Body(1, 1), pymunk.Body(1, 1)]
    space.gravity, bodies[0].position, bodies[1].position = (0, -G), (1, 0), (1, 1)
    space.add(*bodies, pymunk.PinJoint(space.static_body, bodies[0]), pymunk.PinJoint(*bodies))
    taken = seconds(lambda: [space.step(DT) for _ in range(round(60 / DT))])
    return taken, math.fsum(body.velocity.length**2 / 2 + G * body.position.y for body in bodies)


def main() -> None:
    has_peer = importlib.util.find_spec("pymunk") is not None
    for name, written in FEW.items():
        print(f"{name}: {written['duration'] / simulated(written):.1f} times real time")
    formula = f"a.kinetic_energy + b.kinetic_energy + {G}*(a.y + b.y)"
    left = animc.load(FEW["A double pendulum"]).data(formula, at=60)[formula][0]
    # From the lowest that it can hang, the start is 4 g higher.
    print(f"The double pendulum's energy is off by {abs(left - G) / (4 * G):.1e} after a minute")
    if has_peer:
        taken, left = pymunk_double_pendulum()
        print(f"  pymunk: {60 / taken:.0f} times real time, and off by {abs(left - G) / (4 * G):.1e}")
    for count in (10, 100, 1000):
        peer = f"; pymunk {pymunk_pile(count):.2f} s" if has_peer else ""
        print(f"{count} boxes for {PILE_SECONDS} s: {simulated(pile(count)):.2f} s{peer}")


if __name__ == "__main__":
    main()
