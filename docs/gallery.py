"""Writes gallery.md, and draws the pictures that are missing.

After changing a scene, name it to draw it again: `python docs/gallery.py prism`. The README's GIF is
called `readme`, and `all` draws everything.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

import yaml
from PIL import Image

import animc
from animc.pipeline.loaded_scene import load_scene

DOCS = Path(__file__).resolve().parent
WIDTH, COLUMNS = 320, 3
# Each scene, with the video time of its picture.
SECTIONS = {
    "Motion and orbits": "range-formula 30, oblique-throw 3, vertical-throw 4, kepler 8.5, figure-eight 3.8,"
    " euler-vs-rk4 7",
    "Forces and collisions": "incline 6, atwood 13, rolling-race 4.2, loop 5, seesaw 6.5, dominoes 3.4,"
    " newtons-cradle 1.1, galperin 6, hookes-law 5",
    "Oscillations and waves": "damped-spring 6, pendulum 3.3, double-pendulum 7.2, resonance 13,"
    " bead-chain 1.4, standing-wave 0.2, doppler 3.6, interference 1, ripple-tank 5.4",
    "Electricity and magnetism": "lamps 3, charging-capacitor 2.4, rc-circuit 5.5, rectifier 3.4, dipole 1,"
    " moving-charge 2, mass-spectrometer 5.5, helix 8, electromagnetic-wave 1",
    "Light": "converging-lens 10, prism 4, raindrop 10",
    "Heat and atoms": "ideal-gas 5, heat-rod 0.6, heat-flow 1.5, decay 4.8, tunnelling 2.9",
    "Algebra and geometry": "completing-the-square 22, unit-circle 4, circumcircle 16.5, linear-map 10,"
    " conic-sections 6",
    "Calculus": "tangent 4.8, area-between 13, taylor-series 11, fourier 7.5, gradient-descent 6,"
    " tangent-plane 8.8, solid-of-revolution 5.3",
    "Chance and chaos": "dice 11, galton-board 16, monte-carlo 6, mandelbrot 9.6, lorenz 15",
    "Programming": "game-loop 19, bubble-sort 5, quicksort 5.98, binary-search 9.2, dijkstra 20, life 4",
    "Particles": "aliens 2, stars 2, fountain 5, mixed-fountain 5, many-fountains 6, fireworks 3.5",
    "Animation basics": "slide 12, bouncing-ball 2, pixels-per-frame 2, smear 2, bouncing-image 2,"
    " easing 1.5, keyframes 1.2, scripts 2",
}
INTRO = """# Gallery

Each picture leads to its scene. Render one with `animc render scenes/NAME.yaml`, or try its sliders with
`animc preview`. The [example course](../scenes/course) joins parts, captions and speech in five languages.
"""
FOOT = "Next: [Preview](preview.md) · [Contents](../README.md#the-manual)\n"


def is_due(picture: Path) -> bool:
    return not picture.exists() or not {picture.stem, "all"}.isdisjoint(sys.argv[1:])


def cell(name: str, time: str) -> str:
    (path,) = (DOCS.parent / "scenes").glob(f"{name}.*")
    if is_due(file := DOCS / "gallery" / f"{name}.png"):
        picture = Image.fromarray(animc.load(path).frame(time, size=(WIDTH, WIDTH * 9 // 16)))
        picture.quantize(64, dither=Image.Dither.NONE).save(file, optimize=True)
    title = load_scene(path, {}).title
    return f"[![{title}](gallery/{name}.png)](../scenes/{path.name})<br>{title}"


def main() -> None:
    (DOCS / "gallery").mkdir(exist_ok=True)
    subjects = (f"[{heading}](#{heading.lower().replace(' ', '-')})" for heading in SECTIONS)
    lines = [INTRO, " · ".join(subjects), ""]
    for heading, entries in SECTIONS.items():
        cells = [cell(*entry.split()) for entry in entries.split(",")]
        lines += [f"## {heading}", "", "|" + " |" * COLUMNS, "|" + "---|" * COLUMNS]
        lines += [f"| {' | '.join(cells[n : n + COLUMNS])} |" for n in range(0, len(cells), COLUMNS)] + [""]
    (DOCS / "gallery.md").write_text("\n".join([*lines, FOOT]), encoding="utf-8")

    if is_due(gif := DOCS / "gallery" / "readme.gif"):
        readme = (DOCS.parent / "README.md").read_text(encoding="utf-8")
        first = re.findall(r"```yaml\n(.*?)```", readme, re.DOTALL)[0]
        animc.load(yaml.load(first, yaml.BaseLoader)).render(gif, size=480)


if __name__ == "__main__":
    main()
