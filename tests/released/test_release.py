"""What users made with release 0.1.0 (commit 059dbec) still works. pack.py says what the archive holds.

If a test here fails, users' goldens or batches fail too. Mend the code: the archive is never recorded again.
"""

import hashlib
import json
import os
import zipfile
import zlib
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import animc
from animc.batch.reading import read_batch
from animc.batch.state import open_state
from animc.cli.main import main
from animc.diagnostics import Report
from animc.golden.fingerprint import STRIPS, SUMS, checksum
from animc.golden.paths import golden_folder
from animc.golden.runner import GoldenOptions, run_golden_test
from animc.pipeline.loaded_scene import load_scene
from tests.batch.course import manifest, rendered

ROOT = Path(__file__).parents[2]
ARCHIVE = Path(__file__).with_name("0.1.0.zip")
SHA256 = "6719697ede841230fa02660b40902b85c86627c161e311559b7562e6ba7a6e77"
with zipfile.ZipFile(ARCHIVE) as archive:
    SCENES = [
        path.parents[2] / ".".join(path.parent.name.rsplit("-", 1))
        for path in map(Path, archive.namelist())
        if path.name == "golden.json"
    ]
SAMPLED_FRAMES = 8


@pytest.fixture
def release(tmp_path, monkeypatch):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def read_json(path):
    return json.loads(Path(path).read_bytes())


def test_the_archive_is_as_the_release_left_it():
    assert hashlib.sha256(ARCHIVE.read_bytes()).hexdigest() == SHA256
    assert len(SCENES) == 39


def first_frame_only(folder, crc):
    """Makes an abridged golden one that opens, so that `animc test` judges all but the later frames."""
    frames = f"0 {crc:08x} {'AA' * (SUMS + 1) * 2 * STRIPS}\n".encode()
    cut = {"frames": 1, "frames_checksum": f"{zlib.crc32(frames):08x}", "pictures": []}
    (folder / "frames.txt").write_bytes(frames)
    (folder / "golden.json").write_text(json.dumps(read_json(folder / "golden.json") | cut), encoding="utf-8")


def is_unchanged_in_the_gallery(loaded, folder, index):
    """Then the gallery's golden holds these very frames, and testing it need not be repeated here."""
    try:
        return read_json(ROOT / folder / "golden.json")["frames_checksum"] == index[
            "frames_checksum"
        ] and all(
            (ROOT / os.path.relpath(name)).read_bytes() == data
            for name, data in loaded.files.contents.items()
        )
    except FileNotFoundError:
        return False


@pytest.mark.slow
@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.name)
def test_a_released_scene_passes_against_its_released_golden(scene, release):
    loaded, folder = load_scene(scene, {}), golden_folder(scene, None)
    index = read_json(folder / "golden.json")
    lines = (folder / "checksums.txt").read_text(encoding="utf-8").splitlines()
    changes = {int(frame): int(crc, 16) for frame, crc in map(str.split, lines)}
    is_whole = (folder / "frames.txt").exists()
    if not is_whole:
        first_frame_only(folder, changes[0])
    outcome = run_golden_test(str(scene), lambda: loaded, folder, GoldenOptions())
    assert outcome.verdict == "ok", outcome.details
    if is_whole:
        return

    frames = range(index["frames"])
    if is_unchanged_in_the_gallery(loaded, folder, index):
        frames = sorted({*frames[:: len(frames) // SAMPLED_FRAMES], *index["pictures"]})
    camera = loaded.frame_pipeline(loaded.size, opaque=False)
    for frame in frames:
        expected = changes[max(change for change in changes if change <= frame)]
        assert checksum(camera(frame / loaded.fps)) == expected, f"frame {frame} has changed"


def test_the_released_batch_file_gives_the_same_outputs(release):
    report = Report()
    batch = read_batch(Path("scenes/course/course.batch.yaml"), {}, report)
    names = [target.file.name for job in batch.jobs for target in job.targets]
    assert not report.diagnostics
    assert names[:2] == ["projectile-en.mp4", "projectile-en.vtt"] and len(names) == 13


def test_released_batch_state_opens_and_vouches_for_its_outputs(release):
    notices, folder = [], Path("batch")
    with open_state(folder, notices.append) as state:
        for name in ("1.gif", "1.srt", "2.gif", "2.srt", "a.mp4", "a.png", "%d.png"):
            entry = state.entry(folder / "out" / name)
            assert entry.title == "Wurf über 5 m" and state.is_current(folder / "out" / name, entry.recipe)
    assert not notices


@pytest.mark.slow
def test_a_batch_carries_on_from_released_state_and_its_manifest_keeps_its_keys(release):
    old = manifest(Path("batch/out"))
    Path("batch/out/2.gif").unlink()
    result = CliRunner().invoke(main, ["batch", "batch/class.batch.yaml", "--jobs", "1"])
    assert result.exit_code == 0 and "2.gif" in result.stdout and "damaged" not in result.output
    assert rendered("batch/class.batch.yaml") == []

    def assert_kept(old, new, key=None):
        assert type(new) is type(old), key
        if isinstance(old, list):
            for pair in zip(old, new, strict=key in ("jobs", "outputs", "size")):
                assert_kept(*pair)
        elif key in ("animc", "bytes", "sha256"):  # These follow the version and the encoders.
            assert new
        elif isinstance(old, dict):
            for name in old:
                assert_kept(old[name], new[name], name)
        else:
            assert new == old, key

    assert_kept(old, manifest(Path("batch/out")))


def test_released_commands_flags_and_names_are_still_there(release):
    names = read_json("names.json")
    assert set(names["all"]) <= set(animc.__all__)
    for name, flags in names["commands"].items():
        params = main.get_command(click.Context(main), name).params
        assert set(flags) <= {flag for param in params for flag in param.opts + param.secondary_opts}
