"""Small clips to write, and decoders that say what shows when."""

from fractions import Fraction

import numpy as np
from PIL import Image, ImageSequence

from animc.encode.clip import Clip

WIDTH, HEIGHT = 160, 96
PAPER, RED, CLEAR = (250, 248, 240, 255), (228, 87, 46, 255), (0, 0, 0, 0)
Y, X = np.mgrid[:HEIGHT, :WIDTH]


def clip_of(draw, count, fps=25, transparent=False, **more):
    """Like the renderer, it hands out one buffer again and again."""
    buffer = draw(0).copy()

    def frame(k):
        buffer[:] = draw(k)
        return buffer

    return Clip(buffer.shape[1::-1], Fraction(fps), count, frame, transparent, **more)


def plain(color=PAPER):
    return np.full((HEIGHT, WIDTH, 4), color, np.uint8)


def gradient():
    return np.dstack([40 + X, 30 + 2 * Y, 220 - (X + Y) // 2, 255 + 0 * X]).astype(np.uint8)


def with_disc(background, x, y=48, radius=14, color=RED):
    """An anti-aliased disc over the background."""
    cover = np.clip(radius + 0.5 - np.hypot(X - x, Y - y), 0, 1)[..., None]
    disc = np.dstack([plain(color)[..., :3], np.rint(cover * color[3]).astype(np.uint8)])
    frame = np.array(Image.alpha_composite(Image.fromarray(background), Image.fromarray(disc)))
    return frame * (frame[..., 3:] > 0)


def decode(path):
    """Each stored frame as it shows, with its delay in ms. Clear pixels are all zero."""
    frames = []
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            pixels = np.array(frame.convert("RGBA"))
            frames.append((pixels * (pixels[..., 3:] > 0), frame.info["duration"]))
    return frames


def delays(path):
    return [delay for _, delay in decode(path)]


def played(path, clip):
    """What shows in the middle of each of the clip's frames."""
    frames = decode(path)
    ends = np.cumsum([delay for _, delay in frames])
    middles = [float((2 * k + 1) * 500 / clip.fps) for k in range(clip.count)]
    return [frames[at][0] for at in np.searchsorted(ends, middles)]
