"""usage: with_matplotlib.py lesson|stars|fountain|surface OUT.mp4|OUT.gif|- SECONDS WIDTH FPS

`-` prints the frames as RGBA.
"""

import sys

import imageio_ffmpeg
import matplotlib
import numpy as np
import workloads as w
from matplotlib import pyplot as plt
from matplotlib.animation import FuncAnimation
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array

matplotlib.use("agg")
matplotlib.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()

name, out, *rest = sys.argv[1:]
seconds, width, fps = map(int, rest)
figure = plt.figure(figsize=(16, 9), dpi=width / 16, facecolor=w.BACKGROUND)
stage = figure.add_axes((0, 0, 1, 1), xlim=(-8, 8), ylim=(-4.5, 4.5))
stage.set_axis_off()

if name == "lesson":
    ts, ys = w.oscillator()
    plot = figure.add_axes((1 / 16, 1.5 / 9, 10 / 16, 6 / 9), xlim=(0, 10), ylim=(-1, 1))
    plot.set_facecolor(w.BACKGROUND)
    plot.set_xticks(range(11))
    plot.set_yticks([-1, -0.5, 0, 0.5, 1])
    plot.grid(color=w.GRID)
    plot.tick_params(colors=w.INK, labelsize=18)
    (curve,) = plot.plot([], [], color=w.PALETTE[1], lw=1.8)
    (rope,) = stage.plot([], [], color=w.INK, lw=1.8)
    ball = stage.add_patch(plt.Circle((5.5, 0), 0.4, color=w.PALETTE[0], zorder=3))
    stage.text(0, 3.8, "Damped oscillation", color=w.INK, size=36, ha="center")
    readout = stage.text(4.5, -3.8, "", color=w.INK, size=24)

    def update(frame):
        n = round(frame / fps * 1000)
        curve.set_data(ts[: n + 1 : 10], ys[: n + 1 : 10])
        rope.set_data([5.5, 5.5], [3.3, 3 * ys[n]])
        ball.center = 5.5, 3 * ys[n]
        readout.set_text(f"y = {ys[n]:.2f} m")
elif name == "stars":
    shapes = stage.add_collection(PolyCollection([], facecolors=w.PALETTE, edgecolors="none"))

    def update(frame):
        shapes.set_verts(w.stars(frame / fps))
elif name == "surface":
    space = figure.add_axes((0, 0, 1, 1), projection="3d", facecolor=w.BACKGROUND)
    space.set(
        xlim=(-3, 3), ylim=(-3, 3), zlim=(-1.5, 1.5), xlabel="x", ylabel="y", zlabel="z", zticks=[-1, 0, 1]
    )
    space.set_box_aspect((2, 2, 1), zoom=1.2)
    space.tick_params(colors=w.INK, labelsize=18)
    for axis in space.xaxis, space.yaxis, space.zaxis:
        axis.set_pane_color((1, 1, 1, 0.03))
        axis.label.set(color=w.INK, size=24)
    x, y = np.meshgrid(*[np.linspace(-3, 3, w.CELLS + 1)] * 2)
    look = {"color": w.PALETTE[3], "edgecolor": w.GRID, "linewidth": 0.5, "clip_on": False}
    space.plot_surface(x, y, w.height(x, y), rstride=1, cstride=1, **look)

    def update(frame):
        space.view_init(w.ELEVATION, w.azimuth(frame / fps))
else:
    discs = stage.scatter([], [], s=12**2, linewidths=0.6)
    fill, edge = to_rgba_array(w.PALETTE * 400), to_rgba_array([w.INK] * 2000)

    def update(frame):
        x, y, opacity = w.fountain(frame / fps)
        fill[:, 3] = edge[:, 3] = opacity
        discs.set(offsets=np.c_[x, y], facecolors=fill, edgecolors=edge)


if out == "-":
    for frame in range(seconds * fps):
        update(frame)
        figure.savefig(sys.stdout.buffer, format="rgba")
else:
    FuncAnimation(figure, update, frames=seconds * fps).save(out, fps=fps, writer="ffmpeg")
