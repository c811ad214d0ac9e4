"""Times each scene at two sizes, in turn, to show whether its cost grows faster than its size.

docs/performance.md gives the method, and the first line of each scene in orrery/ says what it does.
"""
import argparse
import statistics
import sys
from pathlib import Path

from compare import HERE, MIN_FRAMES, launch
from peers import run as peers
from peers.run import Json

RUN_MS, MOST_FRAMES = 2500, 1000

# The larger size, and whether it is drawn.
SCENES = {
    "scripted": (1_000_000, False),
    "churn": (10_000, False),
    "reparent": (100_000, False),
    "world-position": (100_000, False),
    "find": (100_000, False),
    "raycast": (10_000, False),
    "sentries": (1_000, False),
    "textures": (1_000, True),
    "transparent": (10_000, True),
    "characters": (500, True),
    "still": (100_000, True),
}


def measure(program: Path, scene: str, n: int) -> Json:
    job = {"kind": scene, "n": n}
    options = ["--headless" if SCENES[scene][1] else "--no-render"]
    with peers.throwaway_home() as (home, env):
        trial_ms = launch(program, job, 3, options, home, env)["frame_ms"]["median"]
        frames = round(RUN_MS / max(trial_ms, RUN_MS / MOST_FRAMES))
        return launch(program, job, max(frames, MIN_FRAMES), options, home, env)


def print_row(*cells: str) -> None:
    print("| {:14} | {:>9} | {:>8} | {:>13} | {:>18} | {:>12} |".format(*cells), flush=True)


def report(program: Path, scene: str, rounds: int) -> None:
    large = SCENES[scene][0]
    times: dict[int, list[Json]] = {large // 10: [], large: []}
    for number in range(rounds):
        for n in sorted(times, reverse=number % 2 == 1):
            times[n].append(measure(program, scene, n)["frame_ms"])
    small_ms, large_ms = ([each["median"] for each in column] for column in times.values())
    ratios = [more / less for less, more in zip(small_ms, large_ms)]
    spread = statistics.median(each["p99"] / each["median"] for each in times[large])
    print_row(scene, f"{large:,}", f"{statistics.median(large_ms):.2f}",
              f"{statistics.median(small_ms):.2f}",
              f"{statistics.median(ratios):.1f} ({min(ratios):.1f}-{max(ratios):.1f})",
              f"{spread:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench scaling", description=__doc__)
    add = parser.add_argument
    add("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(SCENES)} (default: all)")
    add("--rounds", type=int, default=3, metavar="N", help="turns for each size (default: 3)")
    add("--program", type=Path, default=HERE.parent.parent / "build/orrery",
        help="the orrery to measure (default: build/orrery)")
    args = parser.parse_args()
    if not set(args.scenes) <= set(SCENES) or args.rounds < 1:
        parser.error(f"the scenes are {', '.join(SCENES)}, and there must be a round")
    print_row("Scene", "Size", "ms", "At a tenth", "Ratio (range)", "p99 / median")
    print_row("---", *["--:"] * 5)
    for scene in args.scenes or SCENES:
        report(args.program.resolve(), scene, args.rounds)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except peers.Failure as failure:
        sys.exit(f"bench: {failure}")
