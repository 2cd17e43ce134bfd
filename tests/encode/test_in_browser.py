"""What Chromium makes of our files: colours, transparency and time."""

import io

import numpy as np
import pytest
from PIL import Image

import animc

pytestmark = pytest.mark.slow

RED, BLUE, GREEN = (230, 57, 70), (29, 53, 187), (42, 157, 83)
BEHIND = (255, 200, 0)
IMAGES = ["gif", "webp", "apng"]
# For 0.5 s there is a red square on the left, then for 0.7 s a blue one in the middle. On the right is a veil.
SCENE = {
    "size": "96x32",
    "duration": 1.2,
    "background": "none",
    "objects": [
        {"type": "rect", "at": [16, 16], "size": 32, "fill": list(RED), "end": 0.5},
        {"type": "rect", "at": [48, 16], "size": 32, "fill": list(BLUE), "start": 0.5},
        {"type": "rect", "at": [80, 16], "size": 32, "fill": list(GREEN), "opacity": 0.8},
    ],
}
READ_IMAGE = """async ([bytes, type]) => {
  const decoder = new ImageDecoder({data: new Uint8Array(bytes), type});
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const track = decoder.tracks.selectedTrack, frames = [];
  for (let frameIndex = 0; frameIndex < track.frameCount; frameIndex++) {
    const {image} = await decoder.decode({frameIndex});
    const canvas = new OffscreenCanvas(96, 32).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const pixels = [16, 48, 80].map(x => [...canvas.getImageData(x, 16, 1, 1).data]);
    frames.push({start: image.timestamp / 1e6, end: (image.timestamp + image.duration) / 1e6, pixels});
    image.close();
  }
  return {frames, plays: String(track.repetitionCount + 1)};
}"""
SEEK = """async time => {
  const video = document.querySelector("video");
  const event = name => new Promise(done => video.addEventListener(name, done, {once: true}));
  if (video.readyState < 2) await event("loadeddata");
  const shown = new Promise(done => {
    const wait = () => video.requestVideoFrameCallback((_, frame) =>
      Math.abs(frame.mediaTime - time) < 0.05 ? done() : wait());
    wait();
  });
  video.currentTime = time;
  await shown;
  return video.duration;
}"""


def show(page, folder, markup):
    html = f'<body style="margin:0;background:rgb{BEHIND}">{markup}'
    (folder / "page.html").write_text(html, encoding="utf-8")
    page.goto((folder / "page.html").as_uri())


@pytest.mark.parametrize(("loop", "plays"), [(None, "Infinity"), (1, "1"), (3, "3")])
@pytest.mark.parametrize("kind", IMAGES)
def test_an_animated_image(page, tmp_path, kind, loop, plays):
    file = animc.load(SCENE).render(tmp_path / f"a.{kind}", loop=loop).path
    show(page, tmp_path, f'<img src="{file.name}">')
    assert page.evaluate("document.images[0].naturalWidth") == 96
    found = page.evaluate(READ_IMAGE, [list(file.read_bytes()), f"image/{kind.removeprefix('a')}"])
    assert found["plays"] == plays
    assert found["frames"][-1]["end"] == pytest.approx(1.2, abs=1e-3)
    for frame in found["frames"]:
        left, middle, veil = map(tuple, frame["pixels"])
        early = frame["end"] <= 0.501
        assert early or frame["start"] >= 0.499
        assert (left, middle) == (((*RED, 255), (0,) * 4) if early else ((0,) * 4, (*BLUE, 255)))
        if kind == "gif":  # which has no partial transparency
            assert veil[3] == 255
        else:
            assert veil == pytest.approx((*GREEN, 204), abs=1)


def test_a_webm_shows_the_page_through_it(page, tmp_path):
    animc.load(SCENE).render(tmp_path / "a.webm", jobs=1)
    show(page, tmp_path, '<video muted preload="auto" src="a.webm"></video>')
    veiled = 0.8 * np.array(GREEN) + 0.2 * np.array(BEHIND)
    for time, expected in ((0.25, [RED, BEHIND, veiled]), (0.95, [BEHIND, BLUE, veiled])):
        assert page.evaluate(SEEK, time) == pytest.approx(1.2, abs=2e-3)
        shot = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        # Without a GPU, Chromium shows a strong blue a little weaker than ffmpeg decodes it.
        assert (np.abs(shot[16, [16, 48, 80]] - np.array(expected)) <= (3, 3, 9)).all()


def test_a_video_seeks_into_its_pauses_and_out_of_them(page, tmp_path):
    squares = [(RED, 0, 12), (BLUE, 12, 31), (GREEN, 31, 40)]
    objects = [
        {"type": "rect", "size": 200, "fill": list(color), "start": a, "end": b} for color, a, b in squares
    ]
    file = animc.load({"size": "96x32", "duration": 40, "objects": objects}).render(tmp_path / "a.mp4").path
    show(page, tmp_path, f'<video src="{file.name}" muted style="display:block"></video>')
    for time, expected in (29.01, BLUE), (5.01, RED), (39.51, GREEN), (11.91, RED), (12.11, BLUE):
        assert page.evaluate(SEEK, time) == pytest.approx(40, abs=2e-3)
        shot = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        assert (np.abs(shot[16, 48] - np.array(expected)) <= (4, 4, 9)).all()
