"""Times `animc batch` as a whole process on many small jobs.

    python benchmarks/batch.py [--jobs 200]

One process still has its encoder, ffmpeg, running beside it on a second core. So where the system can pin a
process to cores, the speed-up is also given against one process confined to one core.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SCENE = """\
size: 320x180
duration: 1
params: {alpha: 50°, name: {text: ""}}
objects:
  - {type: text, text: "Throw for {name}", at: [160, 20], font_size: 16}
  - {type: circle, radius: 8, fill: tomato, at: [20, 160], velocity: [250*cos(alpha), -120*sin(alpha)]}
"""
BATCH = 'jobs: [{scene: throw.yaml, rows: class.csv, to: "outputs/{name}.mp4"}]'
CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of the batch and all its descendants together, sampled. Zero except on Linux."""


def write_course(folder: Path, jobs: int) -> Path:
    folder.mkdir()
    rows = "".join(f"Pupil {n},{20 + n * 60 / jobs:.2f}\n" for n in range(jobs))
    for name, text in (("throw.yaml", SCENE), ("class.csv", f"name,alpha\n{rows}"), ("batch.yaml", BATCH)):
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "batch.yaml"


def resident_bytes(process: int) -> int:
    try:
        own = int(Path(f"/proc/{process}/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_bytes().split()]
    except OSError:
        return 0
    return own + sum(map(resident_bytes, children))


def measure(batch: Path, processes: int, expected: int, *flags: str, cores: int = 2) -> Measurement:
    if CORES:
        os.sched_setaffinity(0, CORES[:cores])  # which the batch inherits
    command = [sys.executable, "-m", "animc", "batch", str(batch), "-q", "--jobs", str(processes), *flags]
    peak, before, began = 0, os.times(), time.perf_counter()
    with tempfile.TemporaryFile() as printed, subprocess.Popen(command, stdout=printed) as process:
        while True:
            try:
                process.wait(0.1)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, resident_bytes(process.pid))
        seconds, after = time.perf_counter() - began, os.times()
        printed.seek(0)
        if process.returncode or len(printed.readlines()) != expected:
            sys.exit(f"the batch failed, or did not write {expected} files")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Measurement(seconds, cpu, peak / 1e6)


def show(label: str, found: Measurement) -> Measurement:
    busy = found.cpu_seconds / found.seconds
    print(
        f"{label:36}{found.seconds:7.2f} s {busy:6.2f} cores busy {found.peak_megabytes:6.0f} MB", flush=True
    )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200)
    many = parser.parse_args().jobs
    few = max(2, many // 10)
    with tempfile.TemporaryDirectory() as scratch:
        small, large = write_course(Path(scratch, "few"), few), write_course(Path(scratch, "many"), many)
        tenth = show(f"{few} jobs, two processes", measure(small, 2, few))
        two = show(f"{many} jobs, two processes", measure(large, 2, many))
        again = show(f"{many} jobs, unchanged", measure(large, 2, 0))
        one = show(f"{many} jobs, one process", measure(large, 1, many, "--force"))
        print(f"  two processes against one: {one.seconds / two.seconds:.2f}x")
        if CORES:
            pinned = show(
                f"{many} jobs, one process on one core", measure(large, 1, many, "--force", cores=1)
            )
            print(f"  two cores against one: {pinned.seconds / two.seconds:.2f}x (target: 1.7x)")
            print(f"  memory, {many} jobs against {few}: {two.peak_megabytes / tenth.peak_megabytes:.2f}x")
        print(f"  unchanged: {again.seconds:.2f} s (target: under 2 s)")


if __name__ == "__main__":
    main()
