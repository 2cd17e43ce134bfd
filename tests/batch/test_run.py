import errno
import hashlib
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

import animc
from animc.cli.main import main
from animc.diagnostics import RunError
from animc.parallel.pool import ProcessPool
from tests.batch.course import (
    THROW,
    Here,
    batch,
    contents,
    give_voice,
    manifest,
    rendered,
    start,
    wait_for,
    write,
)

pytestmark = pytest.mark.slow

JOBS = """\
jobs:
  - scene: throw.yaml
    rows: p.csv
    to: ["out/{name}.gif", {file: "out/{name}.png", at: 0.1}]
  - {scene: logo.yaml, to: out/logo.png}
"""
ALL = ["Ada.gif", "Ada.png", "Bo.gif", "Bo.png", "logo.png"]
STATE = Path(".animc/state.jsonl")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    logo = "duration: 1\nsize: 16x16\nobjects: [{type: image, file: mark.png}]"
    write(folder, throw_yaml=THROW, logo_yaml=logo, b_yaml=JOBS, p_csv="name,alpha\nAda,30\nBo,60\n")
    Image.new("RGB", (8, 8), "red").save(folder / "mark.png", compress_level=0)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def no_workers(monkeypatch):
    """Spares the start of processes where they are beside the point."""
    monkeypatch.setattr("animc.batch.dispatch.ProcessPool", Here)


def edit(name, old, new):
    path = Path(name)
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_files_equal_those_of_render_and_the_manifest_describes_them(no_workers):
    assert rendered("b.yaml") == ALL
    animc.load("throw.yaml", set={"alpha": 60}).render("alone.gif")
    gif = Path("alone.gif").read_bytes()
    assert Path("out/Bo.gif").read_bytes() == gif != Path("out/Ada.gif").read_bytes()
    found = manifest(Path("out"))
    job = found["jobs"][1]
    assert (found["version"], job["scene"]) == (1, "../throw.yaml")
    assert job["values"] == {"name": "Bo", "alpha": "60"}
    assert job["outputs"][0]["sha256"] == {"Bo.gif": hashlib.sha256(gif).hexdigest()}
    assert [job["outputs"][0][key] for key in ("size", "frames", "bytes")] == [[96, 54], 6, len(gif)]


def test_only_what_changed_is_rendered(no_workers, monkeypatch):
    rendered("b.yaml")
    os.utime("throw.yaml", (0, 0))
    edit("p.csv", "Ada,30\nBo,60", "Bo,60\nAda,30")
    assert rendered("b.yaml") == []

    edit("p.csv", "60", "61")
    assert rendered("b.yaml") == ["Bo.gif", "Bo.png"]
    edit("b.yaml", "at: 0.1", "at: 0.2")
    assert rendered("b.yaml") == ["Ada.png", "Bo.png"]

    before = os.stat("mark.png")
    Image.new("RGB", (8, 8), "blue").save("mark.png", compress_level=0)
    os.utime("mark.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert os.stat("mark.png").st_size == before.st_size
    assert rendered("b.yaml") == ["logo.png"]

    os.remove("out/Ada.gif")
    edit("out/Bo.gif", "GIF89a", "GIF87a")
    assert rendered("b.yaml") == ["Ada.gif", "Bo.gif"]
    edit("throw.yaml", "tomato", "orchid")
    assert rendered("b.yaml") == ALL[:4]
    assert rendered("b.yaml", "--force") == ALL
    monkeypatch.setattr("animc.batch.jobs.VERSION", "99")
    assert rendered("b.yaml") == ALL
    assert rendered("b.yaml", "--seed", "3") == ALL


def test_a_changed_voice_renders_only_the_videos_again(no_workers, course, monkeypatch):
    give_voice(course, monkeypatch)
    write(course, b_yaml="jobs: [{scene: spoken.yaml, to: [out/a.mp4, out/a.png, out/a.srt]}]")
    assert rendered("b.yaml") == ["a.mp4", "a.png", "a.srt"]
    assert rendered("b.yaml") == []
    write(course / "voice", v_onnx="zzaa  aa")
    assert rendered("b.yaml") == ["a.mp4"]
    write(course / "voice", v_onnx="slow" * 20)
    result = batch("b.yaml")
    assert result.exit_code == 2
    assert "its speech needs 0.5 s" in result.stderr


def test_a_moved_course_is_unchanged_and_no_scene_is_loaded(no_workers, course, monkeypatch):
    rendered("b.yaml")
    monkeypatch.chdir(course.parent)
    shutil.move(course, "moved")
    monkeypatch.delattr("animc.pipeline.loaded_scene.LoadedScene")
    assert rendered(course.parent / "moved/b.yaml") == []


def test_a_folder_is_mirrored_in_outputs(no_workers, course):
    write(course / "s/deep", throw_yaml=THROW)
    write(course / "s", throw_yaml=THROW, mkdocs_yml="site_name: x", b_yaml=JOBS)
    assert rendered("s") == ["throw.mp4", "throw.mp4"]
    assert Path("outputs/deep/throw.mp4").exists()
    assert rendered("s") == []


def test_a_shorter_sequence_leaves_no_old_frames(no_workers, course):
    write(course, b_yaml='jobs: [{scene: throw.yaml, to: "out/f/%d.png"}]\ngallery: out')
    rendered("b.yaml")
    os.remove("out/f/5.png")
    assert rendered("b.yaml") == ["%d.png"]
    rendered("b.yaml", "--duration", "0.1")
    assert sorted(os.listdir("out/f")) == ["0.png", "1.png", "2.png"]


def test_outputs_reach_another_disk(no_workers, monkeypatch):
    replace = os.replace

    def across_disks(source, destination):
        if (".animc" in Path(source).parts) != (".animc" in Path(destination).parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", across_disks)
    rendered("b.yaml")
    assert sorted(os.listdir("out")) == sorted([*ALL, "index.html", "manifest.json"])


def test_a_failed_job_spares_the_rest_and_is_tried_again(no_workers):
    edit("b.yaml", "jobs:\n", "jobs:\n  - {scene: throw.yaml, to: {file: out/tiny.gif, max_size: 100}}\n")
    for expected in ("5 rendered, 0 unchanged, 1 failed", "0 rendered, 5 unchanged, 1 failed"):
        result = batch("b.yaml")
        assert result.exit_code == 1
        assert f'FAILED  throw.yaml\nerror: "{Path("out/tiny.gif")}" does not fit' in result.stderr
        assert expected in result.stderr
    assert [job["outputs"][0]["status"] for job in manifest(Path("out"))["jobs"]] == ["failed", *["ok"] * 3]


def test_damaged_state_costs_only_what_it_lost(no_workers):
    rendered("b.yaml")
    STATE.write_bytes(STATE.read_bytes() + b'["cut sho')
    assert "damaged" not in batch("b.yaml").stderr
    edit(STATE, '"size": [16, 16]', '"size": [16, 17]')
    result = batch("b.yaml")
    assert "is damaged" in result.stderr
    assert "1 rendered, 4 unchanged" in result.stderr
    STATE.write_bytes(b"\xff\x00\n[]\n")
    assert rendered("b.yaml") == ALL


def test_newer_state_is_left_alone(course):
    write(course / ".animc", state_jsonl='{"version": 2}\n')
    result = batch("b.yaml")
    assert (result.exit_code, STATE.read_text(encoding="utf-8")) == (2, '{"version": 2}\n')
    assert "install a newer animc" in result.stderr


@pytest.mark.parametrize("name", ["index.html", "manifest.json"])
def test_someone_elses_page_is_kept(no_workers, course, name):
    write(course / "out", **{name.replace(".", "_"): "mine"})
    result = batch("b.yaml", "--force")
    assert result.exit_code == 2
    assert "was not written by animc" in result.stderr
    edit("b.yaml", "jobs:", "gallery: overview\njobs:")
    assert rendered("b.yaml") == ALL
    assert Path("out", name).read_bytes() == b"mine"
    assert manifest(Path("overview"))["jobs"][2]["outputs"][0]["file"] == "../out/logo.png"


def test_jobs_share_a_deck(no_workers, course):
    pptx = pytest.importorskip("pptx")

    def slides():
        pages = pptx.Presentation("out/all.pptx").slides
        return [(page.shapes.title.text, page.shapes[1].image.blob) for page in pages]

    write(course, b_yaml="jobs: [{scene: throw.yaml, each: {alpha: [30, 60]}, to: out/all.pptx}]")
    assert rendered("b.yaml") == ["all.pptx"]
    first = slides()
    assert [title for title, _ in first] == ["Throw (alpha = 30)", "Throw (alpha = 60)"]
    assert rendered("b.yaml") == []
    edit("b.yaml", "[30, 60]", "[60, 10]")
    assert rendered("b.yaml") == ["all.pptx"]
    assert slides()[0] == first[1] != slides()[1]
    assert len(list(Path(".animc/slides").rglob("*.gif"))) == 2

    edit("b.yaml", "}]", "}, {scene: throw.yaml, to: {file: out/all.pptx, max_size: 100}}]")
    assert "one of its slides failed" in batch("b.yaml").stderr
    assert len(slides()) == 2


def double_or_crash(shared, number, advance):
    return 2 * number if number % 2 else os._exit(9)


def test_a_crashed_worker_costs_only_its_task():
    done, lost = {}, {}
    ProcessPool(1).run(double_or_crash, None, [1, 2, 3], lambda: None, done.__setitem__, lost.__setitem__)
    assert (done, list(lost)) == ({1: 2, 3: 6}, [2])
    assert isinstance(lost[2], RunError)
    assert "exit status 9" in str(lost[2])


def test_a_killed_batch_resumes_and_two_at_once_share_the_work(course):
    jobs = 'jobs: [{scene: throw.yaml, each: {alpha: %s}, to: "out/{alpha}.mp4"}]' % list(range(12))  # noqa: UP031
    write(course, b_yaml=jobs)
    with start("b.yaml", "--jobs", "1") as killed:
        wait_for(lambda: STATE.exists() and STATE.read_bytes().count(b"\n") > 1)
        killed.kill()
    kept = STATE.read_bytes().count(b"\n") - 1
    assert kept < 12
    assert Path(".animc/scratch").exists()

    both = [start("b.yaml"), start("b.yaml")]
    printed = [line for each in both for line in each.communicate()[0].splitlines()]
    assert [each.returncode for each in both] == [0, 0]
    assert len(printed) == len(set(printed)) == 12 - kept
    assert len(contents(Path("out"))) == 12 + 2
    assert sorted(set(os.listdir(".animc")) - {"lock"}) == [".gitignore", "state.jsonl"]
    assert rendered("b.yaml") == []


@pytest.mark.parametrize("command", ["batch", "check"])
def test_a_notice_from_reading_a_scene_stays_a_notice(no_workers, command):
    scene = "duration: 1\nsize: 16x16\nobjects: [{type: circle, radius: {from: 1, to: 5, duration: 1}}]"
    write(Path(), grow_yaml=scene, g_yaml="jobs: [{scene: grow.yaml, to: out/grow.png}]")
    result = CliRunner().invoke(main, [command, "g.yaml"])
    assert result.exit_code == 0
    assert result.stderr.startswith("notice: this ends after the last frame")
