"""Rewinding and replaying, through the console."""
import collections
import json
import random

import numpy as np
import pytest

from console import Console, type_lines
from harness import read_png

# A little of everything that a frame can change.
BUSY = """
    local stream, made = Random(5), {}
    total, hits = 0, {}
    StartTask(function()
      for turn = 1, math.huge do
        Wait(math.random() / 10)
        total = total + turn * stream:Float()
      end
    end)
    local numbers = coroutine.wrap(function()
      while true do coroutine.yield(math.random(9)) end
    end)
    Every(0.05, function()
      local cube = CreateCube()
      cube:SetRotationSpeed(math.random(90))
      AttachScript(cube, "drift.lua")
      hits[cube] = numbers()
      made[#made + 1] = cube
      if #made > 5 then Destroy(table.remove(made, math.random(#made))) end
    end)
    function Update() print(GetFrame(), total, math.random(1000), GetEntityCount()) end
"""
DRIFT = {"drift.lua": """
    function Init(self) self.speed = math.random() end
    function Update(self, dt)
      self.entity:SetPosition(self.entity:GetPosition() + Vec3(self.speed * dt, 0, 0))
    end
"""}
WALKER = "local SPEED = {} x = 0 function Update() x = x + SPEED end"


def stats_of(scene):
    return json.loads((scene.folder / "stats.json").read_text())


def test_seeking_restores_every_frame_backwards_and_forwards(scene):
    steps = [":hash", ":step"] * 60 + [":hash"]
    order = [59, 0, 31, 60, 7, 8, 45, 45, 1]
    seeks = [line for frame in order for line in (f":seek {frame}", ":hash")]
    lines = type_lines(scene, BUSY, *steps, *seeks, files=DRIFT).lines
    hashes = lines[:121:2]
    assert len(set(hashes)) == 61
    assert lines[121:] == [hashes[frame] for frame in order]


def test_running_forward_again_repeats_tasks_and_random_numbers(scene):
    lines = type_lines(scene, BUSY, ":step 2000", ":hash", ":seek 1234", ":step 766", ":hash",
                       files=DRIFT).lines
    assert lines[2001:] == lines[1234:2001]


def test_a_rewound_frame_looks_as_it_did(scene):
    lua = "CreateCube():SetRotationSpeed(90) function Update() DrawText(GetFrame() .. '', 2, 2) end"
    type_lines(scene, lua, ":step 40", ":seek 15", ":screenshot a.png",
               args=("--headless", "--size", "64x64", "--msaa", 0))
    assert np.array_equal(read_png(scene.folder / "a.png"), scene.render(frames=15).pixels)


def test_going_forward_replays_the_recorded_dt_until_it_runs_out(scene):
    console = Console(scene, "function Update(dt) print(dt) end", args=("--no-render", "--dt", 7))
    console.live.send(":play")
    for _ in range(5):
        console.live.wait_for(r"^0\.")
    recorded = console(":pause")
    assert console(":seek 0", f":step {len(recorded) + 1}") == recorded + ["7.0"]


def test_a_seek_pauses_and_prints_nothing_not_even_errors(scene):
    lua = "function Update() print('frame') if GetFrame() == 3 then error('once') end end"
    console = Console(scene, lua, args=["--no-render"])
    console(":step 2", "nothing()", ":step 3")
    assert console(":play", ":seek 1", ":seek 5", ":seek 4") == []
    assert console("GetFrame()") == ["4"]
    errors = console.live.finish().stderr
    assert errors.count("once") == errors.count("console:1: attempt") == 1


def test_rewinding_to_before_an_error_undoes_it(scene):
    lua = "x = 0 function Update() assert(x ~= 3, 'three') x = x + 1 end"
    result = type_lines(scene, lua, ":step 9", "x", ":seek 3", "x = 4", ":step 2", "x",
                        error="three", status=0)
    assert result.lines == ["3", "6"]


def test_a_frame_that_has_not_come_is_refused_with_the_range(scene):
    result = type_lines(scene, WALKER.format(1), ":step 9", ":seek 4", ":seek 10", "x", status=0,
                        error="there is no frame 10: the timeline holds frames 0 to 9")
    assert result.lines == ["4"]


def test_seeking_includes_the_lines_typed_up_to_and_at_that_frame(scene):
    result = type_lines(scene, WALKER.format(1), "x = 100", ":step 5", "x = x * 2", "print('once')",
                        ":step 5", ":seek 0", "x", ":seek 4", "x", ":seek 5", "x", ":seek 10", "x")
    assert result.lines == ["once", "100", "104", "210", "215"]


def test_printing_on_every_frame_leaves_every_frame_within_reach(scene):
    seeks = [line for frame in range(200) for line in (f":seek {frame}", "x")]
    result = type_lines(scene, WALKER.format(1), *["x", ":step"] * 200, *seeks)
    assert result.lines == [str(frame) for frame in range(200)] * 2


def test_stepping_from_the_past_drops_the_lines_that_it_passes_and_no_others(scene):
    result = type_lines(scene, WALKER.format(1), ":step 3", "x = x + 100", ":step 3",
                        "x = x + 1000", ":step 3", ":seek 1", ":step 3", "x", ":seek 3", "x",
                        ":seek 9", "x")
    assert result.lines == ["4", "3", "1009"]


def test_a_line_in_the_past_changes_the_future_and_keeps_its_lines(scene):
    result = type_lines(scene, WALKER.format(1), ":step 500", "x = x * 2", ":step 500", ":seek 1",
                        "x = 101", ":seek 1000", "x")
    assert result.lines == ["1700"]


def test_looking_at_the_past_keeps_a_future_that_had_a_reload_in_it(scene):
    console = Console(scene, WALKER.format(1))
    console(":step 10")
    console.rewrite(WALKER.format(100))
    assert console(":step 10", ":seek 5", "x", ":seek 20", "x") == ["5", "1010"]


def test_replay_does_not_act_on_quit_or_restart(scene):
    lua = "function Update() if GetFrame() == at then Quit(4) Restart() end end"
    result = type_lines(scene, lua, ":step 9", ":seek 2", "at = 5", ":seek 8", ":step",
                        "GetFrame()")
    assert result.lines == ["9"]


@pytest.mark.parametrize("restart", [[":seek 0", ":restart"], ["again = true", ":step"]])
def test_a_restart_starts_the_timeline_afresh(scene, restart):
    lua = WALKER.format(1) + " function LateUpdate() if again then Restart() end end"
    result = type_lines(scene, lua, "x = 50", ":step 9", *restart, ":step 2", ":seek 3", ":seek 1",
                        "x", error="holds frames 0 to 2", status=0)
    assert result.lines == ["1"]


def test_a_time_out_is_never_replayed(scene):
    lua = "n = 0 After(0.05, function() while true do n = n + 1 end end)"
    result = type_lines(scene, lua, ":step 5", "n", "while true do n = n + 1 end", ":step 5", "n",
                        ":seek 4", "n", ":seek 0", ":seek 0", "n", error="time limit", status=0,
                        args=("--no-render", "--time-limit", 20))
    assert result.lines[2:] == [result.lines[0], "0"]


def test_a_line_that_timed_out_is_never_replayed(scene):
    result = type_lines(scene, "n = 0", ":step 5", "while true do n = n + 1 end", ":step 5", "n",
                        ":seek 0", ":seek 7", "n", error="time limit", status=0,
                        args=("--no-render", "--time-limit", 20))
    assert result.lines[0] == result.lines[1] != "0"


def test_what_a_frame_found_on_disk_is_not_looked_up_again(scene):
    console = Console(scene, "After(0.05, function() found = pcall(ReadText, 'late.txt') end)")
    console(":step 10")
    scene.write("late.txt", "here now")
    assert console(":seek 0", ":seek 6", "found") == ["false"]


def test_a_seek_to_a_frame_whose_forced_snapshot_was_thinned_says_where_it_went(scene):
    files = {f"{n}.txt": "new" for n in range(100)}
    lines = [line for name in files for line in (":step 3", f"_ = ReadText('{name}')")]
    result = type_lines(scene, WALKER.format(1), *lines, ":seek 298", "x", ":seek 7", "x",
                        ":seek 0", "x", files=files, status=0,
                        error=r"\A[^\n]*frame 7 is no longer kept; going to frame 2[^\n]*\n\Z")
    assert result.lines == ["298", "2", "0"]


def test_snapshots_stay_within_their_budget_and_frame_0_is_kept(scene):
    lua = """
        function Update()
          big = ("%03d"):format(GetFrame()):rep(1000):rep(20000)
          collectgarbage()
          ReadText(GetFrame() .. ".txt")
        end
    """
    result = type_lines(scene, lua, ":step 12", ":seek 0", ":seek 11", "big:sub(1, 3)",
                        files={f"{n}.txt": "new" for n in range(13)},
                        args=("--no-render", "--time-limit", 60000, "--stats", "stats.json"))
    assert result.lines == ["011"]
    assert 256 << 20 < stats_of(scene)["snapshot_bytes"] <= 512 << 20


def test_a_scene_too_big_for_the_budget_says_so_once_and_runs_on(scene):
    result = type_lines(scene, "big = ('x'):rep(1000):rep(300000) " + WALKER.format(1), ":step 50",
                        ":seek 3", "x", error="too big to have a timeline", status=0)
    assert result.lines == ["50"]
    assert result.stderr.count("runs without a timeline") == 1


def test_the_last_hour_of_input_is_kept(scene):
    hour = 60 * 60 * 60
    result = type_lines(scene, WALKER.format(1), f":step {hour}", ":seek 0", "x", f":seek {hour}",
                        ":step 5000", f":seek {hour - 9}", "x", ":seek 4999", status=0,
                        error=rf"no frame 4999: the timeline holds frames \d+ to {hour + 5000}")
    assert result.lines == ["0", str(hour - 9)]


def test_a_plain_batch_keeps_no_timeline(scene):
    scene.run("", frames=5, args=("--stats", "stats.json"))
    assert "snapshots" not in stats_of(scene)


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_steps_seeks_and_lines_gives_what_the_surviving_lines_imply(scene, seed):
    rng = random.Random(seed)
    factors = collections.defaultdict(list)  # By the frame of the line that multiplies by each.
    present = newest = 0
    lines, expected = [], []
    for turn in range(300):
        choice = rng.random()
        if choice < 0.3:
            count = rng.randrange(40)
            lines.append(f":step {count}")
            for present in range(present + 1, present + count + 1):
                factors.pop(present, None)
            newest = max(newest, present)
        elif choice < 0.7:
            present = rng.choice([rng.randint(0, newest), newest, max(present - 1, 0)])
            lines.append(f":seek {present}")
        else:
            factors[present].append(rng.randint(2, 9))
            forcing = "pcall(ReadText, 'missing')" if turn % 8 == 0 else ""
            lines.append(f"x = x * {factors[present][-1]} % 1000003 print(x) {forcing}")
            x = -1
            for frame in range(present + 1):
                x += 1
                for factor in factors[frame]:
                    x = x * factor % 1000003
            expected.append(str(x))
    # Frames that cost something earn optional snapshots too.
    lua = WALKER.format(1) + " function LateUpdate() for _ = 1, 20000 do end end"
    assert type_lines(scene, lua, *lines).lines == expected
