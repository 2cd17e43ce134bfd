"""Writes gallery.md and its pictures, and the README's GIF. Run it after changing a scene."""

from __future__ import annotations

import re
from pathlib import Path

import yaml
from PIL import Image

import animc
from animc.pipeline.loaded_scene import load_scene

DOCS = Path(__file__).resolve().parent
WIDTH, COLUMNS = 320, 3
# Each scene, with the video time of its picture.
SECTIONS = {
    "Storyboards": "range-formula 30, completing-the-square 22, slide 12, game-loop 19",
    "Mechanics": "oblique-throw 3, vertical-throw 4, damped-spring 6, pendulum 3.3, double-pendulum 7.2,"
    " kepler 8.5, figure-eight 3.8, euler-vs-rk4 7, galperin 6",
    "Apparatus": "incline 6, atwood 13, rolling-race 4.2, loop 5, seesaw 6.5, dominoes 3.4,"
    " newtons-cradle 1.1, galton-board 16, mass-spectrometer 5.5",
    "Waves and fields": "bead-chain 1.4, standing-wave 0.2, doppler 3.6, interference 1, moving-charge 2,"
    " dipole 1, rc-circuit 5.5",
    "Light": "converging-lens 10, prism 4, raindrop 10",
    "Circuits": "charging-capacitor 2.4, lamps 3, rectifier 3.4",
    "Three dimensions": "helix 8, electromagnetic-wave 1, tangent-plane 8.8, solid-of-revolution 5.3,"
    " conic-sections 6, lorenz 15",
    "Grids": "ripple-tank 5.4, heat-flow 1.5, tunnelling 2.9, life 4",
    "Heat and chance": "ideal-gas 5, heat-rod 0.6, decay 4.8",
    "Series, chance and iteration": "taylor-series 11, dice 11, mandelbrot 9.6",
    "Maths and algorithms": "unit-circle 4, tangent 4.8, fourier 7.5, monte-carlo 6, bubble-sort 5,"
    " area-between 13, gradient-descent 6",
    "Traced programs": "quicksort 5.98, binary-search 9.2, dijkstra 20",
    "Geometry": "circumcircle 16.5, linear-map 10",
    "In the lab": "hookes-law 5, resonance 13",
    "Particles": "aliens 2, stars 2, fountain 5, mixed-fountain 5, many-fountains 6, fireworks 3.5",
    "Animation basics": "bouncing-ball 2, pixels-per-frame 2, smear 2, bouncing-image 2, easing 1.5,"
    " keyframes 1.2, scripts 2",
}
INTRO = """# Gallery

Each picture leads to its scene. Render one with `animc render scenes/NAME.yaml`, or try its sliders with
`animc preview`. The [example course](../scenes/course) joins parts, captions and speech in five languages.
"""


def cell(name: str, time: str) -> str:
    (path,) = (DOCS.parent / "scenes").glob(f"{name}.*")
    picture = Image.fromarray(animc.load(path).frame(time, size=(WIDTH, WIDTH * 9 // 16)))
    picture.quantize(64, dither=Image.Dither.NONE).save(DOCS / "gallery" / f"{name}.png", optimize=True)
    title = load_scene(path, {}).title
    return f"[![{title}](gallery/{name}.png)](../scenes/{path.name})<br>{title}"


def main() -> None:
    (DOCS / "gallery").mkdir(exist_ok=True)
    lines = [INTRO]
    for heading, entries in SECTIONS.items():
        cells = [cell(*entry.split()) for entry in entries.split(",")]
        lines += [f"## {heading}", "", "|" + " |" * COLUMNS, "|" + "---|" * COLUMNS]
        lines += [f"| {' | '.join(cells[n : n + COLUMNS])} |" for n in range(0, len(cells), COLUMNS)] + [""]
    (DOCS / "gallery.md").write_text("\n".join(lines), encoding="utf-8")

    first = re.findall(
        r"```yaml\n(.*?)```", (DOCS.parent / "README.md").read_text(encoding="utf-8"), re.DOTALL
    )[0]
    animc.load(yaml.load(first, yaml.BaseLoader)).render(DOCS / "gallery" / "readme.gif", size=480)


if __name__ == "__main__":
    main()
