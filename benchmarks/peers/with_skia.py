"""usage: with_skia.py lesson|stars|fountain OUT.mp4|- SECONDS WIDTH FPS [ENCODER ARGUMENT]...

What an expert would write by hand: Skia piped to ffmpeg. `-` prints the frames as RGBA.
"""

import subprocess
import sys

import imageio_ffmpeg
import numpy as np
import skia
import workloads as w

name, out, *rest = sys.argv[1:]
(seconds, width, fps), x264 = map(int, rest[:3]), rest[3:]
height, unit = width * 9 // 16, width / 16
pixels = np.zeros((height, width, 4), np.uint8)
surface = skia.Surface(pixels, colorType=skia.kBGRA_8888_ColorType, alphaType=skia.kPremul_AlphaType)
canvas = surface.getCanvas()


def paint(colour, stroke=0):
    style = skia.Paint.kStroke_Style if stroke else skia.Paint.kFill_Style
    argb = 0xFF000000 | int(colour[1:], 16)
    return skia.Paint(AntiAlias=True, Color=argb, Style=style, StrokeWidth=stroke * unit / 120)


def at(x, y):
    return (x + 8) * unit, (4.5 - y) * unit


def path(points, closed):
    return skia.Path.Polygon(list(zip(*(c.tolist() for c in at(*points.T)), strict=False)), closed)


fills, ink, edge = [paint(c) for c in w.PALETTE], paint(w.INK), paint(w.INK, 1)
ts, ys = w.oscillator()
face = skia.Typeface("DejaVu Sans")


def lesson(t):
    n = round(t * 1000)
    for x in range(11):
        canvas.drawLine(*at(x - 7, -3), *at(x - 7, 3), paint(w.GRID, 1))
        canvas.drawString(str(x), *at(x - 7.1, -3.4), skia.Font(face, unit / 4), ink)
    for y in range(-2, 3):
        canvas.drawLine(*at(-7, 1.5 * y), *at(3, 1.5 * y), paint(w.GRID, 1))
        canvas.drawString(str(y / 2), *at(-7.7, 1.5 * y - 0.1), skia.Font(face, unit / 4), ink)
    canvas.drawString("Damped oscillation", *at(-2.4, 3.8), skia.Font(face, unit / 2), ink)
    curve = np.c_[ts[: n + 1 : 10] - 7, 3 * ys[: n + 1 : 10]]
    canvas.drawPath(path(curve, False), paint(w.PALETTE[1], 3))
    canvas.drawLine(*at(5.5, 3.3), *at(5.5, 3 * ys[n]), paint(w.INK, 3))
    canvas.drawCircle(*at(5.5, 3 * ys[n]), 0.4 * unit, fills[0])
    canvas.drawString(f"y = {ys[n]:.2f} m", *at(4.5, -3.8), skia.Font(face, unit / 3), ink)


def stars(t):
    for i, corners in enumerate(w.stars(t)):
        canvas.drawPath(path(corners, True), fills[i % 5])


def fountain(t):
    x, y, opacity = w.fountain(t)
    for i, (px, py, alpha) in enumerate(zip(*(c.tolist() for c in (*at(x, y), opacity)), strict=False)):
        for brush in fills[i % 5], edge:
            brush.setAlphaf(alpha)
            canvas.drawCircle(px, py, unit / 12, brush)


encoder = None if out == "-" else subprocess.Popen(
    [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "bgr0",
     "-s", f"{width}x{height}", "-r", str(fps), "-i", "-", *x264, "-pix_fmt", "yuv420p", out],
    stdin=subprocess.PIPE,
)  # fmt: skip
for frame in range(seconds * fps):
    canvas.clear(0xFF000000 | int(w.BACKGROUND[1:], 16))
    {"lesson": lesson, "stars": stars, "fountain": fountain}[name](frame / fps)
    if encoder:
        encoder.stdin.write(pixels.data)
    else:
        sys.stdout.buffer.write(pixels[..., [2, 1, 0, 3]].tobytes())
if encoder:
    encoder.stdin.close()
    sys.exit(encoder.wait())
