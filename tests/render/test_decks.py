"""Decks of steps. The background's red tells which picture a frame shows."""

import io
import zipfile
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from animc.encode.deck import read_video_slides
from animc.encode.web_deck import read_web_slides
from animc.executor import InProcess
from animc.parallel.pool import ProcessPool
from animc.render.outputs import Output
from animc.render.render import render
from animc.render.settings import plan_outputs
from animc.render.slides import slide_spans
from tests.fake_scene import ffmpeg
from tests.lesson.lessons import bursts, load_lesson, rendered, write_tone

pptx = pytest.importorskip("pptx")
pytestmark = pytest.mark.slow

RED = "size: 64x36\nfps: 10\nparams: {k: 0}\nbackground: rgb(k, 0, 0)\n"
STEPS = f"""{RED}subtitles: track
language: he
title: "A <b> & title"
steps:
  - {{id: a, change: {{k: 100}}, duration: 0.35, ease: linear}}
  - {{change: {{k: 200}}, duration: 0.001, title: Chapter}}
  - {{id: c, change: {{k: 40}}, say: 'שלום </a:t> $x^2$'}}
"""


def frames(folder, slide):
    (folder / "clip.mp4").write_bytes(slide.clip)
    raw = ffmpeg(folder / "clip.mp4", "-pix_fmt", "rgb24", "-f", "rawvideo").stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, slide.size[1], slide.size[0], 3)


def ends(folder, slides):
    """The red of each clip's first and last frame, as one flat list."""
    return [red for slide in slides for red in frames(folder, slide)[[0, -1], 0, 0, 0].tolist()]


def web_slides(folder, text, **options):
    result = rendered(load_lesson(folder, text), folder / "a.html", **options)
    return list(read_web_slides(result.path)), result.notices


def test_each_clip_begins_where_the_last_ended_and_rests_on_its_complete_picture(tmp_path):
    result = rendered(load_lesson(tmp_path, STEPS), tmp_path / "a.pptx")
    slides = list(read_video_slides(result.path))
    assert ends(tmp_path, slides) == pytest.approx([0, 100, 100, 200, 200, 40], abs=3)
    assert frames(tmp_path, slides[0])[:, 0, 0, 0].tolist() == pytest.approx([0, 29, 57, 86, 100], abs=5)
    assert [Image.open(io.BytesIO(slide.poster)).getpixel((0, 0))[0] for slide in slides] == [0, 100, 200]
    assert [(slide.title, slide.words, slide.color) for slide in slides] == [
        ("A <b> & title", "", "640000"),
        ("Chapter", "", "C80000"),
        ("Chapter", "שלום </a:t> x²", "280000"),
    ]
    frames(tmp_path, slides[2])
    assert "שלום" in ffmpeg(tmp_path / "clip.mp4", "-map", "0:s", "-f", "srt").stdout.decode()
    assert result.summary.startswith("64x36, 3 slides")


def test_the_xml_plays_the_video_on_entry(tmp_path):
    path = rendered(load_lesson(tmp_path, STEPS), tmp_path / "a.pptx").path
    deck = pptx.Presentation(str(path))
    for page in deck.slides:
        find, video = page.element.xpath, page.shapes[1]
        assert (video.left, video.top, video.width, video.height) == (
            0,
            0,
            deck.slide_width,
            deck.slide_height,
        )
        assert find(".//p:spTgt/@spid") == [str(video.shape_id)] * 2
        (sequence,) = find(".//p:cTn[@nodeType='mainSeq']/@id")
        assert find(".//p:cond[@evt='onBegin']/p:tn/@val") == [sequence]
        assert find(".//p:cTn[@presetClass='mediacall'][@nodeType='afterEffect']//p:cmd/@cmd") == [
            "playFrom(0.0)"
        ]
        assert find(".//p:cMediaNode/p:cTn/@fill") == ["hold"]
        assert not find(".//@repeatCount | .//a:hlinkClick")
        assert len(set(find(".//p:cTn/@id"))) == len(find(".//p:cTn"))
    assert deck.slides[2].notes_slide.element.xpath(".//a:p[a:pPr/@rtl='1']//@lang") == ["he"]
    assert [child.tag.partition("}")[2] for child in deck.element][:3] == [
        "sldMasterIdLst",
        "notesMasterIdLst",
        "sldIdLst",
    ]
    names = zipfile.ZipFile(path).namelist()
    assert len(names) == len(set(names))


def test_a_lesson_has_slides_for_its_cards_and_its_parts_without_steps(tmp_path):
    lesson = """
        size: 64x36
        fps: 5
        parts:
          - {title: One, transition: cut, scene: {size: 64x36, params: {k: 0}, background: "rgb(k, 0, 0)", steps: [{change: {k: 80}}]}}
          - {transition: cut, scene: {size: 64x36, duration: 1, hold: 1, background: "rgb(100 + 60*time, 0, 0)"}}
    """
    slides, _ = web_slides(tmp_path, lesson)
    assert [slide.title for slide in slides] == ["One", "One", "lesson"]
    assert ends(tmp_path, slides[1:]) == pytest.approx([255, 80, 80, 160], abs=3)


def test_steps_that_take_no_time(tmp_path):
    steps = "steps: [{change: {k: 50}, duration: 0, title: T}, {wait: 0.2}, {change: {k: 150}, duration: 0}]"
    slides, notices = web_slides(tmp_path, RED + steps)
    assert ends(tmp_path, slides) == pytest.approx([50, 50, 50, 150], abs=3)
    assert slides[0].title == "T"
    assert "(step 1)" in notices[0]


def test_a_written_duration_plays_on_in_the_last_slide(tmp_path):
    slides, _ = web_slides(
        tmp_path, "size: 64x36\nduration: 2\nbackground: rgb(100*t, 0, 0)\nsteps: [{wait: 1}]"
    )
    assert ends(tmp_path, slides) == pytest.approx([0, 200], abs=3)


def test_a_stretch_cuts_its_slides(tmp_path):
    slides, _ = web_slides(tmp_path, STEPS, start=Fraction(7, 40), end="c.start")
    assert ends(tmp_path, slides) == pytest.approx([50, 100, 100, 200], abs=3)


def test_a_clip_has_only_its_own_sound(tmp_path):
    write_tone(tmp_path / "tone.wav", 0.6)
    steps = "audio: [{file: tone.wav, start: 0.7}]\nsteps: [{wait: 1}, {wait: 1}, {wait: 1}, {say: {text: Hi, file: tone.wav}}]"
    slides, _ = web_slides(tmp_path, RED + steps)
    assert [slide.has_sound for slide in slides] == [True, True, False, True]
    for slide, expected in zip([*slides[:2], slides[3]], ([0.7, 1], [0, 0.3], [0, 0.6]), strict=True):
        (tmp_path / "clip.mp4").write_bytes(slide.clip)
        assert bursts(tmp_path / "clip.mp4") == pytest.approx(expected, abs=0.02)


def test_the_bytes_do_not_depend_on_the_processes(tmp_path):
    class Elsewhere(InProcess):
        shares_disk = False

    scene = load_lesson(tmp_path, RED + "steps: [{change: {k: 200}, duration: 17}, {change: {k: 0}}]")
    executors = InProcess(), ProcessPool(2), Elsewhere()
    files = [
        render(scene, [Output(tmp_path / f"{n}.pptx")], executor=each)[0].path
        for n, each in enumerate(executors)
    ]
    assert len({file.read_bytes() for file in files}) == 1
    assert ends(tmp_path, read_video_slides(files[0])) == pytest.approx([0, 200, 200, 0], abs=3)


def test_a_budget_holds_for_the_whole_file(tmp_path):
    text = "size: 320x180\nobjects: [{type: circle, count: 60, radius: 9, at: [160 + 150*sin(index*t), 3*index]}]\nsteps: [{wait: 0.5}, {wait: 0.5}]"
    scene = load_lesson(tmp_path, text)
    budget = rendered(scene, tmp_path / "a.html").bytes * 3 // 4
    result = rendered(scene, tmp_path / "a.html", max_size=budget)
    assert (result.path.stat().st_size <= budget, result.slides) == (True, 2)
    assert "reduced to fit" in result.notices[0]


def test_options_that_change_the_rate_keep_every_last_picture(tmp_path):
    scene = load_lesson(tmp_path, STEPS, fps="60")
    outputs = [
        Output(tmp_path / "a.html", draft=True),
        Output(tmp_path / "a.pptx", size=(3840, 2160), target="powerpoint"),
    ]
    rests = [span.rest for span in slide_spans(scene, Fraction(0), scene.duration + scene.hold)]
    for plan, fps in zip(plan_outputs(scene, outputs), (15, 30), strict=True):
        settings = plan.settings
        assert (settings.fps, settings.count) == (fps, settings.clips[-1].stop)
        assert [settings.time_of(clip[-1]) for clip in settings.clips] == rests


def test_a_transparent_scene_is_on_paper_and_nothing_loops(tmp_path):
    scene = load_lesson(tmp_path, "size: 64x36\nbackground: none\nsteps: [{wait: 0.1}]")
    result = rendered(scene, tmp_path / "a.pptx", loop=2, size=33)
    (slide,) = read_video_slides(result.path)
    assert slide.color == "FFFFFF"
    assert all(words in " ".join(result.notices) for words in ("no transparency", "does not loop", "padded"))
