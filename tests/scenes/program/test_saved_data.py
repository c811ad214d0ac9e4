"""SaveData and LoadData."""
import pytest

from console import Session
from harness import ROOT

FIXTURE = ROOT / "tests/fixtures/saves/format-1.json"
KEPT = ("--data-dir", "data")
COUNT = "runs = LoadData('runs', 0) + 1 SaveData('runs', runs) print(runs, LoadData('runs'))"
CHECK = """local v = LoadData("all")
    assert(math.type(v.best) == "integer" and v.best == 12 and v.bytes == "\\0\\255" and v.far ==
      -math.huge)
    assert(v.list[1] == true and math.type(v.list[2]) == "float" and v.list[3] == "é" and v.place
      == Vec3(1, 2.5, -3))
    assert(v.sparse[7] == "seven" and v.sparse["$cash"] == false and v.tint.g == 0.5 and v.turn.w
      == 1)"""


def files(scene):
    return {path.name: path.read_bytes() for path in scene.folder.glob("data/*/*")}


def the_file(scene):
    (path,) = scene.folder.glob("data/*/*")
    return path


def test_it_lasts_in_its_folder_and_a_batch_otherwise_keeps_it_in_memory(scene):
    scene.env["XDG_DATA_HOME"] = str(scene.folder / "home")
    assert [scene.run(COUNT, args=args).numbers[0]
            for args in (KEPT, KEPT, (), ())] == [[1, 1], [2, 2], [1, 1], [1, 1]]
    assert not (scene.folder / "home").exists()
    scene.write("main.lua", COUNT + " Quit()")
    assert [scene.command("run", "main.lua", "--no-render").numbers[0][0] for _ in range(2)] == [1,
                                                                                                 2]
    assert len(list(scene.folder.glob("home/orrery/*/save-runs.json"))) == 1


def test_format_1_is_read_whole_and_written_back(scene):
    scene.run("SaveData('all', 0)", args=KEPT)
    the_file(scene).write_bytes(FIXTURE.read_bytes())
    scene.run(CHECK + " SaveData('all', 1) SaveData('all', v)", args=KEPT)
    scene.run(CHECK + " SaveData('all', nil) assert(LoadData('all', 5) == 5)", args=KEPT)
    assert files(scene) == {}


def test_a_name_is_never_a_path_and_projects_are_apart(scene):
    names = "{ '../up', '/tmp/x', 'a', 'A', 'con', '.', '日本', 'a%41', ('é'):rep(32) }"
    scene.write("one/main.lua", f"for i, name in ipairs{names} do SaveData(name, i) end")
    scene.run(path="one", args=KEPT)
    assert len({name.lower() for name in files(scene)}) == 9
    reader = (f"local sum = 0 for i, name in ipairs{names} do "
              "sum = sum + (LoadData(name) == i and 1 or 0) end print(sum)")
    assert [scene.run(path=path, args=KEPT, files={path: reader}).lines
            for path in ("one/other.lua", "two/one/main.lua")] == [["9"], ["0"]]


@pytest.mark.parametrize("call, cause", [
    ("'', 1", "1 to 64 bytes"), ("('x'):rep(65), 1", "1 to 64 bytes"), ("'a', print",
                                                                        "only plain data"),
    ("'a', { CreateCube() }",
     "an entity cannot be saved"), ("'a', _G", "."), ("'a', ('x'):rep(17 << 20)", "16 MB")])
def test_what_cannot_be_saved_is_refused_and_loses_nothing(scene, call, cause):
    scene.run(f"SaveData('a', 'old')\nSaveData({call})", error=f"main.lua:2: .*{cause}", args=KEPT)
    scene.run("SaveData('a', 'old')", args=KEPT)
    scene.run(f"function Update() SaveData({call}) end", error=cause, args=KEPT)
    assert scene.run("print(LoadData('a'))", args=KEPT).lines == ["old"]


@pytest.mark.parametrize("damage", [b"", b'{"format":1,"value":[1,', bytes(40), b"\xff\xfe\x01",
                                    b'{"value":1}',
                                    b'{"format":1,"value":{"$vec3":[1]}}',
                                    b'{"format":1,"value":[null]}'])
def test_a_damaged_file_is_kept_aside(scene, damage):
    scene.run(COUNT, args=KEPT)
    the_file(scene).write_bytes(damage)
    assert scene.run(args=KEPT, error="'runs' is damaged .*kept as", status=0).numbers == [[1, 1]]
    assert files(scene)["save-runs.json.damaged"] == damage
    assert scene.run(args=KEPT).numbers == [[2, 2]]


def test_a_newer_format_is_left_alone(scene):
    scene.run(COUNT, args=KEPT)
    the_file(scene).write_text('{"format":2}')
    scene.run("SaveData('runs', 1)", args=KEPT, error="format 2, from a newer version")
    assert the_file(scene).read_text() == '{"format":2}'


def test_a_failed_write_is_status_1(scene):
    scene.run(COUNT, args=("--data-dir", "main.lua"), error="the data 'runs' was not saved")


def test_a_save_in_every_frame_ends_with_the_last(scene):
    scene.run("function Update() SaveData('frame', GetFrame()) end", frames=5000, args=KEPT)
    assert scene.run("print(LoadData('frame'))", args=KEPT).lines == ["5000"]


def test_seeks_replays_and_reloads_write_nothing_and_read_what_the_run_read(scene):
    lua = COUNT + """ speed = 1
        function Update() if GetFrame() % 10 == 0 then SaveData("score", LoadData("score",
          0) + speed) end end
        function OnDestroy() SaveData("left", GetFrame()) end"""
    scene.run(lua, frames=30, args=KEPT)
    session = Session(scene, lua, args=("--no-render", "--frames", 0, *KEPT))
    session.step(25)
    before, state = files(scene), session.ask(":hash")
    assert session.do(":seek 12", "LoadData('score')", ":seek 25", ":hash") == ["4", state]
    session.touch()
    session.edit("speed = 1", "speed = 5")
    session.try_lines(":replay")
    assert session.ask("runs, LoadData('score')") == "2 13" and files(scene) == before
    assert session.do(":restart", "LoadData('left'), LoadData('score')") == ["3\t3", "25\t5"]


def test_a_replay_file_has_the_data_that_was_loaded(scene):
    lua = COUNT + " After(0.05, Restart)"
    scene.run(lua, args=KEPT)
    printed = scene.run(frames=8, args=(*KEPT, "--save-replay", "run.replay")).lines
    before = files(scene)
    assert printed == ["2\t2", "3\t3", "4\t4"]
    assert scene.command("run", "main.lua", "--no-render", "--replay", "run.replay",
                         *KEPT).lines == printed
    assert files(scene) == before


def test_deleted_names_do_not_count_towards_the_limit(scene):
    assert scene.run("""for i = 1, 1100 do SaveData("k" .. i, i) SaveData("k" .. i - 1, nil) end
        print(LoadData("k1099", 0), LoadData("k1100"))""").numbers == [[0, 1100]]


def test_a_table_is_saved_as_the_same_bytes_in_every_run(scene):
    scene.run("SaveData('t', { 5, [true] = 1, z = 2, y = 3, x = 4 })", args=["--data-dir", "data"])
    (file,) = (scene.folder / "data").glob("*/save-t.json")
    assert '["x",4,"y",3,"z",2,1,5,true,1]' in file.read_text()
