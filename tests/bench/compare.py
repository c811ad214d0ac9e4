"""Times Orrery and other engines in turn, and prints medians and ratios.

docs/performance.md gives the method, and peers/README.md defines the workloads.
"""
import argparse
import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from peers import run as peers
from peers.run import Json

HERE = Path(__file__).resolve().parent

# As long as a peer warms up and samples.
MIN_FRAMES, RUN_MS = 10, 4000

WORKLOADS: dict[str, tuple[str, int | None]] = {
    "shadows": ("shadows", None),
    "scripted": ("scripted", 10_000),
    "scripted-100k": ("scripted", 100_000),
    "hierarchy": ("hierarchy", None),
    "cubes": ("cubes", None),
    "lights": ("lights", None),
    "points": ("points", None),
    "particles": ("particles", None),
    "startup": ("startup", None),
    "startup-cold": ("startup-cold", None),
}
DEMOS = sorted(path.parent.name for path in (HERE.parent.parent / "demos").glob("*/main.lua"))


@dataclass
class Entrant:
    name: str
    measure: Callable[[str | None], Json]  # Takes where to save its picture.
    rounds: list[Json] = field(default_factory=list)
    has_failed: bool = False

    def column(self, key: str) -> list[float]:
        return [result[key] for result in self.rounds]


def launch(program: Path, job: Json, frames: int, options: list[str], home: Path,
           env: dict[str, str]) -> Json:
    """Runs Orrery once, and returns its --stats with probe, wall_ms and rss_mb added."""
    scenes = home / "scenes"
    shutil.copytree(HERE / "orrery", scenes, dirs_exist_ok=True)
    (scenes / "job.lua").write_text(f"return {{ n = {job['n']}, frames = {frames} }}\n")
    scene = job.get("demo") or f"scenes/{job['kind']}.lua"
    msaa = "4" if job["kind"] in ("shadows", "demo") else "0"
    command = [str(program), "run", scene, "--frames", str(frames), "--size", "1280x720",
               "--msaa", msaa, "--stats", "stats.json", *options]
    start = time.perf_counter()
    with (open(home / "log", "wb") as log,
          subprocess.Popen(command, cwd=home, env=env, stdin=subprocess.DEVNULL,
                           stdout=subprocess.PIPE, stderr=log, text=True) as process):
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    wall_ms = (time.perf_counter() - start) * 1000
    if process.returncode != 0:
        errors = (home / "log").read_text(errors="replace")
        peers.fail(f"{program} ended with status {process.returncode}\n{errors}")
    stats = json.loads((home / "stats.json").read_text())
    probe = [] if "demo" in job else [float(word) for word in printed.split()]
    return {**stats, "probe": probe, "wall_ms": wall_ms, "rss_mb": usage.ru_maxrss / 1024}


def measure_orrery(program: Path, headless: bool, is_demo: bool, workload: str, n: int | None,
                   shot: str | None) -> Json:
    job = ({"kind": "demo", "demo": workload, "n": 0, "shot": shot and os.path.abspath(shot),
            "draws": True} if is_demo else peers.make_job(workload, n, shot))
    options = ["--headless"] * headless if job["draws"] else ["--no-render"]
    with peers.throwaway_home() as (home, env):
        run = partial(launch, program, job, home=home, env=env)
        if job["kind"] == "startup":
            result = run(1, options)
            if workload == "startup":
                result = run(1, options)
            ms = result["wall_ms"]
        else:
            trial_ms = max(run(MIN_FRAMES, options)["frame_ms"]["median"], 0.1)
            result = run(max(MIN_FRAMES, round(RUN_MS / trial_ms)), options)
            ms = result["frame_ms"]["median"]
        peers.check_probe(str(program), job, result["frames"], result["probe"])
        if job["shot"] and job["draws"]:  # Apart, since saving it would count as starting up.
            run(result["frames"], [*options, "--screenshot", job["shot"]])
    return {"ms_per_frame": ms, "rss_mb": result["rss_mb"], "renderer": result["renderer"]}


def peer_workloads(peer: str, workload: str, tuned: bool) -> list[str]:
    """The plain form of a workload on a peer, and with `tuned` the forms made for speed."""
    if (peer, workload) == ("three", "lights"):  # Its other forms cannot hold 256 lights.
        return ["lights-clustered"]
    forms = [workload] + [f"{workload}-instanced", f"{workload}-tiled"] * tuned
    return [form for form in forms if form in peers.WORKLOADS[peer]]


def entrants_for(name: str, args: argparse.Namespace) -> list[Entrant]:
    workload, n = WORKLOADS.get(name) or (name.removeprefix("demo-"), None)
    programs = {"orrery": args.program, "other orrery": args.against}
    entrants = [Entrant(label, partial(measure_orrery, program, args.headless,
                                       name not in WORKLOADS, workload, n))
                for label, program in programs.items() if program]
    for peer in args.peers if name in WORKLOADS else []:
        for form in peer_workloads(peer, workload, args.tuned):
            label = peer + form.removeprefix(workload).replace("-", " ")
            entrants.append(Entrant(label, partial(peers.measure, peer, form, n)))
    return entrants


def race(name: str, entrants: list[Entrant], rounds: int, shots: Path | None) -> None:
    for number in range(rounds):
        # Every other round runs backwards, so that a drifting machine favours nobody.
        for entrant in entrants[::-1] if number % 2 else entrants:
            if entrant.has_failed:
                continue
            picture = f"{name}-{entrant.name}.png".replace(" ", "-")
            shot = str(shots / picture) if shots and number == 0 else None
            try:
                entrant.rounds.append(entrant.measure(shot))
            except peers.Failure as failure:
                print(f"{name}: {failure}", file=sys.stderr)
                entrant.has_failed = True


def print_row(*cells: str) -> None:
    print("| {:13} | {:22} | {:>9} | {:>22} | {:>7} |".format(*cells), flush=True)


def ratios_of(entrant: Entrant, ours: Entrant) -> list[float]:
    return [theirs / mine for theirs, mine in
            zip(entrant.column("ms_per_frame"), ours.column("ms_per_frame"))]


def report(name: str, entrants: list[Entrant]) -> None:
    ours = entrants[0]
    for entrant in entrants:
        if entrant.has_failed:
            print_row(name, entrant.name, "failed", "", "")
            continue
        times, ratio = entrant.column("ms_per_frame"), ""
        if entrant is not ours and not ours.has_failed:
            ratios = ratios_of(entrant, ours)
            ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
        print_row(name, entrant.name, f"{statistics.median(times):.2f}", ratio,
                  f"{statistics.median(entrant.column('rss_mb')):.0f}")


def parse_arguments() -> argparse.Namespace:
    def program(text: str) -> Path:
        if not (os.path.isfile(text) and os.access(text, os.X_OK)):
            raise argparse.ArgumentTypeError(f"{text} is not a program")
        return Path(text).resolve()

    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD",
        help=f"{', '.join(WORKLOADS)}, demo-NAME or demos (default: all; demos with --against)")
    add("--peers", type=lambda text: [] if text == "none" else text.split(","), metavar="LIST",
        help=f"some of {','.join(peers.WORKLOADS)}, or none (default: all; none with --against)")
    add("--tuned", action="store_true", help="also run the peers' instanced and tiled forms")
    add("--rounds", type=int, default=3, metavar="N", help="turns for each engine (default: 3)")
    add("--against", type=program, metavar="OTHER", help="another orrery program to compare")
    add("--program", type=program, default=str(HERE.parent.parent / "build/orrery"),
        help="the orrery to measure (default: build/orrery)")
    add("--headless", action="store_true", help="Orrery draws off screen, not in a window")
    add("--shots", type=Path, metavar="DIR", help="save each engine's picture there")
    args = parser.parse_args()
    if args.peers is None:
        args.peers = [] if args.against else list(peers.WORKLOADS)
    demos = [f"demo-{name}" for name in DEMOS]
    chosen = args.workloads or [*WORKLOADS, *["demos"] * bool(args.against)]
    args.workloads = [name for word in chosen for name in (demos if word == "demos" else [word])]
    for given, known in (args.workloads, [*WORKLOADS, *demos]), (args.peers, [*peers.WORKLOADS]):
        for name in given:
            if name not in known:
                parser.error(f"{name!r} is not one of {', '.join(known)}")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    return args


def main() -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    args = parse_arguments()
    peers.install(args.peers)
    if args.shots:
        args.shots.mkdir(parents=True, exist_ok=True)
    everyone, demo_ratios = [], []
    with peers.display() as display:
        os.environ["DISPLAY"] = display
        print_row("Workload", "Engine", "ms", "Times Orrery's (range)", "Peak MB")
        print_row("---", "---", "--:", "--:", "--:")
        for name in args.workloads:
            entrants = entrants_for(name, args)
            race(name, entrants, args.rounds, args.shots)
            report(name, entrants)
            everyone += entrants
            if name not in WORKLOADS and args.against and all(one.rounds for one in entrants):
                demo_ratios.append(statistics.median(ratios_of(entrants[1], entrants[0])))
    if demo_ratios:
        mean = statistics.geometric_mean(demo_ratios)
        print_row("demos", "geometric mean", "", f"{mean:.2f}", "")
    print(f"\n{len(os.sched_getaffinity(0))} cores, {args.rounds} round(s)")
    print(*sorted({f"{entrant.name} {result.get('version', '')}".strip() + f": {result['renderer']}"
                   for entrant in everyone for result in entrant.rounds}), sep="\n")
    return int(any(entrant.has_failed for entrant in everyone))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except peers.Failure as failure:
        sys.exit(f"bench: {failure}")
