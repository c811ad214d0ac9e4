"""The example host, and the header that it is written against."""
import re
import subprocess

import numpy as np
import pytest

from harness import DEADLINE_S, PROGRAM, ROOT, check_no_crash, read_png

HOST = PROGRAM.with_name("orrery-host")
ENGINE = ROOT / "engine"
PUBLIC_HEADERS = {"orrery.h", "core/base.h", "core/error.h", "core/log.h", "reflect/declare.h",
                  "reflect/value.h"}


def run_host(scene, *args):
    done = subprocess.run([HOST, *args], cwd=scene.folder, env=scene.env, capture_output=True,
                          text=True, timeout=DEADLINE_S)
    check_no_crash(done.returncode, done.stderr)
    return done


def test_the_host_talks_to_its_scene_and_pictures_it(scene):
    done = run_host(scene, ROOT / "demos/host/scene.lua", "picture.ppm")
    # Two seconds at 1.5 m/s; the one crate of the default, and two loaded.
    assert (done.returncode, done.stdout, done.stderr) == (0, "sailed 3.0 m with 3 crates\n", "")

    pixels = read_png(scene.folder / "picture.ppm")
    assert pixels.shape == (360, 640, 4)
    red, green, blue, _ = pixels.transpose(2, 0, 1)
    water = blue > red + 70
    hull = red > green + 70
    crates = (red > blue + 60) & (green > blue + 40)
    assert water.mean() > 0.05 and hull.mean() > 0.002 and crates.mean() > 0.002
    row = [np.nonzero(part)[0].mean() for part in (crates, hull, water)]
    assert row[0] < row[1] and row[0] < row[2]


def test_the_host_reports_a_scene_that_fails(scene):
    scene.write("bad.lua", "GetSwell().length = 0")
    done = run_host(scene, "bad.lua", "picture.ppm")
    assert done.returncode == 1
    assert "orrery-host: bad.lua:1: Wave.length: expected a number from 0.1" in done.stderr


@pytest.mark.parametrize("compiler, language, standard",
                         [("cc", "c", "c11"), ("c++", "c++", "c++11"), ("c++", "c++", "c++20")])
def test_the_header_compiles_alone(compiler, language, standard):
    done = subprocess.run([compiler, "-x", language, f"-std={standard}", "-fsyntax-only", "-Wall",
                           "-Wextra", "-Wpedantic", "-Werror", "-I", ENGINE, "-"],
                          input='#include "orrery.h"\n', capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_header_reaches_only_the_public_ones():
    reached, pending = set(), ["orrery.h"]
    while pending:
        reached.add(name := pending.pop())
        pending += re.findall(r'#include "(.*)"', (ENGINE / name).read_text())
    assert reached == PUBLIC_HEADERS


def test_every_public_function_is_in_the_manual():
    manual = set(re.findall(r"\borr_\w+", (ROOT / "docs/embedding.md").read_text()))
    text = "".join((ENGINE / name).read_text() for name in PUBLIC_HEADERS)
    functions = set(re.findall(r"\b(orr_\w+)\(", text))
    assert "orr_engine_step" in functions
    assert functions - manual == set()
