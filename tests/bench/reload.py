#!/usr/bin/python3
"""Times a save: from closing the file to the first frame that runs the edit.

usage: reload.py ORRERY [SAVES]
"""
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MAIN = """
function Init()
  for i = 1, COUNT do
    local cube = CreateCube()
    SetPosition(cube, i % 100, 0, i // 100)
    AttachScript(cube, "bob.lua", { phase = i * 0.001 })
  end
end
"""
BOB = """
Properties = { phase = 0 }
local shown = 0
function Init(self)
  self.t, self.home, self.version = 0, GetPosition(self.entity), VERSION
end
function Update(self, dt)
  self.t = self.t + dt
  SetPosition(self.entity, self.home.x, math.sin(self.t + self.phase), self.home.z)
  if shown ~= self.version then shown = self.version print(shown) end
end
"""
# Name, entities, when they are made, and whether each save adds one above the others.
CASES = [("10 scripted entities", 10, "Init()", False),
         ("10,000, an edit to their Init", 10000, "Init()", False),
         ("10,000, and an entity inserted", 10000, "Init()", True),
         ("10,000 spawned after set-up", 10000, "Update() if GetFrame() > 1 then return end",
          False)]


def measure(program: str, count: int, when: str, inserts: bool, saves: int) -> list[float]:
    main = MAIN.replace("COUNT", str(count)).replace("Init()", when)
    times = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.lua").write_text(main)
        (folder / "bob.lua").write_text(BOB.replace("VERSION", "1"))
        with subprocess.Popen([program, folder, "--no-render"], stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, text=True) as process:
            assert process.stdout and process.stdout.readline() == "1\n"
            for version in range(2, saves + 2):
                time.sleep(0.1 + version % 7 * 0.003)  # So that saves fall all over the frame.
                if inserts:
                    (folder / "main.lua").write_text("CreateSphere()\n" * version + main)
                (folder / "bob.lua").write_text(BOB.replace("VERSION", str(version)))
                start = time.perf_counter()
                assert process.stdout.readline() == f"{version}\n"
                times.append((time.perf_counter() - start) * 1000)
            process.terminate()
    return times


def main(program: str, saves: str = "21") -> None:
    print("| Scene | Median, ms | Slowest |\n|---|--:|--:|")
    for name, count, when, inserts in CASES:
        times = measure(program, count, when, inserts, int(saves))
        print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
