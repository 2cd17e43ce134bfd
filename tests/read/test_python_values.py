"""Tables and images that a Python program gives in place of files."""

import pickle

import numpy as np
import pytest
from PIL import Image

import animc
from tests.scenes import read

RGB = np.random.default_rng(1).integers(0, 256, (16, 16, 3), dtype=np.uint8)


def with_table(table):
    return animc.load({"duration": 4, "data": {"run": table}})


def with_image(picture, **keys):
    image = {"type": "image", "file": picture, "at": [8, 8]}
    return animc.load({"duration": 1, "size": "16x16", "objects": [image], **keys})


def test_a_dict_of_arrays_is_a_table_with_every_bit():
    h = np.array([1 / 3, np.nan, 6.02e23, 1.6e-19])
    scene = with_table({"t": np.arange(4), "h": h, "on": [True, False, None, True]})
    assert [read(scene, "run.h", t) for t in (0, 2, 3)] == [1 / 3, 6.02e23, 1.6e-19]
    assert read(scene, "run.h", 1) == pytest.approx(3.01e23)
    assert read(scene, "run.on", 2) == 0.5


def test_times_may_have_a_unit_or_be_dates():
    assert (
        read(with_table({"rows": {"t": [0, 2000], "h": np.array([0, 4])}, "time_unit": "ms"}), "run.h", 1)
        == 2
    )
    dates = np.array(["2026-01-01T10:00:00", "2026-01-01T10:00:04"], "datetime64[ns]")
    assert read(with_table({"t": dates, "h": [0, 8]}), "run.h", 1) == 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"t": np.arange(3), "h": np.arange(2)}, '"t" has 3 values, but "h" has 2'),
        ({"t": np.arange(2), "h": np.array([1, np.inf])}, "not a finite number"),
        ({"t": np.arange(2), "h": np.zeros((2, 2))}, "not a list"),
        ({"t": np.arange(2), "h": 3}, "expected a list"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(animc.AnimcError, match=message):
        with_table(table)


@pytest.mark.parametrize(
    "picture",
    [
        RGB,
        RGB.astype(int),
        RGB / 255,
        (RGB / 255).astype(np.float32),
        np.asfortranarray(RGB),
        Image.fromarray(RGB),
    ],
)
def test_an_image_shows_its_own_pixels(picture):
    assert np.array_equal(with_image(picture).frame(), RGB)


@pytest.mark.parametrize("mode", ["1", "L", "P", "CMYK", "YCbCr", "LA"])
def test_pillow_modes(mode):
    picture = Image.fromarray(RGB).convert(mode)
    assert np.array_equal(with_image(picture).frame(), np.asarray(picture.convert("RGB")))


def test_as_a_background_in_a_defined_type_and_in_a_worker():
    large = np.zeros((900, 900, 3), np.uint8)  # more values than a scene may hold
    tile = {"objects": [{"type": "image", "file": RGB[:8], "at": [8, 4]}]}
    scene = with_image(None, define={"tile": tile}, objects=[{"type": "tile"}], background={"image": large})
    frame = animc.Scene(pickle.loads(pickle.dumps(scene._scene))).frame()
    assert np.array_equal(frame[:8], RGB[:8]) and not frame[8:].any()


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (RGB * 1.0, "not from 0 to 1"),
        (RGB.astype(int) - 1, "not from 0 to 255"),
        (np.full((2, 2), np.nan), "nan"),
        (RGB.transpose(2, 0, 1), r"shape \(3, 16, 16\)"),
        (np.zeros((2, 2), complex), "complex"),
        (np.zeros((0, 2)), "no pixels"),
    ],
)
def test_bad_images(picture, message):
    with pytest.raises(animc.AnimcError, match=message):
        with_image(picture)
