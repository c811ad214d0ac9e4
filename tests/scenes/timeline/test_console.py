"""--console and --paused."""
import json
import signal

import numpy as np
import pytest

from console import Console, type_lines
from harness import read_png

COUNTER = "count = 0 function Update(dt) count = count + 1 end"
SMALL = ("--headless", "--size", "48x48", "--msaa", 0)
LONGEST_LINE = 1 << 20


def test_a_paused_scene_is_set_up_and_stands_at_frame_0(scene):
    lua = COUNTER + " function Init() print('init') end"
    assert type_lines(scene, lua, "count, GetFrame(), GetTime()").lines == ["init", "0\t0\t0.0"]


def test_a_line_shares_the_scene_scripts_globals(scene):
    assert type_lines(scene, COUNTER, "count = 10", ":step 2", "count").lines == ["12"]


def test_an_expression_prints_its_values_and_a_statement_nothing(scene):
    result = type_lines(scene, "function print() end function Nothing() end", "1 + 1, 'a', nil",
                        "x = 1", "Nothing()", "nil", "", "  ", "-- a remark", "return x",
                        "::again:: x = x + 1 if x < 3 then goto again end", "x;")
    assert result.lines == ["2\ta\tnil", "nil", "1", "3"]


def test_steps_use_dt_and_finish_before_the_next_line(scene):
    result = type_lines(scene, COUNTER, ":step 8", "GetTime()", ":step", ":step 0", "count",
                        args=("--no-render", "--dt", 0.25))
    assert result.lines == ["2.0", "9"]


def test_all_lines_that_have_come_run_before_the_next_frame(scene):
    result = type_lines(scene, COUNTER, ":play", *["count"] * 500)
    assert result.lines == ["0"] * 500


def test_a_playing_scene_runs_on_while_no_input_comes_and_stops_when_paused(scene):
    console = Console(scene, "function Update() print('frame', GetFrame()) end",
                      args=["--no-render"])
    console.live.send(":play")
    console.live.wait_for("frame\t5")
    frame = console(":pause", "GetFrame()")[-1]
    console.live.send("GetFrame(")
    assert console("GetFrame()") == [frame]


def test_half_a_line_holds_nothing_up(scene):
    live = scene.start("function Update() print(GetFrame()) end", args=["--no-render", "--console"])
    live.process.stdin.write(b"'two hal")
    live.wait_for("^10$")
    live.send("ves'")
    live.wait_for("^two halves$")
    live.finish()


@pytest.mark.parametrize("paused", [[], ["--paused"]])
def test_the_end_of_input_quits_after_a_last_line_with_no_newline(scene, paused):
    scene.write("main.lua", "function OnDestroy() print('bye') end")
    result = scene.command("run", "main.lua", "--no-render", "--console", *paused, stdin="1\n2")
    assert result.lines == ["1", "2", "bye"]


def test_crlf_and_a_byte_order_mark_are_harmless(scene):
    scene.write("main.lua", COUNTER)
    result = scene.command("run", "main.lua", "--no-render", "--console", "--paused",
                           stdin="\ufeff:step 3 \r\n\r\ncount\r\n")
    assert result.lines == ["3"]


@pytest.mark.parametrize("excess", [1, 3 * LONGEST_LINE])
def test_a_line_over_the_limit_is_refused_whole_and_once(scene, excess):
    def line(length):
        return "#'" + "x" * (length - 3) + "'"

    result = type_lines(scene, "", line(LONGEST_LINE), line(LONGEST_LINE + excess), "2", status=0,
                        error=r"\Aconsole:1: the line is too long: the limit is 1048576 bytes\n\Z")
    assert result.lines == [str(LONGEST_LINE - 3), "2"]


@pytest.mark.parametrize("line, message", [
    ("CreateCub()", "attempt to call .*'CreateCub'.*did you mean 'CreateCube'"),
    ("x = = 1", "unexpected symbol"),
    ("error({})", "error.. was called with a table"),
    ("error('%s \\27[31m')", r"%s \\x1b\[31m"),
    ("\x1bLua", "only source text"),
    ("while true do end", "stopped: .*time limit of 50 ms"),
    ("setmetatable({}, {__tostring = function() while true do end end})", "stopped: "),
    (":stpe 3", "unknown command ':stpe'; did you mean ':step'"),
    (":fly", "unknown command ':fly'; the commands are :pause, "),
    (":step -1", ":step: expected a whole number from 0, not '-1'"),
    (":step 1.5", ":step: expected a whole number"),
    (":seek", ":seek needs an argument"),
    (":pause now", ":pause takes no argument"),
    (":screenshot a.png", ":screenshot: nothing is drawn with --no-render"),
])
def test_a_bad_line_is_reported_and_pauses_nothing(scene, line, message):
    result = type_lines(scene, COUNTER, line, ":step 2", "count", error=r"\Aconsole:1: " + message,
                        status=0, args=("--no-render", "--time-limit", 50))
    assert result.lines == ["2"]


def test_an_error_inside_the_scenes_function_names_both_places(scene):
    type_lines(scene, "function Fail()\n  error('no')\nend", "Fail()", status=0,
               error=r"\Aconsole:1: main.lua:2: no\n")


def test_a_bad_line_is_not_shown_over_the_picture_and_fails_no_batch(scene):
    type_lines(scene, "CreateCube()", "nothing()", ":screenshot a.png", error="console:1", status=0,
               args=(*SMALL, "--frames", 0))
    assert np.array_equal(read_png(scene.folder / "a.png"), scene.render(size=(48, 48)).pixels)


def test_screenshots_show_the_present_state(scene):
    lua = "cube = CreateCube() cube:SetRotationSpeed(90)"
    type_lines(scene, lua, ":step 20", ":screenshot stepped é.png", "cube:SetColor(1, 0, 0)",
               args=(*SMALL, "--screenshot", "last.png"))
    for name, more in [("stepped é.png", ""), ("last.png", " cube:SetColor(1, 0, 0)")]:
        expected = scene.render(lua + more, size=(48, 48), frames=20).pixels
        assert np.array_equal(read_png(scene.folder / name), expected)


def test_what_a_line_makes_in_an_empty_scene_is_framed_and_drawn(scene):
    type_lines(scene, "", "CreateCube():SetPosition(50, 0, 0)", ':screenshot "a.png"', args=SMALL)
    expected = scene.render("CreateCube():SetPosition(50, 0, 0)", size=(48, 48)).pixels
    assert np.array_equal(read_png(scene.folder / "a.png"), expected)


def test_reload_applies_a_save_at_once(scene):
    console = Console(scene, "value = 0")
    console()
    for value in range(1, 4):
        scene.write("main.lua", f"value = {value}")
        assert console("value", ":reload", "value") == [str(value - 1), str(value)]


def test_a_bad_save_that_reload_has_reported_is_not_reported_again(scene):
    console = Console(scene, "function Update() print(GetFrame()) end", args=["--no-render"])
    console()
    console.live.process.send_signal(signal.SIGSTOP)  # So that the line is there before it looks.
    scene.write("main.lua", "error('bad save')")
    console.live.send(":reload\n:play")
    console.live.process.send_signal(signal.SIGCONT)
    console.live.wait_for("^30$")
    assert console.live.finish().stderr.count("bad save") == 1


def test_restart_reads_the_files_as_they_are_now(scene):
    console = Console(scene, "value = 1")
    assert console("value") == ["1"]
    scene.write("main.lua", "value = 2")
    assert console(":restart", "value") == ["2"]


def test_a_paused_scene_takes_in_saves_by_itself(scene):
    console = Console(scene, "value = 1", args=["--no-render"])
    assert console("value") == ["1"]
    scene.write("main.lua", "value = 2")
    console.live.wait_for_error("reloaded")
    assert console("value, GetFrame()") == ["2\t0"]


@pytest.mark.parametrize("restart", [":restart", "Restart()"])
def test_a_restart_sets_the_scene_up_afresh(scene, restart):
    assert type_lines(scene, COUNTER, ":step 5", restart, "count, GetFrame()").lines == ["0\t0"]


@pytest.mark.parametrize("line, status", [(":quit", 0), ("Quit(3)", 3)])
def test_nothing_runs_after_quitting(scene, line, status):
    assert type_lines(scene, "", "1", line, "2", status=status).lines == ["1"]


def test_quitting_ends_a_long_step(scene):
    lua = "function Update() if GetFrame() == 3 then print('last') Quit() end end"
    assert type_lines(scene, lua, ":step 1000000000000", "1").lines == ["last"]


def test_a_playing_batch_outlives_its_input_and_counts_steps_among_its_frames(scene):
    lua = COUNTER + " function OnDestroy() print(count) end"
    args = ("--no-render", "--frames", 10, "--stats", "stats.json")
    assert type_lines(scene, lua, "count = 100", ":step 4", ":play", args=args).lines == ["110"]
    assert json.loads((scene.folder / "stats.json").read_text())["frames"] == 10


def test_a_paused_batch_ends_with_its_input_or_at_once_if_it_has_none(scene):
    lua = COUNTER + " function OnDestroy() print(count) end"
    assert type_lines(scene, lua, ":step 4", args=("--no-render", "--frames", 2)).lines == ["4"]
    assert scene.run(frames=10, args=["--paused"]).lines == ["0"]
