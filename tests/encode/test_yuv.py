import numpy as np
import pytest

from animc.encode.video.yuv import YuvFrame


def bt709(frame):
    """Y, Cb and Cr by the standard's own formulas, unrounded."""
    r, g, b = np.moveaxis(frame[..., :3] / 255, -1, 0)
    y = 0.2126 * r + 0.7152 * g + 0.0722 * b
    chroma = [128 + 224 * difference for difference in ((b - y) / 1.8556, (r - y) / 1.5748)]
    halved = [(c[::2, ::2] + c[1::2, ::2] + c[::2, 1::2] + c[1::2, 1::2]) / 4 for c in chroma]
    return np.concatenate([plane.ravel() for plane in (16 + 219 * y, *halved)])


def test_every_sample_is_the_standards_value_rounded():
    frame = np.random.default_rng(1).integers(0, 256, (300, 400, 4), np.uint8)
    frame[:100] = np.where(frame[:100:2, ::2] > 127, 255, 0).repeat(2, 0).repeat(2, 1)
    assert np.abs(YuvFrame((400, 300), alpha=False).update(frame) - bt709(frame)).max() < 0.51


@pytest.mark.slow
@pytest.mark.parametrize("alpha", [False, True])
@pytest.mark.parametrize("size", [(1, 1), (2, 2), (33, 17), (500, 301), (1000, 403)])
def test_planes_never_depend_on_earlier_frames(size, alpha):
    random = np.random.default_rng(2)
    frame = np.zeros((size[1], size[0], 4), np.uint8)
    follower = YuvFrame(size, alpha)
    for share in (1, 0.001, 0, 0.02, 0.06, 0.1, 0.5, 0.001):
        changed = random.random(frame.shape[:2]) < share
        frame[changed] = random.integers(0, 256, (changed.sum(), 4))
        assert np.array_equal(follower.update(frame), YuvFrame(size, alpha).update(frame))


def test_invisible_pixels_do_not_dull_the_colour_of_an_edge():
    whole = np.full((2, 2, 4), (255, 0, 0, 255), np.uint8)
    corner = np.zeros_like(whole)
    corner[0, 0] = (255, 0, 0, 90)
    planes = YuvFrame((2, 2), alpha=True).update(corner)
    assert list(planes[4:6]) == list(YuvFrame((2, 2), alpha=False).update(whole)[4:6]) == [102, 240]
    assert list(planes[6:]) == [90, 0, 0, 0]
