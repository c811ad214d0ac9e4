"""Under `ulimit -v`, small scenes run, and large ones meet smaller limits."""
import subprocess

import pytest

from harness import DEADLINE_S, PROGRAM, Live
from network import join

pytestmark = pytest.mark.skipif(
    PROGRAM.is_file() and b"__asan_init" in PROGRAM.read_bytes(),
    reason="AddressSanitizer cannot start in a limited address space")
LIMITED = ["bash", "-c", 'ulimit -v 4194304; exec "$0" "$@"', PROGRAM]


def run(scene, lua, *args, stdin=""):
    scene.write_all(lua, {"lamp.template.json": '{"format": 1}'})
    return subprocess.run([*LIMITED, "main.lua", "--no-render", *args], cwd=scene.folder, text=True,
                          env=scene.env, input=stdin, capture_output=True, timeout=DEADLINE_S)


def test_a_small_scene_runs_reloads_rewinds_and_is_edited(scene):
    done = run(scene, "for i = 1, 10000 do CreateCube():SetRotationSpeed(i) end Spawn('lamp', 'a')",
               "--console", "--paused",
               stdin=":step 9\n_ = CreateCube()\n:set a Transform.scale 2\n:seek 3\n"
                     ":set lamp.template.json Rotator.speed 5\n:save\nGetEntityCount()\n")
    assert (done.returncode, done.stdout) == (0, "10001\n"), done.stderr
    assert ":set" not in done.stderr


def test_it_is_served_with_a_client_script(scene):
    scene.write_all("CreateCube('a') SetClientScript('b.lua')", {"b.lua": "x = 1"})
    server = scene.adopt(Live([*LIMITED, "serve", "main.lua", "--port", "0"], scene.folder,
                              scene.env))
    server.port = int(server.wait_for_error(r"serving on [\d.]+:(\d+)")[1])
    assert join(scene, server).value("x, Find('a') ~= nil") == "1\ttrue"


@pytest.mark.parametrize("lua, message", [
    ("while true do CreateCube() end", "limit of 62500 entities, which `ulimit -v` has lowered"),
    ("t = {} while true do t[#t + 1] = ('x'):rep(1e6) end", "memory limit of 85 MB")])
def test_a_large_scene_is_told_its_limit(scene, lua, message):
    done = run(scene, lua, "--frames", "1")
    assert done.returncode == 1 and message in done.stderr
