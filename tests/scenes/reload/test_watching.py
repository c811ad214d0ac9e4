"""Every way of saving a file is seen, as one reload, and never half way."""
import json
import os
import shutil
import time

import pytest
from PIL import Image

from console import Session
from harness import PROGRAM, ROOT, Live, read_png


def script(word):
    return f'keep = CreateCube()\nfunction OnReload() print("{word}", keep) end\nprint("up")\n'


def in_place(path, text):
    path.write_text(text)


def by_rename(path, text):
    path.with_suffix(".tmp").write_text(text)
    path.with_suffix(".tmp").replace(path)


def keeping_a_backup(path, text):
    path.rename(path.with_suffix(".lua~"))
    time.sleep(0.1)
    path.write_text(text)


def delete_then_create(path, text):
    path.unlink()
    time.sleep(0.3)
    path.write_text(text)


def truncate_then_write(path, text):
    path.write_text("")
    time.sleep(0.3)
    path.write_text(text)


def slowly(path, text):
    with path.open("w") as file:
        for line in text.splitlines(keepends=True):
            file.write(line)
            file.flush()
            time.sleep(0.1)


def with_the_same_size_and_time(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def in_a_replaced_folder(path, text):
    other = path.parent.with_name("other")
    other.mkdir()
    (other / path.name).write_text(text)
    shutil.rmtree(path.parent)
    other.rename(path.parent)


@pytest.mark.parametrize("save", [
    in_place, by_rename, keeping_a_backup, delete_then_create, truncate_then_write, slowly,
    with_the_same_size_and_time, in_a_replaced_folder])
def test_each_way_of_saving_is_one_reload(scene, save):
    path = scene.write("my scène/main.lua", script("one"))
    live = scene.start(path=path)
    live.wait_for("up")
    for word in ("two", "six"):
        save(path, script(word))
        live.wait_for(word)
        live.wait_for_error("reloaded")
    result = live.stop()
    assert result.lines == ["up", "up", "two\tEntity(1:1)", "up", "six\tEntity(1:1)"]
    assert result.stderr == "reloaded main.lua: changed OnReload\n" * 2


def test_files_saved_together_are_one_reload(scene):
    live = scene.start('print(require("a") + require("b"))',
                       files={"a.lua": "return 1", "b.lua": "return 2"})
    live.wait_for("3")
    with (scene.folder / "a.lua").open("w") as a:
        a.write("return 10")
        a.flush()
        scene.write("b.lua", "return 20")
    live.wait_for("30")
    assert live.stop().lines == ["3", "30"]


def test_a_bad_save_that_reload_has_tried_is_not_tried_again(scene):
    s = Session(scene, "x = 1")
    first = s.bad_edit("x = 1", "error('no')")
    time.sleep(0.4)
    assert "main.lua:1: no" in first and s.do("x") == ["1"]


def test_a_data_file_that_stays_empty_is_loaded_in_the_end(scene):
    live = scene.start('print(#ReadText("a.txt"))', files={"a.txt": "1"})
    live.wait_for("1")
    (scene.folder / "a.txt").write_text("")
    live.wait_for("0")


def test_a_file_that_was_missing_and_then_broken_is_still_watched(scene):
    live = scene.start('print("up")')
    live.wait_for("up")
    scene.write("main.lua", 'print(require("new.thing"))')
    live.wait_for_error("new/thing.lua': no such file")
    scene.write("new/thing.lua", "return 1 +")
    live.wait_for_error("new/thing.lua:1:")
    scene.write("new/thing.lua", "return 42")
    live.wait_for("42")


def test_a_scenes_own_file_takes_over_from_a_shipped_one(scene):
    live = scene.start('print(type(require("noise")))')
    live.wait_for("table")
    scene.write("noise.lua", "return 1")
    live.wait_for("number")


FLAT = """
    local cube = CreateCube()
    cube.Material.unlit = true
    SetTexture(cube, "paint.png")
"""
DRAWN = ["--headless", "--size", "320x240", "--msaa", 0]


def shoot(s):
    s.do(":screenshot shot.png")
    return read_png(s.scene.folder / "shot.png")


def test_a_texture_reloads_and_a_broken_one_keeps_the_old(scene):
    Image.new("RGB", (2, 2), (255, 0, 0)).save(scene.folder / "paint.png")
    s = Session(scene, FLAT, args=DRAWN)
    clean = shoot(s)
    Image.new("RGB", (2, 2), (0, 255, 0)).save(scene.folder / "paint.png")
    s.live.wait_for_error("reloaded")
    assert tuple(shoot(s)[170, 160]) == (0, 255, 0, 255)
    scene.write("paint.png", b"not a picture")
    assert "paint.png" in s.try_lines(":reload")[1]
    s.try_lines(":screenshot shot.png")
    shown = read_png(scene.folder / "shot.png")
    assert tuple(shown[170, 160]) == (0, 255, 0, 255)
    assert (shown[12, 20] != clean[12, 20]).any()  # The error's card.
    Image.new("RGB", (2, 2), (255, 0, 0)).save(scene.folder / "paint.png")
    s.try_lines(":reload")
    assert (shoot(s) == clean).all()


def test_a_shader_reloads_and_a_broken_one_keeps_the_old_program(scene):
    home = scene.folder / "installed"
    shutil.copytree(ROOT / "shaders", home / "share/orrery/shaders")
    for name in ("assets", "scripts", "fonts"):
        (home / "share/orrery" / name).symlink_to(PROGRAM.parent / "share/orrery" / name)
    shutil.copy(PROGRAM, home / "orrery")
    scene.write("main.lua", "CreateCube().Material.unlit = true\nprint('up')")
    live = Live([home / "orrery", "main.lua", *map(str, DRAWN), "--console", "--paused"],
                scene.folder, scene.env)

    def centre():
        live.send(":screenshot shot.png\nprint('shot')")
        live.wait_for("shot")
        return tuple(read_png(scene.folder / "shot.png")[170, 160])

    try:
        assert centre() == (255, 255, 255, 255)
        main, included = (home / "share/orrery/shaders" / n
                          for n in ("mesh/mesh.frag", "lib/display.glsl"))
        assert "finish_unlit(color)" in main.read_text()
        main.write_text(main.read_text().replace("finish_unlit(color)",
                                                 "finish_unlit(color * vec4(1, 0, 1, 1))"))
        live.wait_for_error("reloaded the shaders")
        assert centre() == (255, 0, 255, 255)
        good = included.read_text()
        included.write_text(good + "this is no GLSL;\n")
        live.wait_for_error(rf"shaders/lib/display\.glsl:{len(good.splitlines()) + 1}:")
        assert centre() == (255, 0, 255, 255)
        live.send("CreateSphere():SetEmissive(1, 1, 1)")  # A variant that was never built.
        centre()
        live.finish()
    finally:
        live.stop()


CHURN = """
    local tint = CreateTexture(4, 4, function(x) return x / 4, VERSION / 1000, 0 end)
    for i = 1, 20 + VERSION % 2 do
      local cube = CreateCube()
      SetTexture(cube, tint)
      AttachScript(cube, "tick.lua")
    end
    CreateMesh{positions = {0, 0, 0, 1, 0, 0, 0, VERSION + 1, 0}}
    fired = 0
    Every(0, function() fired = fired + 1 end)
    After(0, function() AttachScript(CreateSphere(), "tick.lua") end)
"""
TICK = """
    function Init(self)
      CreateCone():SetParent(self.entity)
      Every(0, function() GetSceneScript().fired = GetSceneScript().fired + 1 end)
    end
"""


def resident_mb(process):
    with open(f"/proc/{process.pid}/status") as status:
        return int(status.read().split("VmRSS:")[1].split()[0]) / 1024


def test_a_thousand_reloads_leave_everything_flat(scene):
    scene.env["ASAN_OPTIONS"] = scene.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"

    def run(reloads):
        s = Session(scene, CHURN.replace("VERSION", "0"), {"tick.lua": TICK},
                    args=["--headless", "--size", "16x16", "--msaa", 0, "--stats", "stats.json"])
        sizes = []
        for version in range(1, reloads + 1):
            scene.write("main.lua", CHURN.replace("VERSION", str(version)))
            s.do(":reload", ":step 1", *[":screenshot shot.png"] * (version % 10 == 0))
            if version in (reloads // 5, reloads):
                sizes.append((resident_mb(s.live.process),
                              s.number("collectgarbage() * 0 + collectgarbage('count')")))
        s.do("fired = 0", ":step 1", ":screenshot shot.png")
        counts = s.ask("GetEntityCount(), fired")
        s.live.finish()
        return counts, json.loads((scene.folder / "stats.json").read_text())["gl_objects"], sizes

    few, many = run(10), run(1000)
    assert many[:2] == few[:2] and few[0] == "43 22"
    (early_rss, early_heap), (late_rss, late_heap) = many[2]
    assert late_rss - early_rss < 4 and late_heap - early_heap < 16
