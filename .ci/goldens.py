"""A quicker `animc test`: runs the checks of each scene, and compares a sample of its frames bit for bit.

    python .ci/goldens.py EVERY PATH...

It draws the last frame, and every EVERY-th before it.
"""

from __future__ import annotations

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from animc.gc_tuning import collect_garbage_rarely
from animc.golden.fingerprint import checksum
from animc.golden.paths import golden_folder
from animc.golden.storage import read_golden
from animc.pipeline.discovery import find_scenes
from animc.pipeline.loaded_scene import load_scene


def fault(every: int, path: Path) -> str | None:
    scene, golden = load_scene(path, {}), read_golden(golden_folder(path, None))
    if golden is None:
        return "it has no golden"
    if failed := scene.failed_checks():
        return str(failed[0])
    count = math.ceil((scene.duration + scene.hold) * scene.fps)
    if (scene.fps, count) != (golden.fps, len(golden.fingerprints)):
        return "its timing has changed"
    draw = scene.frame_pipeline(scene.size, opaque=False)
    for frame in range((count - 1) % every, count, every):
        if checksum(draw(frame / scene.fps)) != golden.fingerprints[frame].checksum:
            return f"frame {frame} has changed; `animc test {path}` says how"
    return None


def main(every: str, *paths: str) -> int:
    scenes, failures = find_scenes(map(Path, paths)), 0
    with ProcessPoolExecutor(initializer=collect_garbage_rarely) as pool:
        for path, found in zip(scenes, pool.map(partial(fault, int(every)), scenes), strict=True):
            sys.stdout.write(f"FAILED {path}: {found}\n" if found else f"ok     {path}\n")
            failures += bool(found)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
