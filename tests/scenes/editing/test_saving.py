"""Saving files while the program runs in real time."""
import shutil

import pytest

from harness import read_png

MAIN = """
    local cube = CreateCube("cube")
    SetPosition(cube, 1, 0, 0)
    AttachScript(CreateSphere("ball"), "part.lua")
    function Update() print("main", GetPosition(cube).x // 1 | 0, GetEntityCount()) end
"""
PART = "function Update(self) print('part one', GetFrame()) end"
MOVED = MAIN.replace("1, 0, 0", "5, 0, 0")


@pytest.fixture
def live(scene):
    live = scene.start(MAIN, files={"part.lua": PART})
    live.wait_for("main\t1\t2")
    return live


def test_every_save_takes_effect_and_doubles_nothing(scene, live):
    for x in (2, 3, 4):
        scene.write("main.lua", MAIN.replace("1, 0, 0", f"{x}, 0, 0"))
        assert live.wait_for(rf"main\t{x}\t(\d+)")[1] == "2"
    assert [live.wait_for(r"\w+")[0] for _ in range(4)] == ["part", "main"] * 2


def test_saving_an_entity_script_takes_effect(scene, live):
    scene.write("part.lua", PART.replace("one", "two"))
    live.wait_for("part two")
    assert live.wait_for(r"part (\w+)")[1] == "two"


def test_a_line_taken_out_takes_its_entity_away(scene, live):
    scene.write("main.lua", MAIN.replace("AttachScript", "-- AttachScript"))
    live.wait_for("main\t1\t1")
    assert live.wait_for(r"\w+")[0] == "main"


@pytest.mark.parametrize("style", ["in place", "backup first"])
def test_each_way_that_editors_save_is_seen(scene, live, style):
    path = scene.folder / "main.lua"
    if style == "backup first":
        shutil.move(path, scene.folder / "main.lua~")
    path.write_text(MOVED)
    live.wait_for("main\t5\t2")


@pytest.mark.parametrize("name, text, cause", [
    ("main.lua", MOVED + "end", r"main\.lua:5: "),
    ("main.lua", MOVED + "ClearScene() error('late')", r"main\.lua:5: late"),
    ("main.lua", MOVED + "SetTexture(cube, 'absent.png')", r"main\.lua:5: .*absent\.png"),
    ("part.lua", "function Update(", r"part\.lua:1: "),
    ("part.lua", "function Init() error('no') end", r"part\.lua:1: no")])
def test_a_save_that_fails_leaves_the_old_scene_running(scene, live, name, text, cause):
    scene.write(name, text)
    live.wait_for_error(cause)
    target = len(live.stdout.lines) // 2 + 10  # Two lines a frame.
    live.wait_for(f"part one\t{target}$")
    assert live.stdout.lines[:2 * target] == [
        line for n in range(1, target + 1) for line in ("main\t1\t2", f"part one\t{n}")]
    scene.write("part.lua", PART)
    scene.write("main.lua", MOVED)
    live.wait_for("main\t5\t2")


@pytest.mark.parametrize("broken", ["function Update() error('oops') end", "error('oops')"])
def test_a_good_save_resumes_the_script_and_clears_the_error_from_the_picture(scene, broken):
    live = scene.start("AttachScript(CreateCube(), 'part.lua') print('up')",
                       files={"part.lua": "function Update() end"},
                       args=["--headless", "--size", "96x64", "--msaa", 0, "--screenshot", "a.png"])
    live.wait_for("up")
    scene.write("part.lua", broken)
    live.wait_for_error("oops")
    scene.write("part.lua", "function Update() Quit() end")
    live.finish(status=0)
    assert (read_png(scene.folder / "a.png") == scene.render(size=(96, 64)).pixels).all()
