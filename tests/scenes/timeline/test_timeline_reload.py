"""Rewinding a scene whose files change."""
from console import Console
from scenes.timeline.test_timeline import WALKER, stats_of


def test_rewind_edit_play_runs_the_same_frames_through_the_new_code(scene):
    console = Console(scene, WALKER.format(1))
    console(":step 20", ":seek 5")
    console.rewrite(WALKER.format(10))
    assert console("x", ":seek 20", "x", ":seek 5", ":step 2", "x") == ["5", "155", "25"]


def test_a_seek_restores_the_old_state_and_then_applies_the_files_silently(scene):
    console = Console(scene, WALKER.format(1))
    console(":step 10")
    console.rewrite(WALKER.format(10) + " print('set-up') function OnReload() print('again') end")
    assert console(":step 10", "x") == ["110"]
    assert console(":seek 4", "x", ":step", "x") == ["4", "14"]
    assert console.live.finish().stderr == "reloaded main.lua: changed SPEED; added Update\n"


def test_seeking_across_a_reload_and_back_changes_no_history(scene):
    console = Console(scene, WALKER.format(1))
    console(":step 10")
    console.rewrite(WALKER.format(10))
    before, after, x = console(":step 10", ":hash", ":seek 4", ":seek 15", ":seek 7", ":seek 20",
                               ":hash", "x")
    assert (after, x) == (before, "110")


def test_a_seek_takes_in_a_save_that_nothing_has_noticed(scene):
    console = Console(scene, WALKER.format(1))
    console(":step 10")
    scene.write("main.lua", WALKER.format(10))
    assert console(":seek 4", ":step", "x") == ["14"]


def test_a_thousand_reloads_leave_a_bounded_number_of_snapshots(scene):
    console = Console(scene, WALKER.format(0),
                      args=("--no-render", "--frames", 0, "--stats", "stats.json"))
    for speed in range(1, 1001):
        console(":step 3")
        console.rewrite(WALKER.format(speed))
    assert console(":seek 0", ":seek 2998", "x") == [str(3 * sum(range(999)) + 999)]
    assert "no longer kept" not in console.live.finish().stderr
    assert 30 <= stats_of(scene)["snapshots"] <= 64


def test_assets_that_only_snapshots_hold_are_counted(scene):
    console = Console(scene, "n = #ReadText('data.txt')",
                      files={"data.txt": "a" * 20_000_000},
                      args=("--no-render", "--frames", 0, "--stats", "stats.json"))
    console(":step")
    console.rewrite("b", "data.txt")
    console.live.finish()
    assert stats_of(scene)["snapshot_bytes"] > 40_000_000  # The file, and the string made of it.


def test_a_seek_applies_a_files_coming_and_going_too(scene):
    console = Console(scene, "found = pcall(ReadText, 'late.txt')")
    console(":step 5")
    console.rewrite("here now", "late.txt")
    assert console("found", ":step 5", ":seek 2", "found", ":step 5") == ["true", "true"]
    (scene.folder / "late.txt").unlink()
    assert console(":reload", "found", ":step 5", ":seek 4", "found") == ["false", "false"]
