"""The fuzzers' seeds, and any input that they once failed on, through the fuzzers' entry point."""
import subprocess
import sys

import pytest

from harness import DEADLINE_S, PROGRAM, ROOT, check_no_crash

FILES = "obj gltf draco stl ply texture environment csv".split()
FOLDERS = {**dict.fromkeys(FILES, "models"), "scene": "documents"}
REPLAYERS = {**FOLDERS, "server": "network", "client": "network", "drawing-client": "network"}


def replay(kind, files, env=None):
    program = PROGRAM.parent / f"tests/replay-{REPLAYERS[kind]}"
    done = subprocess.run([program, kind, *files], text=True, env=env,
                          errors="replace", capture_output=True, timeout=DEADLINE_S)
    check_no_crash(done.returncode, done.stderr)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("kind", FOLDERS)
def test_seeds_are_accepted_and_no_cut_or_saved_input_breaks_a_reader(tmp_path, kind, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    folder = ROOT / "tests/fuzz" / FOLDERS[kind]
    subprocess.run([sys.executable, folder / "seeds.py", tmp_path], check=True)
    seeds = sorted((tmp_path / kind).iterdir())
    assert len(seeds) >= 8
    assert replay(kind, seeds) == [f"{seed.name}: accepted" for seed in seeds]

    cuts = []
    for seed in seeds:
        data = seed.read_bytes()
        for size in range(0, len(data), len(data) // 40):
            cuts.append(tmp_path / f"{seed.name}-{size}")
            cuts[-1].write_bytes(data[:size])
    replay(kind, [*cuts, *folder.glob(f"found/{kind}-*")])


@pytest.mark.parametrize("kind", ["server", "client", "drawing-client"])
def test_recorded_exchanges_are_accepted_and_no_flipped_bit_breaks_an_end(scene, kind):
    subprocess.run([PROGRAM.parent / "tests/record-network", scene.folder], check=True)
    seeds = sorted((scene.folder / kind.removeprefix("drawing-")).iterdir())
    assert len(seeds) >= 3
    assert replay(kind, seeds, scene.env) == [f"{seed.name}: accepted" for seed in seeds]
    if kind == "drawing-client":
        return

    flips = []
    for seed in seeds:
        data = seed.read_bytes()
        for at in range(0, len(data), 7):
            flipped = data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1:]
            flips.append(scene.write(f"{seed.name}-{at}", flipped))
    assert any("malformed" in line for line in replay(kind, flips, scene.env))
