"""The console's input commands, :replay, and replay files."""
import signal

import pytest

from console import Session, type_lines
from harness import DEADLINE_S

GAME = """
    local SPEED = 2
    local ball = CreateSphere("ball")
    log, luck = {}, 0
    local function note(...) log[#log + 1] = table.concat({ GetFrame(), ... }, ":") end
    function Update(dt)
      local push = (IsKeyDown("d") and 1 or 0) + GetGamepadAxis("leftx")
      ball:SetPosition(ball:GetPosition() + Vec3(push * SPEED * dt, 0, 0))
      luck = luck + math.random(100)
      if GetMouseWheel() ~= 0 then note("wheel", GetMouseWheel()) end
      if IsGamepadDown("a") then note("a") end
      if WasKeyPressed("r") then Restart() end
    end
    function OnKey(key, isDown) note(key, tostring(isDown)) end
    function OnText(text) note(text) end
    function OnClick(hit, button) note(hit.entity:GetName(), button) end
    function OnDestroy() print(GetFrame(), ball:GetPosition(), luck, table.concat(log, " ")) end
"""
PLAY = (":mouse 640 360", ":button left down", ":step", ":button left up", ":key d down",
        ":step 30", ":key d up", ":wheel -2", ':type "100% é "', ":pad a 1", ":step",
        ":pad a 0", ":pad leftx -0.5", ":step 8", "luck = luck + 1000", ":step 2")


def record(scene, *lines, args=()):
    return type_lines(scene, GAME, *lines,
                      args=("--no-render", "--save-replay", "run.replay", *args))


def replay(scene, *args, **expect):
    return scene.command("main.lua", "--no-render", "--replay", "run.replay", *args, **expect)


def test_a_gamepads_press_lasts_one_frame_and_rewinds(scene):
    s = Session(scene, "n = 0 function Update() n = n + (WasGamepadPressed('a') and 1 or 0) end")
    s.do(":pad a 1", ":step 5", ":pad b 1", ":pad a 0", ":step", ":pad a 1", ":step 3")
    assert s.ask("n") == "2"
    s.do(":seek 3", ":step 2")
    assert s.ask("n") == "1"


def test_a_replays_overlay_fits_a_picture_of_another_size(scene):
    scene.run("""function Update()
        local width, height = GetWindowSize()
        DrawRect(width / 2, height / 2, width / 2, height / 2, {color = "red"}) end""",
              args=["--save-replay", "run.replay", "--size", "400x200"])
    red = (scene.render(size=(80, 40), args=["--replay", "run.replay"]).pixels[..., 0] > 200)
    assert red[20:, 40:].all() and red.sum() == 20 * 40


def test_each_input_command_reaches_the_next_frame(scene):
    s = Session(scene, GAME)
    s.do(*PLAY)
    assert s.ask('table.concat(log, "|")') == (
        "2:d:true|2:ball:left|32:d:false|32:100% é |32:wheel:-2.0|32:a")
    assert s.number('Find("ball"):GetPosition().x') == pytest.approx(1 - 10 / 60, abs=1e-5)
    assert s.ask("GetMouse()") == "640.0 360.0"


def test_a_tap_within_a_frame_is_a_press_and_a_drag_is_no_click(scene):
    s = Session(scene, GAME)
    s.do(":key w down", ":key w up", ":mouse 600 360", ":button left down", ":mouse 640 360",
         ":button left up", ":step")
    assert s.ask('table.concat(log, "|"), IsKeyDown("w"), GetMouseMotion()') == (
        "1:w:true|1:w:false false 640.0 360.0")


def test_a_long_text_arrives_whole(scene):
    s = Session(scene,
                'all = ""\nfunction OnText(text) assert(utf8.len(text)) all = all .. text end')
    s.do(":type " + "é" * 300, ":step 3")
    assert s.ask('all == ("é"):rep(300)') == "true"


def test_input_in_the_past_takes_over(scene):
    s = Session(scene, GAME)
    s.do(":step 20", ":seek 10", ":key d down", ":step 3")
    assert s.ask("log[1]") == "11:d:true"
    assert "frames 0 to 13" in s.try_lines(":seek 20")[1]


@pytest.mark.parametrize("line, cause", [
    (":key spcae down", "space"), (":key w", "'down' or 'up'"), (":mouse 1", "a number"),
    (":mouse nan 2", "a number"), (":button fourth down", "left"), (":wheel up", "a number"),
    (":pad leftx 2", "from -1 to 1"), (":pad a 0.5", "1 or 0"), (":pad lefx 1", "leftx")])
def test_a_wrong_input_command_says_why(scene, line, cause):
    assert cause in Session(scene, GAME).try_lines(line)[1]


def test_replay_equals_a_cold_run_of_the_edited_files(scene):
    s = Session(scene, GAME)
    s.do(*PLAY, ":step 10", ":seek 42")
    s.change("main.lua", "SPEED = 2", "SPEED = 5")
    assert s.try_lines(":replay")[1] == "replayed 42 frames"
    cold = Session(scene, None)
    cold.do(*PLAY)
    assert s.ask(":hash") == cold.ask(":hash")
    assert s.number('Find("ball"):GetPosition().x') == pytest.approx(2.5 - 25 / 60, abs=1e-5)
    cold.step(10)
    assert s.do(":seek 52", ":hash") == cold.do(":hash")


def test_replay_under_a_broken_file_loses_nothing(scene):
    s = Session(scene, GAME)
    s.do(*PLAY)
    before = s.ask(":hash")
    s.change("main.lua", "SPEED = 2", "SPEED = = 2")
    assert "main.lua:" in s.try_lines(":replay")[1]
    assert s.ask(":hash") == before
    s.change("main.lua", "= = 2", "= 2")
    s.try_lines(":replay")
    assert s.ask(":hash") == before


def test_replay_stops_where_the_scene_now_ends(scene):
    s = Session(scene, GAME)
    s.step(20)
    s.change("main.lua", "luck = luck +", "if GetFrame() == 7 then Quit() end luck = luck +")
    assert "now quits at frame 7" in s.try_lines(":replay")[1]
    assert s.ask("GetFrame()") == "7"


@pytest.mark.parametrize("more", [
    (), (":key r down", ":step 5", ":key r up", ":step"), (":restart", "luck = 3", ":step 4"),
    (":restart",), (":seek 20", ":key w down", ":step 4"), (":seek 20", "luck = 7", ":seek 42")])
def test_a_saved_replay_plays_the_same(scene, more):
    played = record(scene, *PLAY, *more, args=("--seed", 77, "--dt", "1/50", "--size", "900x700"))
    assert replay(scene).stdout == played.stdout != ""
    assert (scene.folder / "run.replay").stat().st_size < 600


def test_frames_cuts_a_replay_short_or_goes_beyond_it(scene):
    record(scene, *PLAY)
    assert [replay(scene, "--frames", n).stdout.split()[0] for n in (10, 100)] == ["10", "100"]


def test_a_replay_has_a_timeline_from_the_start(scene):
    hashes = record(scene, ":key d down", ":step 10", "luck = 0", ":step 5", ":hash").lines[:1]
    s = Session(scene, None, args=("--no-render", "--replay", "run.replay"))
    assert s.do(":seek 15", ":hash") == s.do(":seek 0", ":step 15", ":hash") == hashes


def test_a_replay_warns_of_other_scripts_but_not_of_other_line_ends(scene):
    record(scene, *PLAY)
    text = (scene.folder / "main.lua").read_bytes()
    scene.write("main.lua", text.replace(b"\n", b"\r\n"))
    replay(scene)
    scene.write("main.lua", text.replace(b"SPEED = 2", b"SPEED = 3"))
    replay(scene, error=r"warning: the scripts differ .*\(main.lua\)", status=0)


def test_a_level_that_was_loaded_late_is_compared_too(scene):
    files = {"level.lua": "CreateCube()"}
    scene.run('After(0.05, function() LoadScene("level.lua") end)', frames=9, files=files,
              args=("--save-replay", "run.replay"))
    scene.write("level.lua", "CreateSphere()")
    replay(scene, error=r"differ .*\(level.lua\)", status=0)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_replay_is_saved_however_the_run_ends(scene, name):
    s = Session(scene, GAME, args=("--no-render", "--save-replay", "run.replay"))
    s.do(*PLAY)
    s.live.process.send_signal(signal.Signals[name])
    s.live.process.wait(DEADLINE_S)
    scene.kill(s.live)
    assert replay(scene).stdout == type_lines(scene, None, *PLAY).stdout


def test_a_replay_runs_into_the_same_error(scene):
    lua = "function Update() if math.random(20) == 1 then error('at ' .. GetFrame()) end end"
    first = scene.run(lua, frames=200, args=("--save-replay", "run.replay"), error=r"at \d+")
    assert replay(scene, error="at").stderr == first.stderr


def test_a_run_in_real_time_is_repeated_exactly(scene):
    lua = "function Update() if GetTime() > 0.2 then print(('%a'):format(GetTime())) Quit() end end"
    scene.write("main.lua", lua)
    first = scene.command("main.lua", "--no-render", "--save-replay", "run.replay")
    assert replay(scene).stdout == first.stdout != ""


HEAD = "orrery replay 1\nstart 64 64\n"


def test_format_1_plays(scene):
    scene.write("main.lua", GAME)
    scene.write("run.replay", ("\ufeff" + HEAD + "# By hand.\nseed 5\n\nkeys d shift\npressed d\n"
                               "run 2 0.25\nkeys\nreleased d\ntext a%20\nlua luck = 0\npad1 a\n"
                               "axes1 1 0 0 0 0 0\nrun 1 0.5\nlua luck = 9\nend\n"
                               ).replace("\n", "\r\n").encode())
    assert replay(scene).lines == ["3\tVec3(2, 0, 0)\t9\t1:d:true 3:d:false 3:a  3:a"]


@pytest.mark.parametrize("text, fault", [
    ("", ":1: this is no replay"), ("CreateCube()", ":1: this is no replay"),
    ("orrery replay 2\n", ":1: it is of format 2, from a newer"),
    (HEAD + "run 3 0.1\n", ":3: the file is cut off"), (HEAD + "run 3", ":3: expected a number"),
    ("orrery replay 1\nrun 1 1\nend", ":2: 'run' comes before 'start'"),
    (HEAD + "kyes w\nend", ":3: unknown word 'kyes'.*keys"), (HEAD + "keys ww\nend", ":3: .*ww"),
    (HEAD + "run 2000000000 1\nend", ":3: the replay needs more than 256 MB"),
    (HEAD + "run 1 nan\nend", ":3: expected a number"), (HEAD + "size 0 0\nend", ":3: expected"),
    (HEAD + "mouse 1 2 3\nend", ":3: unexpected '3'"), (HEAD + "text %FF\nend", ":3: .*not UTF-8"),
    (HEAD + "lua 5 % 2\nend", ":3: a per cent sign"), (HEAD + "end\nrun 1 1", ":4: .* after 'end'"),
    (HEAD + "keys\0\nend", ":3: the line has a zero byte")])
def test_a_damaged_replay_is_refused_by_line(scene, text, fault):
    scene.write_all("print('ran')", {"run.replay": text.encode()})
    assert not replay(scene, error="run.replay" + fault).stdout


@pytest.mark.parametrize("args, cause", [
    (("--save-replay", "main.lua"), "scenes are made of such files"),
    (("--save-replay", "no/run.replay"), "there is no folder"),
    (("--save-replay", "run.replay", "--replay", "run.replay"), "the replay that is played"),
    (("--save-replay", "/dev/full"), "No space")])
def test_a_replay_replaces_nothing_of_value_and_a_failed_write_fails(scene, args, cause):
    scene.run("CreateCube()", files={"run.replay": HEAD + "end\n"}, args=args, error=cause)
    assert (scene.folder / "main.lua").read_text() == "CreateCube()"
