"""Seeded strokes, fills and texts. `drawings.txt` has the digests of the pixels that 059dbec drew on x86-64."""

import hashlib
from random import Random

import numpy as np

from animc.geometry.path import Affine, Path
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.scenegraph.display_list import Pen, Shape
from animc.text.layout import Maths, TextStyle, Words, lay_out

# The drawings before these are plain chance. These mirror or retrace themselves, so rounding meets many ties.
CONTRIVED = range(3000, 4000)
SIDE = 200
RED, WHITE, BLACK = (255, 0, 0, 1), (255, 255, 255, 1), (0, 0, 0, 1)
ALPHABETS = [
    "AVWTfjky_tx/äößÅçę#%&@48",
    "ЖЙфщюяДЦыЯ",
    "αβγξψΩθλ",
    "אבגשלםצקף",
    "振動速度力あのアネ",
    "→⇌≈∞√±✓★♥",
]
FORMULAS = [
    r"\frac{A}{B}", r"\sqrt{A+B}", r"\vec{A}_B", r"\int_A^B", r"\overline{AB}", r"\mathbf{A}\not=B",
    r"\left(\frac{A}{\sqrt B}\right)", r"\boldsymbol{\omega}^A\hat B", r"\underbrace{A+B}", r"\sum_A^B",
]  # fmt: skip


def scattered(random, count):
    step = random.choice([10, 1, 0.5, 0.5, 0.1, 1 / 3, 0.001])
    return [[step * round(random.uniform(-10, SIDE + 10) / step) for _ in "xy"] for _ in range(count)]


def corners(random):
    return scattered(random, random.randint(2, 8))


def mirrored(random):
    half, axis = scattered(random, random.randint(2, 4)), SIDE + random.randrange(4) / 1024
    return half + [[axis - x, y] for x, y in reversed(half)]


def doubling_back(random):
    (x, y), dx, dy = scattered(random, 1)[0], random.randint(-9, 9), random.randint(-9, 9)
    return [[x + dx * k, y + dy * k] for k in random.choices(range(-8, 9), k=random.randint(3, 6))]


def wandering(random):
    (x, y), speed = scattered(random, 1)[0], random.choice([0.02, 0.3, 2, 5])
    dx, dy, points = speed, 0.0, []
    for _ in range(random.choice([10, 40, 250])):
        turn = random.uniform(-0.3, 0.4)
        dx, dy = (dx - turn * dy) * 0.98, (dy + turn * dx) * 0.98
        points.append([x := x + dx, y := y + dy])
    return points


def pen(random, widths):
    dash = random.choice([(), (), (), (6, 3)])
    return Pen(
        WHITE, random.choice([*widths, random.uniform(0.1, 4)]), random.choice(["round", "sharp"]), dash
    )


def stroke(random, kinds):
    kinds = random.choices(kinds, k=random.choice([1, 1, 2]))
    closed = random.random() < 0.3
    paths = [(Path.polygon if closed else Path.polyline)(np.array(kind(random), float)) for kind in kinds]
    filled = closed and random.random() < 0.7
    return Shape(Path.joined(paths), RED if filled else None, pen(random, [0.5, 1, 2, 3, 6, 15]))


def text(random):
    if random.random() < 0.3:
        piece = Maths(
            random.choice(FORMULAS).translate({ord(k): f" {random.choice('xyfQW27')}" for k in "AB"})
        )
    else:
        piece = Words("".join(random.choices(random.choice(ALPHABETS), k=3)))
    style = TextStyle(random.choice([14, 24, 40, 64]), bold=random.random() < 0.5)
    turn = random.choice([0, 0, random.uniform(-0.5, 0.5)])
    path = lay_out((piece,), style).path().transformed(Affine(1, -turn, turn, 1, random.uniform(0, 20), 40))
    return Shape(path, RED, pen(random, [1, 2]) if random.random() < 0.3 else None)


def shape(number):
    random = Random(number)
    if number in CONTRIVED:
        return stroke(random, [mirrored, doubling_back])
    return stroke(random, [corners, corners, corners, wandering]) if number % 3 else text(random)


def digest(number):
    pixels = Canvas().draw(LayeredFrame((SIDE, SIDE), BLACK, (), (shape(number),)))
    return hashlib.sha256(pixels.tobytes()).hexdigest()[:6]
