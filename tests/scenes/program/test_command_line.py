"""The options of `orrery run`, and its exit status."""
import json
import re

import pytest

from harness import ROOT, read_png


@pytest.mark.parametrize("frames", [0, 1, 7])
def test_frames_runs_exactly_that_many_of_a_sixtieth(scene, frames):
    rows = scene.run("print(0, 0) function Update() print(GetFrame(), GetTime()) end",
                     frames=frames).numbers
    assert rows == [pytest.approx([n, n / 60]) for n in range(frames + 1)]


@pytest.mark.parametrize("args", [["--dt", "0.125"], ["--dt=1/8"]])
def test_dt_sets_the_length_of_a_frame(scene, args):
    assert scene.run("function Update(dt) print(dt) end", args=args).numbers == [[0.125]]


def test_the_seed_is_fixed_unless_given(scene):
    def draw(*args):
        return scene.run("print(math.random(1 << 40))", args=args).lines

    assert draw() == draw() != draw("--seed", 7) == draw("--seed", 7) != draw("--seed", -7)


def test_the_default_picture_is_1280_by_720_even_with_no_frames(scene):
    scene.write("main.lua", "Environment.skybox = false")
    scene.command("main.lua", "--headless", "--frames", 0, "--screenshot", "my shot.png")
    assert read_png(scene.folder / "my shot.png").shape == (720, 1280, 4)


def test_msaa_smooths_edges_and_the_picture_has_straight_alpha(scene):
    lua = """
        Environment.skybox = false Environment.background = {0, 0, 0, 0} Render.toneMap = "none"
        CreateSphere().Material.unlit = true
    """
    hard, soft = (scene.render(lua, size=(41, 33), msaa=n).pixels for n in (0, 4))
    assert hard.shape == (33, 41, 4) and set(hard[..., 3].flat) == {0, 255}
    assert len(set(soft[..., 3].flat)) > 2
    assert soft[soft[..., 3] > 0][:, :3].min() >= 250


def test_stats_hold_counts_and_times(scene):
    lua = "Environment.skybox = false CreateCube() CreateCube() CreateEntity()"
    stats = scene.render(lua, frames=3).stats
    assert (stats["frames"], stats["entities"], stats["triangles"]) == (3, 3, 24)
    assert stats["draw_calls"] >= 1 and stats["renderer"] != "none"
    for name in ("frame_ms", "update_ms", "render_ms"):
        assert 0 <= stats[name]["median"] <= stats[name]["p99"]
    scene.run(args=["--stats", "stats.json"])
    stats = json.loads((scene.folder / "stats.json").read_text())
    assert (stats["entities"], stats["draw_calls"], stats["renderer"]) == (3, 0, "none")


def test_allow_read_opens_another_folder(scene):
    files = {"game/main.lua": "AttachScript(CreateCube(), '../lib/a.lua')", "lib/a.lua": "print(1)"}
    scene.run(files=files, path="game", error="not allowed.*--allow-read")
    assert scene.run(path="game", args=["--allow-read", "lib"]).lines == ["1"]


def test_the_limits_stop_a_script_that_never_ends_or_never_stops_growing(scene):
    scene.run("function Update() while true do end end", args=["--time-limit", 50],
              error=r"main\.lua:1: .*50 ms")
    scene.run("local t = {} for i = 1, 1e7 do t[i] = {} end", args=["--memory-limit", 16],
              error=r"main\.lua:1: .*16 MB")


def test_version_and_help_go_to_standard_output(scene):
    assert re.fullmatch(r"orrery \d+\.\d+\.\d+\n", scene.command("--version").stdout)
    assert "--frames N" in scene.command("--help").stdout


def test_the_manual_has_every_command_and_option_that_help_lists(scene):
    manual = (ROOT / "docs/program.md").read_text()
    names = re.findall(r"(?m)^  (--[\w-]+|orrery \w+)", scene.command("--help").stdout)
    assert len(names) > 10
    assert [name for name in names if f"`{name}" not in manual] == []


@pytest.mark.parametrize("args, cause", [
    ("--frame 1", "did you mean '--frames'"), ("--frames", "needs a value"),
    ("--frames -1", "'-1'"), ("--frames 1.5", "whole number"), ("--dt 0", "above 0"),
    ("--dt nan", "'nan'"), ("--dt 1/0", "'1/0'"), ("--size 0x10", "1280x720"),
    ("--size 640", "1280x720"), ("--size 99999x1", "at most"), ("--msaa -1", "--msaa"),
    ("--seed x", "--seed"), ("--headless=1", "takes no value"), ("other.lua", "unexpected"),
    ("--no-render --screenshot a.png", "--headless"), ("--no-render --record a", "--headless"),
    ("--record --frames 2", "--record needs a value"), ("--record -", r"a folder.*not '-'"),
    ("--from 2", "needs --record"), ("--record a --from two", "'two'"),
    ("--record a.PNG", r"a folder.*\.mp4"), ("--record a --from 6 --frames 5", "the last frame")])
def test_a_wrong_command_line_exits_with_2_and_runs_nothing(scene, args, cause):
    scene.write("main.lua", "print('ran')")
    assert scene.command("run", "main.lua", *args.split(), error=cause, status=2).stdout == ""


@pytest.mark.parametrize("lua, options, cause", [
    (None, {"path": "nowhere.lua"}, r"nowhere\.lua.*no such file"),
    (None, {"path": "."}, r"no main\.lua"),
    ("local y\nlocal x = = 1", {}, r"^main\.lua:2: .*\n$"),
    ("function Init() error('in Init') end", {}, r"main\.lua:1: in Init"),
    ("function Update() error({}) end", {}, r"main\.lua:1"),
    ("AttachScript(CreateCube(), 'absent.lua')", {}, r"main\.lua:1: .*absent\.lua"),
    ("", {"args": ["--stats", "absent/stats.json"]}, "absent/stats.json")])
def test_a_batch_that_fails_exits_with_1(scene, lua, options, cause):
    scene.run(lua, error=cause, **options)


def test_a_caught_error_is_no_failure(scene):
    assert scene.run("print((pcall(CreateTexture, 'absent.png')))").lines == ["false"]


def test_quit_ends_a_real_time_run_with_its_status(scene):
    scene.start("function Update() if GetFrame() == 2 then Quit(7) end end").finish(status=7)


def test_the_scene_in_the_readme_is_ten_lines_and_draws(scene):
    lua = re.search(r"(?s)```lua\n(.*?)```", (ROOT / "README.md").read_text())[1]
    assert len(lua.splitlines()) == 10
    first, later = (scene.render(lua, frames=n, args=["--dt", 0.5]) for n in (0, 2))
    assert later.stats["entities"] == 2 and later.stats["triangles"] > 900
    assert (first.pixels != later.pixels).any()
