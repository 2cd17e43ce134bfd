"""Scenes of mechanics for tests."""

import numpy as np

from tests.scenes import load

G = 9.81
FLOOR = "{type: ground, id: floor, from: [-50, 0], to: [50, 0]}"


def text(*objects, duration=2, forces="{type: gravity}", top=""):
    listed = "".join(f"  - {one}\n" for one in objects)
    view = "" if "view" in top else "view: {x: [-8, 8], y: [-1, 8]}\n"
    return f"duration: {duration}\n{view}forces: [{forces}]\n{top}\nobjects:\n{listed}"


def apparatus(*objects, **options):
    return load(text(*objects, **options))


def over_time(scene, formula, until, count=241):
    return scene.data(formula, at=np.linspace(0, until, count).tolist())[formula]


def energy(*names):
    """A formula for that of single bodies, or of all the copies of one whose name ends in *."""
    terms = []
    for name in names:
        body = name.rstrip("*")
        term = f"{body}.kinetic_energy + {body}.mass*{G}*{body}.center_of_mass.y"
        terms.append(term if body == name else f"sum({term})")
    return " + ".join(terms)
