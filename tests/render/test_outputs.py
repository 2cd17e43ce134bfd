import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from animc.diagnostics import InputError, RunError
from animc.render.outputs import parse_bytes, parse_size, share_options
from animc.render.render import Output, render
from tests.fake_scene import FakeScene, clock, decode, read_clock


def pixels(path):
    with Image.open(path) as image:
        return np.array(image)


@pytest.mark.parametrize("transparent", [False, True])
def test_a_still_is_the_frame_at_exactly_its_time(tmp_path, transparent):
    loaded, at = FakeScene(clock, transparent=transparent), Fraction("0.517")
    [done] = render(loaded, [Output(tmp_path / "a.png", at=at, size=128)])
    assert np.array_equal(
        pixels(done.path), loaded.frame_pipeline((128, 72), False)(at)[..., : 3 + transparent]
    )


def test_a_fast_gif_is_sampled_at_50_and_keeps_its_length(tmp_path):
    [done] = render(FakeScene(clock, fps=60), [Output(tmp_path / "a.gif", loop=3)])
    assert "50 fps" in done.notices[0]
    with Image.open(done.path) as gif:
        assert gif.info["loop"] == 2
        frames = [
            (read_clock(np.array(f.convert("RGB"))), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]
    assert frames == [(20 * k, 20) for k in range(50)]


@pytest.mark.parametrize(("name", "kind"), [("a.webp", "WEBP"), ("a.apng", "PNG"), ("A.GIF", "GIF")])
def test_the_extension_picks_the_format(tmp_path, name, kind):
    [done] = render(FakeScene(clock, fps=5), [Output(tmp_path / name)])
    with Image.open(done) as image:
        assert (image.format, image.n_frames) == (kind, 5)
    assert '<img src="data:image/' in done._repr_html_()


def test_a_short_sequence_replaces_a_longer_one_and_nothing_else(tmp_path):
    others = ["notes.txt", "f2024.png", "f7.png", "g0005.png", "f0005.png.bak", "f00005.png"]
    for name in others:
        (tmp_path / name).write_text("mine", encoding="utf-8")
    render(FakeScene(clock, fps=20), [Output(tmp_path / "f%04d.png")])
    render(FakeScene(clock, fps=4), [Output(tmp_path / "f%04d.png")])
    frames = [f"f{k:04d}.png" for k in range(4)]
    assert sorted(os.listdir(tmp_path)) == sorted(others + frames)
    assert [read_clock(pixels(tmp_path / name)) for name in frames] == [0, 250, 500, 750]
    assert all((tmp_path / name).read_bytes() == b"mine" for name in others)


@pytest.mark.slow
def test_a_sequence_that_cannot_be_put_in_place_leaves_the_old_one(tmp_path, monkeypatch):
    render(FakeScene(fps=6), [Output(tmp_path / "%d.png")])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    replace = os.replace

    def refuse_one(source, destination):
        if source.name == destination.name == "2.png":
            raise PermissionError(13, "Permission denied")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", refuse_one)
    with pytest.raises(RunError, match="permission denied"):
        render(FakeScene(clock, fps=4), [Output(tmp_path / "%d.png")])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


AWKWARD = ["бросок мяча", "100%done", "-y", "it's #1 [a]", "my%20dog", "a.zip"]
AWKWARD += [] if os.name == "nt" else ["pipe:1", "a?b*", "two\nlines"]


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_paths_are_plain_paths(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    folder = Path(name, "%04d")
    files = [folder / f"{name}{ending}" for ending in (".mp4", ".png", ".gif", "%02d.png", "%02d.apng")]
    render(FakeScene(fps=1), [Output(file) for file in files])
    assert set(os.listdir(folder)) == {name + end for end in (".mp4", ".png", ".gif", "00.png", "%02d.apng")}
    assert len(decode(files[0], (64, 36))) == 1


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes and links")
def test_a_link_is_written_through_with_an_ordinary_mode(tmp_path):
    (tmp_path / "ordinary").touch()
    (tmp_path / "link.mp4").symlink_to("real.mp4")
    render(FakeScene(fps=1), [Output(tmp_path / "link.mp4")])
    assert (tmp_path / "link.mp4").is_symlink()
    assert (tmp_path / "real.mp4").stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_a_notebook_gets_the_video_with_its_name_as_text(tmp_path):
    html = render(FakeScene(fps=1), [Output(tmp_path / "a&b.mp4")])[0]._repr_html_()
    assert 'src="data:video/mp4;base64,AAAA' in html and "a&amp;b.mp4" in html


@pytest.mark.parametrize(
    ("names", "options", "words"),
    [
        ("a.gfi", {}, 'did you mean ".gif"'),
        ("a.jpg", {}, 'did you mean ".png"'),
        ("a", {}, "no extension"),
        ("a.mp4 b/../a.mp4", {}, "two outputs"),
        ("%02d.png 07.png", {}, "two outputs"),
        ("%d-%d.png", {}, "two places"),
        ("a.mp4 a.gif", {"at": Fraction(0)}, "--at does not apply"),
        ("a.mp4", {"loop": 0}, "--loop does not apply"),
        ("a.png", {"start": Fraction(0)}, "--from does not apply"),
        ("a.webm", {"max_size": 10_000}, "--max-size does not apply"),
        ("a.gif", {"target": "youtube"}, "youtube takes: MP4"),
        ("a.gif", {"target": "githbu"}, 'did you mean "github"'),
        ("a.gif", {"loop": -1}, "--loop must be"),
        ("a.gif", {"max_size": 5}, "give a unit"),
        ("a.gif", {"quality": "best"}, "low, normal or high"),
        ("a.mp4", {"size": 0}, "whole pixels"),
        ("a.mp4", {"size": (8193, 2)}, "the limit is 8,192"),
        ("a.mp4", {"size": 8000}, "the limit is 8,192"),
        ("a.mp4", {"start": Fraction(2), "end": Fraction(1)}, "later than"),
        ("a.mp4", {"start": Fraction(20_000)}, "ends at 20000 s"),
        ("a.png", {"at": Fraction(20_001)}, "ends at 20000 s"),
        ("a.png", {"at": Fraction(-1)}, "negative"),
        ("a.png a.mp4", {}, "600,000 frames"),
    ],
)
def test_bad_outputs_are_refused_before_anything_is_drawn(tmp_path, names, options, words):
    loaded = FakeScene(paint=None, size=(36, 64), duration=20_000)
    with pytest.raises(InputError) as raised:
        render(loaded, share_options([tmp_path / name for name in names.split()], **options))
    assert words in str(raised.value)
    assert not os.listdir(tmp_path)


def test_a_folder_or_a_file_in_the_way_is_refused(tmp_path):
    (tmp_path / "a.mp4").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"(?s)is a folder.*is a file"):
        render(FakeScene(), [Output(tmp_path / "a.mp4"), Output(tmp_path / "file/more/a.mp4")])


def test_each_output_gets_the_options_that_apply_to_it():
    outputs = share_options([Path("a.png"), Path("a.gif")], at=Fraction(1), loop=2, size=64)
    assert outputs == [Output(Path("a.png"), 64, at=Fraction(1)), Output(Path("a.gif"), 64, loop=2)]


def test_sizes_are_read():
    assert [parse_size(text) for text in ("640", "641X361", "720p")] == [640, (641, 361), (1280, 720)]
    assert [parse_bytes(text) for text in ("5MB", "1.5 mb", "800k", "1MiB")] == [5e6, 1.5e6, 8e5, 1 << 20]
    for parse in (parse_size, parse_bytes):
        for text in ("", "-1", "1,5MB", "3x", "²", "9" * 5000):
            with pytest.raises(InputError):
                parse(text)
