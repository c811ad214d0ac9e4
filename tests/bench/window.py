#!/usr/bin/python3
"""Counts each demo's frames in a real-time 1280x720 window, with every cache empty.

usage: xvfb-run -s "-screen 0 1400x900x24" window.py ORRERY [DEMO...]
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DEMOS = Path(__file__).resolve().parents[2] / "demos"


def launch(program: str, command: str, demo: str) -> tuple[float, list[float], float]:
    """The seconds to its first picture, its rate in each of the next four, and its median scale."""
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        env = {**os.environ, "MESA_SHADER_CACHE_DIR": folder, "XDG_CACHE_HOME": folder}
        start = time.monotonic()
        with subprocess.Popen(
                [program, command, demo, "--size", "1280x720", "--console", "--mute", "--data-dir",
                 folder, "--stats", stats], text=True, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, env=env) as child:
            def ask() -> tuple[int, float]:
                assert child.stdin and child.stdout
                print('"@", GetFrame()', file=child.stdin, flush=True)
                answer = next(line for line in child.stdout if line.startswith("@"))
                return int(answer.split()[1]), time.monotonic()

            while (first := ask())[0] < 1:
                pass
            marks = [first]
            for _ in range(4):
                time.sleep(1)
                marks.append(ask())
            child.communicate(":quit\n")
        rates = [(b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(marks, marks[1:], strict=False)]
        return first[1] - start, rates, json.loads(stats.read_text())["scale"]["median"]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| Demo | First picture, s | First second | Next three | Scale | With the editor |")
    for demo in sys.argv[2:] or sorted(path.parent.name for path in DEMOS.glob("*/main.lua")):
        seconds, rates, scale = launch(sys.argv[1], "run", demo)
        edited = launch(sys.argv[1], "edit", demo)[1]
        print(f"| {demo} | {seconds:.1f} | {rates[0]:.0f} | {sum(rates[1:]) / 3:.0f} | "
              f"{scale:.2g} | {min(edited):.0f} |", flush=True)


if __name__ == "__main__":
    main()
