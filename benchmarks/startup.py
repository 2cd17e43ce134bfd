"""Times `--help` and three small stills, each as a whole process, and prints the least of several runs.

    python benchmarks/startup.py [--release CHECKOUT] [--runs 11]

CHECKOUT is another version of animc, whose runs alternate with ours.
It needs Linux or macOS, which report what a process used.
"""

from __future__ import annotations

import argparse
import compileall
import sys
import tempfile
from pathlib import Path

from compare import HERE, Contestant, measure

CIRCLE = "{duration: 1, objects: [{type: circle, radius: 100}]}"
LESSON = r"""
duration: 1
objects:
  - {type: plot, x_label: t (s), series: [{y: cos(4*t), label: swing}]}
  - {type: text, text: A damped swing, area: top}
  - {type: text, text: '$E = \frac{1}{2} m v^2$', area: bottom}
"""
ANIMC = [sys.executable, "-m", "animc"]


def commands(folder: Path) -> dict[str, list[str]]:
    """Writes the scenes. All of the stills go to `still.png`."""
    (folder / "circle.yaml").write_text(CIRCLE, encoding="utf-8")
    (folder / "lesson.yaml").write_text(LESSON, encoding="utf-8")
    measure(Contestant([*ANIMC, "new", "starter.yaml"], [], "", str(HERE.parent)), folder / "starter.yaml")
    stills = {"A circle": "circle", "The starter": "starter", "Text, a formula and a plot": "lesson"}
    return {"`--help`": [*ANIMC, "--help"]} | {
        title: [*ANIMC, "render", f"{name}.yaml", "-o", "still.png", "--quiet"]
        for title, name in stills.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", metavar="CHECKOUT", type=Path)
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    versions = {"animc": HERE.parent} | (
        {"The release": options.release.resolve()} if options.release else {}
    )
    for checkout in versions.values():
        compileall.compile_dir(checkout / "animc", quiet=1)  # as pip does
    with tempfile.TemporaryDirectory() as folder:
        still, workloads = Path(folder, "still.png"), commands(Path(folder))
        still.touch()
        print("| Command | Version | Wall s | CPU s | Peak MB |\n|---|---|--:|--:|--:|")
        for title, command in workloads.items():
            entries = [Contestant(command, [], "", str(checkout)) for checkout in versions.values()]
            rounds = [[measure(who, still) for who in entries] for _ in range(options.runs)]
            for version, costs in zip(versions, zip(*rounds, strict=True), strict=True):
                wall, cpu, memory, _ = map(min, zip(*costs, strict=True))
                print(f"| {title} | {version} | {wall:.3f} | {cpu:.3f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
