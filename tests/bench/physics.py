"""Times a frame of rigid bodies, with nothing drawn, in turn with a step of bare Bullet.

docs/performance.md gives the method.
"""
import argparse
import statistics
import subprocess
import sys

from compare import HERE, launch
from peers import run as peers

BUILD = HERE.parent.parent / "build"
SCENES = {"pile": (5_000, 240), "asleep": (10_000, 400)}  # Bodies, and steps.


def ours(layout: str) -> float:
    count, steps = SCENES[layout]
    with peers.throwaway_home() as (home, env):
        stats = launch(BUILD / "orrery", {"kind": layout, "n": count}, steps,
                       ["--no-render"], home, env)
    return float(stats["frame_ms"]["median"])


def bare(layout: str) -> float:
    return float(subprocess.run([BUILD / "tests/bench-bullet", layout, *map(str, SCENES[layout])],
                                check=True, capture_output=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench physics", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="turns (default: 3)")
    rounds = max(parser.parse_args().rounds, 1)
    print("| Scene | Bodies | Orrery, ms | Bullet, ms | Ratio (range) |\n|---|--:|--:|--:|--:|")
    for layout, (count, _) in SCENES.items():
        times = [(ours(layout), bare(layout)) for _ in range(rounds)]
        ratios = [a / b for a, b in times]
        medians = " | ".join(f"{statistics.median(column):.2f}" for column in zip(*times))
        print(f"| {layout} | {count:,} | {medians} | {statistics.median(ratios):.2f} "
              f"({min(ratios):.2f}-{max(ratios):.2f}) |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except peers.Failure as failure:
        sys.exit(f"bench: {failure}")
