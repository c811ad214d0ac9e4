"""`orrery export`, and the game that it makes."""
import json
import os
import shutil
import subprocess

import pytest

from harness import ROOT, Scene, read_png

GAME = """
    local count = LoadData("launches", 0) + 1
    SaveData("launches", count)
    print(count, ReadText("texts/" .. ("é"):rep(2) .. ".txt"), math.random(1 << 50))
    CreateCube():SetColor("red")
"""


@pytest.fixture
def project(scene):
    scene.env["XDG_DATA_HOME"] = str(scene.folder / "data")
    scene.write_all(None, {"my game/main.lua": GAME, "my game/texts/éé.txt": "hello"})
    return scene


def play(scene, program, *args, **expect):
    player = Scene(scene.folder, scene.env)
    player.program = scene.folder / program
    return player.command(*(args or ["--no-render", "--frames", 1]), **expect)


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_game_runs_without_its_project_and_keeps_its_data_when_moved(project):
    assert "'out/my game' starts the game" in project.command("export", "my game", "out").stdout
    shutil.rmtree(project.folder / "my game")
    first = play(project, "out/my game").stdout.split()
    (project.folder / "out").rename(project.folder / "else where")
    second = play(project, "else where/my game").stdout.split()
    assert (first[:2], second[:2]) == (["1", "hello"], ["2", "hello"]) and first[2] != second[2]

    seeded = [play(project, "else where/my game", "--headless", "--frames", 1, "--size", "32x32",
                   "--screenshot", "a.png", "--seed", 7).stdout.split()[2] for _ in range(2)]
    red, green, _, _ = read_png(project.folder / "a.png")[16, 16]
    assert seeded[0] == seeded[1] and red > 2 * green
    for word, cause in ("--console", "takes no --console"), ("edit", "unexpected argument"):
        play(project, "else where/my game", word, error=cause, status=2)


def test_a_game_starts_with_its_own_libraries(project):
    project.command("export", "my game", "out")
    project.write("libm.so.6", "The working folder is never searched.")
    loaded = subprocess.check_output(["ldd", project.folder / "out/my game"], text=True,
                                     cwd=project.folder)
    for name in "libglfw", "libenet", "libsodium", "libjansson", "libmeshoptimizer":
        assert f"=> {project.folder}/out/lib/orrery/linked/{name}" in loaded


def test_only_what_players_need_is_handed_over(project):
    project.command("new", "my game")
    kept = ["main.lua", "texts/éé.txt", "stubs/tree stump.lua", "unsaved-notes.txt"]
    left = [".git/config", ".env", "main.lua~", "main.scene.json.2.bak", "texts/#a.txt#",
            "art.blend1", "unsaved-0123456789abcdef-20260101-main.scene.json", "Thumbs.db",
            "dist.tgz"]
    project.write_all(None, {f"my game/{name}": "" for name in kept[2:] + left})
    (project.folder / "my game/hover.lua").unlink(missing_ok=True)
    (project.folder / "my game/secret").symlink_to(project.write("secret", "a password"))
    (project.folder / "my game/texts/up").symlink_to("..")
    (project.folder / "my game/git").symlink_to(".git")
    (project.folder / "my game/same.txt").symlink_to("texts/éé.txt")
    for out in "my game/one", "my game/two", "my game/two":
        project.command("export", "my game", out, status=0,
                        error="(?s)'secret' is left out.*'texts/up' is left out")
    out = project.folder / "my game/two"
    assert listing(out / "share/game") == sorted([*kept, "same.txt"])
    assert [path for path in out.rglob("*") if path.is_symlink()] == []
    assert {"share/orrery/copyright", "share/orrery/fonts/LICENSE", "licences/libglfw3.txt",
            "lib/orrery/linked/libglfw.so.3", "lib/orrery/spare/libopenal.so.1"} <= {*listing(out)}


def test_exporting_again_touches_only_its_own_files_and_keeps_saved_data(project):
    project.write("my game/old/gone.txt", "")
    project.command("export", "my game", "out")
    play(project, "out/my game")
    project.write_all(None, {"out/README": "mine", "out/share/game/mod.lua": "mine"})
    shutil.rmtree(project.folder / "my game/old")
    (project.folder / "new").mkdir()
    (project.folder / "my game").rename(project.folder / "new/my game")
    project.command("export", "new/my game", "out")
    assert play(project, "out/my game").stdout.startswith("2\t")
    assert sorted(os.listdir(project.folder / "out/share/game")) == ["main.lua", "mod.lua", "texts"]

    project.write("new/my game/mod.lua", "-- theirs")
    project.command("export", "new/my game", "out", error="will not replace '.*mod.lua'")
    for name in "README", "share/game/mod.lua":
        assert (project.folder / "out" / name).read_text() == "mine"


def test_an_export_writes_and_removes_nothing_through_a_link_or_a_forged_list(project):
    project.command("export", "my game", "out")
    project.write("mine/main.lua", "mine")
    shutil.rmtree(project.folder / "out/share/game")
    (project.folder / "out/share/game").symlink_to(project.folder / "mine")
    project.command("export", "my game", "out", error="a link leads elsewhere")
    (project.folder / "out/share/game").unlink()
    manifest = json.loads((project.folder / "out/share/export.json").read_text())
    manifest["files"].append("lib/../../mine/main.lua")
    project.write("out/share/export.json", json.dumps(manifest))
    project.command("export", "my game", "out", error="export.json: it is damaged")
    assert (project.folder / "mine/main.lua").read_text() == "mine"


@pytest.mark.parametrize("files, args, cause", [
    ({"out/.hidden": ""}, ["my game", "out"], "will not write over 'out', which no export made"),
    ({"out": "a file"}, ["my game", "out"], "will not write over 'out'"),
    ({}, ["my game", "my game"], "will not write over"),
    ({"my game/main.lua": "oops("}, ["my game", "out"], "(?s)main.lua:1:.*nothing was exported"),
    ({"my game/.a.lua": "x = 1"}, ["my game/.a.lua", "out"], "named as a hidden file"),
    ({"my game/main.lua": "ReadText('map.old')", "my game/map.old": ""}, ["my game", "out"],
     "the scene needs '.*map.old'"),
    ({"home/main.lua": "x = 1"}, ["home", "out"], "give the game a folder of its own"),
])
def test_what_cannot_be_exported_changes_nothing(project, files, args, cause):
    project.env["HOME"] = str(project.folder / "home")
    project.write_all(None, files)
    before = listing(project.folder)
    project.command("export", *args, error=cause)
    assert listing(project.folder) == before


def test_a_fault_in_a_later_level_is_warned_of_and_the_files_are_named(project):
    project.write("my game/level.lua", "oops(")
    assert "\n  level.lua  main.lua  texts/\n" in project.command(
        "export", "my game", "out", error="(?s)level.lua:1: .*may meet those", status=0).stdout


def test_two_games_from_one_folder_keep_their_data_apart(project):
    project.write("my game/other.lua", GAME)
    for name in "main", "other":
        project.command("export", f"my game/{name}.lua", name)
        assert play(project, f"{name}/my game").stdout.startswith("1\t")


def test_a_model_for_assimp_is_converted_on_the_way(project):
    project.write("a.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n")
    subprocess.run(["assimp", "export", "a.obj", "my game/a.dae"], cwd=project.folder, check=True,
                   capture_output=True)
    project.write("my game/main.lua",
                  "function Update() print(CreateModel('a.dae'):GetBounds()) end")
    project.command("export", "my game", "out")
    project.env.update(PATH="/nowhere", XDG_CACHE_HOME=str(project.folder / "cache"))
    assert play(project, "out/my game").lines == ["Vec3(0, 0, 0)\tVec3(2, 3, 0)"]


def test_an_export_for_windows_takes_the_player_that_was_unzipped(project):
    project.command("export", "hello", "bare")  # A copy of the program with no packages beside it.
    (project.folder / "bare/share/export.json").unlink()
    project.program = project.folder / "bare/hello"
    export = ["export", "my game", "out", "--target", "windows"]
    words = project.command(*export, error="(?s)Unzip orrery-.*data/orrery/players.*dev package")
    package = "data/orrery/players/" + words.stderr.split("Unzip ")[1].split(".zip")[0]
    program = bytes(60) + (128).to_bytes(4, "little") + bytes(156) + b"\3" + bytes(99)
    project.write_all(None, {f"{package}/orrery.exe": program, f"{package}/licences/a.txt": "",
                             f"{package}/share/orrery/demos/a.lua": ""})
    project.command(*export)
    assert (project.folder / "out/my game.exe").read_bytes() == program.replace(b"\3", b"\2")
    assert listing(project.folder / "out") == [
        "licences/a.txt", "my game.exe", "share/export.json", "share/game/main.lua",
        "share/game/texts/éé.txt"]
    for name, cause in ("Main.lua", "for one file"), ("aux.txt", "device"), ("a:b", "cannot hold"):
        project.write(f"my game/{name}", "")
        project.command(*export, error=cause)
        (project.folder / "my game" / name).unlink()


def test_the_exported_demo_plays_to_its_end(project):
    project.command("export", "peaks", "out")
    project.write("out/share/game/main.lua", (ROOT / "demos/peaks/main.lua").read_text()
                  + "function OnDestroy() print(game.state) end")
    assert play(project, "out/peaks", "--no-render", "--replay",
                ROOT / "tests/peaks/finish.replay").lines == ["won"]
