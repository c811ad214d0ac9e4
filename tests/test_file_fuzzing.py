"""The fuzzers' seeds, and any input that they once failed on, through the fuzzers' entry point."""
import subprocess
import sys

import pytest

from harness import DEADLINE_S, PROGRAM, ROOT, check_no_crash

FOLDERS = {"obj": "models", "gltf": "models", "scene": "documents"}


def replay(kind, files):
    program = PROGRAM.parent / f"tests/replay-{FOLDERS[kind]}"
    done = subprocess.run([program, kind, *files], text=True,
                          errors="replace", capture_output=True, timeout=DEADLINE_S)
    check_no_crash(done.returncode, done.stderr)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("kind", FOLDERS)
def test_seeds_are_accepted_and_no_cut_or_saved_input_breaks_a_reader(tmp_path, kind):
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
