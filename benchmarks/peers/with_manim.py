"""usage: with_manim.py lesson|stars|fountain OUT.mp4|OUT.gif [SECONDS [WIDTH [FPS]]]"""

import shutil
import sys
import tempfile
from pathlib import Path

import manim as m
import numpy as np
import workloads as w

name, out, *rest = sys.argv[1:]
seconds, width, fps = [*map(int, rest), *(w.SECONDS, w.WIDTH, w.FPS)[len(rest) :]]


def lesson(scene, clock):
    ts, ys = w.oscillator()
    grid = [m.Line((x, -3, 0), (x, 3, 0)) for x in range(-7, 4)]
    grid += [m.Line((-7, y, 0), (3, y, 0)) for y in (-3, -1.5, 0, 1.5, 3)]
    scene.add(m.VGroup(*grid).set_stroke(w.GRID, 1))
    scene.add(*(m.Text(str(x), font_size=22).move_to((x - 7, -3.3, 0)) for x in range(11)))
    scene.add(*(m.Text(str(y / 2), font_size=22).move_to((-7.4, 1.5 * y, 0)) for y in range(-2, 3)))
    scene.add(m.Text("Damped oscillation", font_size=40).move_to((0, 3.9, 0)))
    scene.add(m.Text("y =            m", font_size=28).move_to((5.6, -3.7, 0)))
    curve = m.VMobject().set_stroke(w.PALETTE[1], 2.5)
    rope = m.VMobject().set_stroke(w.INK, 2.5)
    ball = m.Dot(radius=0.4, color=w.PALETTE[0])
    readout = m.DecimalNumber(0, mob_class=m.Text, font_size=28).move_to((5.7, -3.7, 0))

    def update(_):
        n = round(clock.get_value() * 1000)
        last = max(n, 10) + 1
        curve.set_points_as_corners(np.c_[ts[:last:10] - 7, 3 * ys[:last:10], 0 * ts[:last:10]])
        rope.set_points_as_corners([(5.5, 3.3, 0), (5.5, 3 * ys[n], 0)])
        ball.move_to((5.5, 3 * ys[n], 0))
        readout.set_value(ys[n])

    scene.add(m.VGroup(curve, rope, ball, readout).add_updater(update))


def stars(scene, clock):
    shapes = [m.VMobject(stroke_width=0).set_fill(w.PALETTE[i % 5], 1) for i in range(50)]

    def update(_):
        for shape, corners in zip(shapes, w.stars(clock.get_value()), strict=False):
            shape.set_points_as_corners(np.c_[np.r_[corners, corners[:1]], np.zeros(13)])

    scene.add(m.VGroup(*shapes).add_updater(update))


def fountain(scene, clock):
    look = {"radius": 1 / 12, "stroke_width": 0.83, "stroke_color": w.INK}
    discs = [m.Dot(fill_color=w.PALETTE[i % 5], **look) for i in range(2000)]
    outline = discs[0].points.copy()

    def update(_):
        for disc, x, y, opacity in zip(discs, *w.fountain(clock.get_value()), strict=False):
            disc.points = outline + (x, y, 0)  # noqa: RUF005, as this adds to an array
            disc.fill_rgbas[:, 3] = disc.stroke_rgbas[:, 3] = opacity

    scene.add(m.VGroup(*discs).add_updater(update))


class Peer(m.Scene):
    def construct(self):
        clock = m.ValueTracker(0)
        {"lesson": lesson, "stars": stars, "fountain": fountain}[name](self, clock)
        self.play(clock.animate.set_value(seconds), run_time=seconds, rate_func=m.linear)


with tempfile.TemporaryDirectory() as media:
    settings = {
        "pixel_width": width, "pixel_height": width * 9 // 16, "frame_rate": fps,
        "frame_width": 16, "frame_height": 9, "background_color": w.BACKGROUND,
        "media_dir": media, "format": out.rsplit(".", 1)[1], "disable_caching": True,
        "verbosity": "ERROR", "progress_bar": "none",
    }  # fmt: skip
    with m.tempconfig(settings):
        Peer().render()
    made = [p for p in Path(media).rglob("*." + settings["format"]) if "partial" not in str(p)]
    shutil.move(made[0], out)
