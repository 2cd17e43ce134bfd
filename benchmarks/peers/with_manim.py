"""usage: with_manim.py lesson|stars|fountain|surface|storyboard OUT.mp4|OUT.gif|- SECONDS WIDTH FPS

`-` prints the frames as RGBA. Typeset maths is kept in the current folder: only a first run pays for LaTeX.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import manim as m
import numpy as np
import workloads as w

name, out, *rest = sys.argv[1:]
seconds, width, fps = map(int, rest)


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


def storyboard(scene):
    title = m.Text("Completing the square", font_size=48).move_to((0, 3.7, 0))
    steps = ["x^2 - 2x - 3 = 0", "x^2 - 2x = 3", "x^2 - 2x + 1 = 4", "( x - 1 )^2 = 4", r"x - 1 = \pm 2"]
    lines = m.VGroup(*(m.MathTex(*step.split(), font_size=60) for step in [*steps, r"x \in \{ -1 , 3 \}"]))
    lines.arrange(m.DOWN, buff=0.45).move_to((-4, -0.4, 0))
    axes = m.Axes((-3, 5), (-5, 5), 7, 6.5, tips=False).add_coordinates().move_to((4, -0.5, 0))
    lift = m.ValueTracker(0)
    curve = m.always_redraw(
        lambda: axes.plot(lambda x: (x - 1) ** 2 - 4 + lift.get_value(), (-1.9, 3.9), color=w.PALETTE[1])
    )
    roots = m.VGroup(*(m.Dot(axes.c2p(x, 0), 0.1, color=w.PALETTE[0]) for x in (-1, 3)))
    motions = [
        lambda: m.Write(title),
        lambda: m.Write(lines[0]),
        lambda: m.Create(axes),
        lambda: m.Create(curve),
        *(lambda n=n: m.TransformMatchingTex(lines[n].copy(), lines[n + 1]) for n in range(5)),
        lambda: m.FadeIn(roots),
        lambda: m.Indicate(lines[5]),
        lambda: m.FadeOut(roots),
        lambda: lift.animate.set_value(1),
        lambda: lift.animate.set_value(0),
        lambda: m.FadeIn(roots),
    ]
    for motion in motions:
        scene.play(motion(), run_time=1)
        scene.wait(seconds / len(motions) - 1, frozen_frame=True)


def surface(scene):
    axes = m.ThreeDAxes((-3, 3), (-3, 3), (-1.5, 1.5), 7.2, 7.2, 3.6, tips=False)
    sheet = m.Surface(
        lambda x, y: axes.c2p(x, y, w.height(x, y)), (-3, 3), (-3, 3), resolution=w.CELLS,
        fill_color=w.PALETTE[3], checkerboard_colors=False, stroke_color=w.GRID,
    )  # fmt: skip
    places = [(n, 3.3, -1.5) for n in range(-3, 4)], [(3.3, n, -1.5) for n in range(-3, 4)]
    numbers = [
        m.Text(str(place[axis]), font_size=22).move_to(axes.c2p(*place))
        for axis, along in enumerate([*places, [(3.3, -3.3, n) for n in range(-1, 2)]])
        for place in along
    ]
    scene.add(axes, sheet)
    scene.add_fixed_orientation_mobjects(*numbers)
    scene.set_camera_orientation(phi=(90 - w.ELEVATION) * m.DEGREES, theta=w.azimuth(0) * m.DEGREES)
    scene.begin_ambient_camera_rotation((w.azimuth(1) - w.azimuth(0)) * m.DEGREES)
    scene.wait(seconds)


def print_frame(frame, num_frames=1, repeat=1):
    for _ in range(num_frames * repeat):
        sys.stdout.buffer.write(frame.tobytes())


class Peer(m.ThreeDScene if name == "surface" else m.Scene):
    def construct(self):
        if out == "-":
            self.renderer.file_writer.write_frame = print_frame
            self.renderer.file_writer.finish = sys.stdout.flush
        if name in ("storyboard", "surface"):
            {"storyboard": storyboard, "surface": surface}[name](self)
            return
        clock = m.ValueTracker(0)
        {"lesson": lesson, "stars": stars, "fountain": fountain}[name](self, clock)
        self.play(clock.animate.set_value(seconds), run_time=seconds, rate_func=m.linear)


with tempfile.TemporaryDirectory() as media:
    settings = {
        "pixel_width": width, "pixel_height": width * 9 // 16, "frame_rate": fps,
        "frame_width": 16, "frame_height": 9, "background_color": w.BACKGROUND,
        "media_dir": media, "tex_dir": "tex",
        "format": Path(out).suffix[1:] or "mp4", "disable_caching": True,
        "verbosity": "ERROR", "progress_bar": "none",
    }  # fmt: skip
    with m.tempconfig(settings):
        Peer().render()
    if out != "-":
        made = [p for p in Path(media).rglob("*." + settings["format"]) if "partial" not in str(p)]
        shutil.move(made[0], out)
