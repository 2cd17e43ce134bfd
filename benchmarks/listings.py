"""Measures listings at 720p, and the layout of networks, in CPU time on one core.

python benchmarks/listings.py
"""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import animc
from animc.geometry.networks.automatic import automatic_layout
from animc.geometry.networks.structure import Topology

FRAMES, FPS = 60, 30
LINE = 'total_{0} = max(total_{0} + speed * {0}, len("ball"))  # line {0}'


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def frame_time(lines: int, marker: str) -> float:
    code = {"type": "code", "text": "\n".join(map(LINE.format, range(lines))), "marker": marker}
    draw = animc.load({"duration": 10, "objects": [code]})._scene.frame_pipeline((1280, 720), opaque=True)
    draw(Fraction(0))
    return statistics.fmean(milliseconds(partial(draw, Fraction(n + 1, FPS))) for n in range(FRAMES))


def layout_time(nodes: int, links: int) -> float:
    draws = random.Random(1)
    pairs = [(draws.randrange(node), node) for node in range(1, nodes)]
    pairs += [(draws.randrange(nodes), draws.randrange(nodes)) for _ in range(links - len(pairs))]
    return milliseconds(partial(automatic_layout, Topology(nodes, tuple(pairs)), (46.0, 24.0), 5.0))


if __name__ == "__main__":
    print(f"20 lines, the marker moves twice a second: {frame_time(20, '1 + floor(2*t)'):.1f} ms a frame")
    for lines in (200, 2000):
        print(f"{lines} lines, always scrolling: {frame_time(lines, '1 + 40*floor(2*t)%200'):.1f} ms a frame")
    for nodes, links in ((30, 45), (100, 300)):
        print(f"The layout of {nodes} nodes and {links} links: {layout_time(nodes, links):.0f} ms")
