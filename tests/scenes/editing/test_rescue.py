"""However a run ends, its unsaved edits are in a copy, which the next run mentions."""
import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

from documents import SCENE, Level, text
from harness import DEADLINE_S, PROGRAM

EDIT = ":set a Rotator.speed {}"


@pytest.fixture(autouse=True)
def project(scene):
    scene.env["XDG_CACHE_HOME"] = str(scene.folder.with_name(scene.folder.name + "-cache"))
    scene.write_all("--", {SCENE: text({"entities": [{"name": "a"}]})})


def mentioned(scene):
    said = scene.run(error="", status=0).stderr
    assert not said or "an earlier run of this scene left unsaved edits" in said
    return [Path(path) for path in re.findall(r"^  (/.*)", said, re.M)]


def speeds(copies):
    return sorted(json.loads(copy.read_text())["entities"][0]["components"]["Rotator"]["speed"]
                  for copy in copies)


@pytest.mark.parametrize("watches", [False, True], ids=["batch", "real time"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGKILL"])
def test_a_signal_leaves_a_copy(scene, name, watches):
    s = Level(scene, watches=watches)
    s.do(EDIT.format(7))
    s.live.process.send_signal(signal.Signals[name])
    s.live.process.wait(DEADLINE_S)
    scene.kill(s.live)
    assert speeds(mentioned(scene)) == [7]


def test_a_closed_pipe_leaves_a_copy_and_names_it(scene):
    pipe = subprocess.PIPE
    with subprocess.Popen([PROGRAM, "main.lua", "--no-render", "--console", "--paused"],
                          cwd=scene.folder, env=scene.env, stdin=pipe, stdout=pipe,
                          stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(EDIT.format(7).encode() + b"\nprint(1)\n")
        process.stdin.flush()
        assert process.wait(DEADLINE_S) == 1
        assert b"a copy with them is in" in process.stderr.read()
    assert speeds(mentioned(scene)) == [7]


def test_copies_never_replace_each_other_and_a_running_scenes_is_not_mentioned(scene):
    sessions = [Level(scene) for _ in range(3)]
    for speed, s in enumerate(sessions, 1):
        s.do(EDIT.format(speed))
    assert mentioned(scene) == []
    for s in sessions:
        s.live.finish()
    assert speeds(mentioned(scene)) == [1, 2, 3]


def test_a_copy_is_mentioned_to_its_own_scene_until_it_is_taken(scene):
    s = Level(scene)
    s.do(EDIT.format(7))
    s.live.finish()
    scene.run(files={"other/main.lua": "--"}, path="other")
    (copy,) = mentioned(scene)
    assert mentioned(scene) == [copy]
    scene.write(SCENE, copy.read_bytes())
    assert mentioned(scene) == [] and not copy.exists()


@pytest.mark.parametrize("saved, unsaved", [("lamp", "red-lamp"), ("a/lamp", "b/lamp")])
def test_a_copy_is_not_taken_for_that_of_a_file_like_it(scene, saved, unsaved):
    s = Level(scene, f"Spawn('{saved}') Spawn('{unsaved}')",
              {f"{name}.template.json": {} for name in (saved, unsaved)})
    s.says(f":set {saved}.template.json Rotator.speed 1", ":save",
           f":set {unsaved}.template.json Rotator.speed 1")
    s.live.finish()
    assert len(mentioned(scene)) == 1


@pytest.mark.parametrize("ending", [":save", ":undo", ":revert"])
def test_no_copy_outlasts_the_edits(scene, ending):
    s = Level(scene)
    s.says(EDIT.format(7), ending)
    scene.kill(s.live)
    assert mentioned(scene) == []


def test_with_no_cache_the_copy_goes_beside_the_scene(scene):
    scene.env["XDG_CACHE_HOME"] = str(scene.folder / "main.lua" / "cache")
    s = Level(scene)
    s.do(EDIT.format(7))
    s.live.finish()
    (copy,) = mentioned(scene)
    assert copy.parent == scene.folder and speeds([copy]) == [7]


def test_what_a_killed_save_left_goes_at_the_next_launch(scene):
    litter = scene.write(".orrery-0123456789abcdef-1.tmp", '{"format": 1, "ent')
    others = [scene.write(name, "mine") for name in ("notes.tmp", ".orrery-notes")]
    scene.run()
    assert not litter.exists() and all(path.exists() for path in others)
