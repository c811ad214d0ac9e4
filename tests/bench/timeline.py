#!/usr/bin/python3
"""What the timeline adds to a frame of the `scripted` scene, from alternated runs.

    tests/bench/timeline.py [ENTITIES [FRAMES [PAIRS]]]

Nothing is drawn, so the share is of simulation alone, which is the worst case.
"""
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parent.parent / "build/orrery"


def cpu_seconds(folder: Path, frames: int, options: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([PROGRAM, folder / "scripted.lua", "--no-render", "--frames", str(frames),
                    *options], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def frame_seconds(folder: Path, frames: int, *options: str) -> float:
    return (cpu_seconds(folder, frames, list(options))
            - cpu_seconds(folder, 0, list(options))) / frames


def main(entities: int = 10000, frames: int = 600, pairs: int = 15) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(HERE / "orrery", Path(temporary) / "scenes"))
        (folder / "job.lua").write_text(f"return {{ n = {entities}, frames = {frames} }}\n")
        # A batch keeps a timeline only if it has a console.
        runs = [(frame_seconds(folder, frames), frame_seconds(folder, frames, "--console"))
                for _ in range(pairs)]
    low, middle, high = statistics.quantiles([kept / plain for plain, kept in runs])
    print(f"{statistics.median(plain for plain, _ in runs) * 1e3:.2f} ms a frame without it; "
          f"with it, {middle:.3f} times that (quartiles {low:.3f} and {high:.3f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
