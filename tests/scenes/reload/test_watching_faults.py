"""Files that are busy, empty or missing cost the running scene nothing."""
import contextlib
import json
import threading
import time

import pytest

from console import Console, Session

COUNTING = "score = 0 CreateCube('a') function Update() score = score + 1 end\n"


@contextlib.contextmanager
def kept_busy(path, reopens):
    is_done = threading.Event()

    def write():
        with path.open("a", buffering=1) as held:
            while not is_done.wait(0.002):
                if reopens:
                    path.write_text("busy")
                else:
                    held.write("busy\n")

    writer = threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        is_done.set()
        writer.join()


@pytest.mark.parametrize("reopens", [False, True], ids=["appended", "rewritten"])
def test_a_busy_data_file_holds_up_no_save_and_is_itself_read(scene, reopens):
    lua = "print('version', {}, ReadText('feed.txt'):find('busy') ~= nil)"
    live = scene.start(lua.format(1), files={"feed.txt": "calm"})
    live.wait_for("version\t1")
    with kept_busy(scene.folder / "feed.txt", reopens):
        for version in 2, 3:
            scene.write("main.lua", lua.format(version))
            live.wait_for(f"version\t{version}")
        scene.write("main.lua", lua.format(4))
        live.wait_for("version\t4\ttrue")


def test_a_script_that_is_half_written_is_left_out_of_another_save(scene):
    live = scene.start("print(require('a'), (require('b')))",
                       files={"a.lua": "return 1", "b.lua": "return 1"})
    live.wait_for("1\t1")
    with (scene.folder / "a.lua").open("w") as slow:
        slow.write("return 2")
        slow.flush()
        scene.write("b.lua", "return 3")
        live.wait_for("1\t3")
        slow.write("0")
    live.wait_for("20\t3")
    assert live.stop().lines == ["1\t1", "1\t3", "20\t3"]


SOURCES = {
    "main.lua": COUNTING + "require('part') AttachScript(CreateCube('b'), 'own.lua') Spawn('hat')",
    "part.lua": "CreateCube('c')",
    "own.lua": "function Init(self) self.n = 0 end function Update(self) self.n = self.n + 1 end",
    "hat.template.json": json.dumps({"format": 1, "components": {"Mesh": {}}}),
    "main.scene.json": json.dumps({"format": 1, "entities": [{"name": "d"}]}),
}


@pytest.mark.parametrize("blank", [b"", b" \r\n", bytes(64), b"\xef\xbb\xbf"],
                         ids=["empty", "space", "zeros", "mark"])
@pytest.mark.parametrize("name", SOURCES)
def test_a_source_that_is_left_empty_wipes_nothing(scene, name, blank):
    s = Session(scene, None, SOURCES)
    before = s.do(":step 10", ":hash")
    scene.write(name, blank)
    out, errors = s.try_lines(":reload", ":hash")
    assert out == before and f"{name} is empty" in errors
    assert s.do(":seek 3", ":seek 10", ":hash") == before
    scene.write(name, SOURCES[name])
    assert s.do(":reload", ":hash") == before


def test_an_empty_script_holds_up_no_save_and_a_restart_takes_it(scene):
    s = Session(scene, COUNTING + "n = require('a') require('b')",
                {"a.lua": "return 1", "b.lua": "CreateCube()"})
    s.step(10)
    (scene.folder / "b.lua").write_text("")
    s.live.wait_for_error("b.lua is empty")
    scene.write("a.lua", "return 2")
    s.live.wait_for_error("reloaded")
    assert s("n, score, GetEntityCount()", ":restart", "GetEntityCount()") == ["2\t10\t2", "1"]


def test_a_script_of_only_a_comment_is_a_save(scene):
    s = Session(scene, COUNTING)
    s.save("-- Nothing.")
    assert s.ask("score, GetEntityCount()") == "nil 0"


@pytest.mark.parametrize("poll", [
    "ReadText, 'absent.txt'", "ReadJSON, 'no/folder.json'", "require, 'absent'",
    "CreateTexture, 'absent.png'", "CreateModel, 'absent.glb'", "Spawn, 'absent'",
    "ReadText, 'absent' .. GetFrame()", "ReadText, '../outside.txt'", "ReadText, 'folder'",
    "CreateTexture, 'folder/broken.png'", "CreateModel, 'folder/broken.gltf'",
    "CreateModel, 'folder/broken.obj'"])
def test_polling_a_file_that_cannot_be_had_keeps_every_frame(scene, poll):
    files = {f"folder/broken.{suffix}": "f 1 2 3" for suffix in ("png", "gltf", "obj")}
    s = Session(scene, f"function Update() assert(not pcall({poll})) end", files)
    assert s.do(":step 300", ":seek 150", "GetFrame()", ":seek 7", "GetFrame()") == ["150", "7"]


POLLING = """
    seen = 0
    function Update() if pcall(ReadText, "late.txt") then seen = seen + 1 end end
"""


@pytest.mark.parametrize("contents", ["here", ""])
@pytest.mark.parametrize("args", [(), ("--frames", 0)], ids=["watched", "batch"])
def test_a_polled_file_is_found_at_once_and_the_past_stays_without_it(scene, args, contents):
    console = Console(scene, POLLING, args=("--no-render", *args))
    console(":step 100")
    (scene.folder / "late.txt").write_text(contents)
    assert console(":step 10", "seen") == ["10"]
    assert console(":seek 50", "seen", ":seek 105", "seen") == ["0", "5"]


@pytest.mark.parametrize("args", [(), ("--frames", 10**12)], ids=["watched", "batch"])
def test_a_playing_scene_finds_a_polled_file(scene, args):
    live = scene.start("""
        function Update()
          if GetFrame() == 3 then print("polling") end
          if pcall(ReadText, "new/late.txt") then Quit(7) end
        end
    """, args=("--no-render", *args))
    live.wait_for("polling")
    time.sleep(0.05)
    scene.write("new/late.txt", "here")
    live.finish(7)
