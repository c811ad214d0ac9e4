"""Times the loading of folders of glTF files, in turn with three.js's GLTFLoader.

docs/performance.md gives the method.
"""
import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from compare import HERE
from peers import run as peers

PROGRAM = HERE.parent.parent / "build/orrery"
SCENE = """for _, name in ipairs(ReadJSON("models.json")) do
  local ok, model = pcall(CreateModel, name)
  if ok then model:Destroy() print(name) end
end"""


def ours(home: Path, folder: Path, env: dict[str, str]) -> tuple[float, list[str]]:
    """Milliseconds for the whole process, and the models that it loaded."""
    start = time.perf_counter()
    done = subprocess.run([PROGRAM, home, "--no-render", "--frames", "1", "--allow-read", folder,
                           "--time-limit", "60000"],
                          env=env, capture_output=True, text=True, errors="replace")
    return (time.perf_counter() - start) * 1000, done.stdout.splitlines()


def measure(folder: Path, rounds: int) -> None:
    with peers.throwaway_home() as (home, env), peers.display() as display:
        (home / "all").symlink_to(folder)
        (home / "main.lua").write_text(SCENE)
        names = sorted(f"all/{path.relative_to(folder)}" for path in folder.rglob("*")
                       if path.suffix.lower() in (".gltf", ".glb"))
        (home / "models.json").write_text(json.dumps(names))
        names = ours(home, folder, env)[1] or peers.fail(f"no model in {folder} loads")
        (home / "models.json").write_text(json.dumps(names))
        job = {"kind": "loading", "variant": "", "n": 0, "shot": "", "draws": True,
               "page": "loading.html", "files": str(home)}
        times = [(ours(home, folder, env)[0], peers.launch("three", job, home,
                                                           {**env, "DISPLAY": display})["ms"])
                 for _ in range(rounds)]
    ratios = [theirs / own for own, theirs in times]
    medians = " | ".join(f"{statistics.median(column):,.0f}" for column in zip(*times))
    print(f"| {folder.name} | {len(names)} | {medians} | {statistics.median(ratios):.2f} "
          f"({min(ratios):.2f}-{max(ratios):.2f}) |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench loading", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="turns (default: 3)")
    options = parser.parse_args()
    peers.install(["three"])
    print("| Folder | Models | Orrery, ms | three.js, ms | Times as fast (range) |")
    print("|---|--:|--:|--:|--:|")
    for folder in options.folders:
        measure(folder.resolve(), max(options.rounds, 1))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except peers.Failure as failure:
        sys.exit(f"bench: {failure}")
