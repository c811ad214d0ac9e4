"""Measures the figures of the section "Networking" of docs/performance.md.

    ./dev bench network [rest] [moving] [loss] [crowd] [growth]
"""
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
HOST = HERE.parent.parent / "build/tests/bench-network"
sys.path.insert(0, str(HERE.parent))

from network import Relay  # type: ignore  # noqa: E402

BAD = {"loss": 0.2, "delay": 0.1, "jitter": 0.03}


def run(scene: str, job: str, *, seconds: float, clients: int = 1, rate: int = 4000,
        fps: int = 60, relay: dict[str, float] | None = None) -> dict[str, Any]:
    """With a relay, the result also has kbit/s: `down`, `up`, and `peak` for the busiest second."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(HERE / "served", Path(temporary) / "scenes"))
        (folder / "job.lua").write_text(f"return {{ {job} }}\n")
        core = {max(os.sched_getaffinity(0))}
        with subprocess.Popen([HOST, folder / scene, *map(str, [clients, rate, fps, seconds])],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                              env={**os.environ, "XDG_CACHE_HOME": temporary},
                              preexec_fn=lambda: os.sched_setaffinity(0, core)) as host:
            assert host.stdout
            port = int(host.stdout.readline())
            with Relay(port, **(relay or {})) as way:
                output = host.communicate(f"{port if relay is None else way.port}\n")[0]
    result: dict[str, Any] = json.loads(output)
    start, end = result["start"], result["end"]
    for name, datagrams in ("down", way.down), ("up", way.up):
        result[name] = way.bytes_in(datagrams, start, end) / (end - start) / 125
    result["peak"] = max((way.bytes_in(way.down, at, at + 1) / 125
                          for at, _ in way.down if start <= at < end), default=0)
    return result


def rest() -> None:
    result = run("cubes.lua", "moving = 0", seconds=10, relay={})
    print(f"901 cubes at rest: {result['down']:.1f} kbit/s down, {result['up']:.1f} up")


def moving() -> None:
    cases: list[tuple[int, str, dict[str, float]]] = [
        (256, "false", {}), (256, "true", {}), (256, "false", BAD), (4000, "false", {})]
    for rate, turning, relay in cases:
        result = run("cubes.lua", f"moving = 99, turning = {turning}", seconds=8, rate=rate,
                     relay=relay)
        print(f"901 cubes moving{' and turning' * (turning == 'true')}, --rate {rate}"
              f"{', bad network' * bool(relay)}: {result['down']:.0f} kbit/s, {result['peak']:.0f} "
              f"in the busiest second; error {result['mean_error'] * 100:.1f} cm on average, "
              f"{result['worst_error'] * 100:.1f} at worst")


def loss() -> None:
    for rate in 4000, 256:
        results = [run("cubes.lua", "moving = 1", seconds=6, rate=rate, relay={**BAD, "seed": seed})
                   for seed in range(3)]
        print(f"Seconds from rest until all are within 2 mm, bad network, --rate {rate}:",
              *(f"{result['differed_at'] - result['moved_at']:.2f}" for result in results))


def ticks(entities: int, clients: int, seconds: float) -> dict[str, Any]:
    """At 30 frames a second, every frame has a tick."""
    return run("crowd.lua", f"entities = {entities}", seconds=seconds, clients=clients, fps=30)


def crowd() -> None:
    result = ticks(100000, 64, 20)
    costs = [cost * 1000 for cost in result["costs"]]
    print(f"64 clients in 100,000 entities, each seeing {result['seen']:.0f}: a tick takes "
          f"{statistics.median(costs):.1f} ms, {statistics.quantiles(costs, n=100)[-1]:.1f} at the "
          f"99th percentile, and {max(costs):.1f} at most. Of that, the scene's own frame takes "
          f"{result['scene_cost'] * 1000:.1f} on average")


def growth() -> None:
    for entities in 100000, 400000:
        one, all = (statistics.median(ticks(entities, count, 4)["costs"]) for count in (1, 64))
        print(f"{entities:,} entities: a tick takes {one * 1000:.1f} ms with one client, and "
              f"{(all - one) / 63 * 1000:.3f} more for each other")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rest, moving, loss, crowd, growth)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
        sys.stdout.flush()
