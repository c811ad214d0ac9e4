"""No output option destroys a file that matters, and a write that fails gives status 1."""
import json
import subprocess

import pytest

from harness import DEADLINE_S, PROGRAM, check_no_crash
from optics import png

FILES = {
    "main.lua": b"print('hello') ReadJSON('data.json') CreateTexture('wood.png') "
                b"function Later() ReadJSON('late.json') end", "late.json": b"[2]",
    "main.scene.json": b'{"format": 1}', "data.json": b"[1]", "wood.png": png([[9]]),
    "unused.lua": b"-- Mine.", "Old.Template.JSON": b"{}", "ship.glb": b"mine",
}
RUN = '"$0" main.lua --no-render --frames 1'


@pytest.fixture(autouse=True)
def project(scene):
    scene.write_all(None, FILES)


def shell(scene, line):
    """The line calls the program "$0"."""
    done = subprocess.run(["bash", "-c", line, PROGRAM], cwd=scene.folder, env=scene.env, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, timeout=DEADLINE_S)
    check_no_crash(done.returncode, done.stderr)
    return done


@pytest.mark.parametrize("option, name", [("--stats", name) for name in FILES] + [
    ("--screenshot", "main.lua"), ("--screenshot", "wood.png"), ("--screenshot", "link.png"),
    ("--stats", "sub/../data.json")])
def test_an_output_never_replaces_a_source(scene, option, name):
    (scene.folder / "link.png").symlink_to("main.lua")
    (scene.folder / "sub").mkdir()
    mode = ("--no-render",) if option == "--stats" else ("--headless", "--size", "8x8")
    scene.command("main.lua", *mode, "--frames", 1, option, name, error=f"will not write '{name}'")
    assert {name: (scene.folder / name).read_bytes() for name in FILES} == FILES


def test_an_earlier_output_is_replaced(scene):
    for frames in 1, 2:
        scene.run(frames=frames, args=("--stats", "stats.json"))
    assert json.loads((scene.folder / "stats.json").read_text())["frames"] == 2


@pytest.mark.parametrize("ending", ["/dev/stdout >>log", "log >>log", "/dev/stderr >>log 2>&1",
                                    "/dev/fd/3 >>log 3>&1"])
def test_an_output_is_added_to_a_redirected_log(scene, ending):
    log = scene.write("log", "earlier\n")
    assert shell(scene, f"{RUN} --stats {ending}").returncode == 0
    earlier, printed, stats = log.read_text().split("\n", 2)
    assert (earlier, printed, json.loads(stats)["frames"]) == ("earlier", "hello", 1)


@pytest.mark.parametrize("line, cause", [
    (f"{RUN} --console --stats log <log", "this run's input"),
    ('"$0" main.lua --headless --frames 1 --stats log --screenshot log', "two outputs"),
    ('"$0" main.lua --headless --frames 1 --stats log --screenshot ./log', "two outputs"),
    ('"$0" serve main.lua --port 0 --frames 1 --key-file log --stats log', "holds the key"),
])
def test_an_output_is_refused_a_file_that_the_run_already_uses(scene, line, cause):
    log = scene.write("log", "1\n")
    done = shell(scene, line)
    assert done.returncode == 1 and cause in done.stderr and log.read_text() == "1\n"


@pytest.mark.parametrize("line", [
    '"$0" api >/dev/full', '"$0" demos >/dev/full', '"$0" --help >/dev/full',
    '"$0" --version >&-', f"{RUN} >/dev/full", f"{RUN} --stats /dev/full",
    f"ulimit -f 0; {RUN} --stats stats.json",
    f"ulimit -f 0; printf ':set Render.exposure 2\\n:save\\n' | {RUN} --console --paused",
])
def test_a_failed_write_gives_status_1(scene, line):
    done = shell(scene, line)
    assert done.returncode == 1 and "cannot write" in done.stderr


def test_a_console_with_no_input_ends(scene):
    assert shell(scene, '"$0" main.lua --no-render --console --paused <&-').returncode == 0


def test_a_scene_file_in_capitals_is_not_run_as_lua(scene):
    scene.write("B.scene.JSON", '{"format": 1}')
    assert "unexpected symbol" not in scene.run(path="B.scene.JSON", error=r"\.scene\.json").stderr
