"""What a window gives up for its frame rate, and how it rests."""
import json
import time
from pathlib import Path

import numpy as np
import pytest

from harness import read_png
from ui.desktop import Window

SIZE = (600, 450)
NEVER_REACHED = 1000
# Its text is on a plain background, above all else.
LIT = """
    Environment.skybox, Environment.background = false, "#102030"
    Render.focus, Render.focusRadius = {0, 0.8, 0}, 1.5
    SetTransform(CreatePlane(), {0, -0.5, 0}, {0, 0, 0}, 3)
    local sun = CreateLight("directional")
    sun:SetRotation(-50, 30, 0)
    sun.Light.shadows = true
    monkey = CreateMonkey()
    monkey:SetRotationSpeed(90)
    monkey.Material.shader = "dim.glsl"
    local unseen = CreateCube()
    unseen.Mesh.visible = false
    unseen:SetRotationSpeed(90)
    function Update() DrawText("Small print stays sharp", 4, 4) end
"""
TEXT = np.s_[:30, :250]


@pytest.fixture(autouse=True)
def shader(scene):
    scene.write("dim.glsl", "void surface(inout Surface s) { s.color *= 0.8; } // All the time.")


def open_window(scene, desktop, min_fps, *args, lua=LIT):
    live = scene.start(lua, args=["--size", "{}x{}".format(*SIZE), "--min-fps", min_fps,
                                  "--console", "--stats", "window.json", *args])
    return Window(desktop, live)


def play(window, frames):
    window.live.converse(f"last = GetFrame() + {frames}")
    window.wait_until(lambda: window.live.converse("GetFrame() >= last") == ["true"], "it has run")


def scale_at_end(scene, window):
    window.live.finish()
    return json.loads((scene.folder / "window.json").read_text())["scale"]


def full_picture(scene, lua):
    scene.write("still.lua", LIT + lua)
    return scene.render(path="still.lua", size=SIZE, msaa=4).pixels[..., :3]


def stop_monkey(window):
    window.live.converse("monkey:SetRotationSpeed(0) monkey:SetRotation(0, 0, 0)")


def wait_for_picture(window, expected):
    window.wait_to_show(lambda pixels: np.array_equal(pixels, expected), "the full picture")


def drawing_time(window):
    """The clock ticks that llvmpipe's threads have used."""
    threads = Path(f"/proc/{window.live.process.pid}/task")
    stats = [path.read_text() for path in threads.glob("*/stat")]
    ticks = [sum(map(int, stat.split()[13:15])) for stat in stats if "(llvmpipe" in stat]
    assert ticks
    return sum(ticks)


def test_a_slow_window_scales_the_scene_but_not_text_or_what_scripts_see(scene, desktop):
    window = open_window(scene, desktop, NEVER_REACHED)
    play(window, 300)
    assert np.abs(window.pixels()[TEXT] - full_picture(scene, "")[TEXT]).max() <= 1
    window.at(500, 400)
    window.wait_until(lambda: window.live.converse("print(GetMouse())") == ["500.0\t400.0"],
                      "it moves")
    assert window.live.converse("print(GetWindowSize())") == ["{}\t{}".format(*SIZE)]
    assert scale_at_end(scene, window)["median"] == pytest.approx(1 / 3, abs=0.005)


def test_a_count_of_samples_that_the_driver_rounds_up_is_resolved_whole(scene):
    two, four = (scene.render(LIT, msaa=msaa).pixels for msaa in (2, 4))  # llvmpipe has only 4.
    assert np.array_equal(two, four)


def test_a_rate_of_zero_gives_up_nothing(scene, desktop):
    window = open_window(scene, desktop, 0, "--size", "800x600")
    play(window, 20)
    assert scale_at_end(scene, window) == {"median": 1, "p99": 1}


def test_a_batch_gives_up_nothing(scene, desktop):
    expected = scene.render(LIT, size=SIZE, msaa=4, frames=20).pixels
    scene.command("main.lua", "--size", "{}x{}".format(*SIZE), "--frames", 20, "--min-fps",
                  NEVER_REACHED, "--screenshot", "batch.png", "--stats", "batch.json")
    assert np.array_equal(read_png(scene.folder / "batch.png"), expected)
    assert json.loads((scene.folder / "batch.json").read_text())["scale"]["median"] == 1


def test_a_screenshot_of_a_slow_window_is_at_full_quality(scene, desktop):
    window = open_window(scene, desktop, NEVER_REACHED, "--screenshot", "last.png")
    play(window, 60)
    window.live.converse("function LateUpdate() monkey:SetRotation(0, 0, 0) Quit() end")
    window.live.process.wait()
    assert np.array_equal(read_png(scene.folder / "last.png")[..., :3],
                          full_picture(scene, "monkey:SetRotationSpeed(0)"))


@pytest.mark.parametrize("is_paused", [False, True])
def test_a_still_picture_is_drawn_in_full_and_then_not_at_all(scene, desktop, is_paused):
    window = open_window(scene, desktop, NEVER_REACHED)
    play(window, 60)
    stop_monkey(window)
    if is_paused:
        window.live.converse(":pause")
    expected = full_picture(scene, "monkey:SetRotationSpeed(0)")
    above_bar = np.s_[:-80]
    window.wait_to_show(lambda pixels: np.array_equal(pixels[above_bar], expected[above_bar]),
                        "all")

    def rests():
        before = drawing_time(window)
        time.sleep(1)
        return drawing_time(window) == before

    window.wait_until(rests, "it draws nothing")
    window.live.converse('monkey:SetColor("#ff0000")')
    expected = full_picture(scene, 'monkey:SetRotationSpeed(0) monkey:SetColor("#ff0000")')
    window.wait_to_show(lambda pixels: np.array_equal(pixels[above_bar], expected[above_bar]),
                        "red")


def test_shaders_and_levels_made_in_the_background_end_in_the_same_picture(scene, desktop):
    change = """
        monkey.Material.clearcoat, Environment.fogDensity, Render.bloom = 1, 0.05, 0.5
        local small = CreateMonkey() small:SetScale(0.1) small:SetPosition(1, 0, 0)
    """.replace("\n", " ")
    scene.env["MESA_SHADER_CACHE_DIR"] = str(scene.folder / "cold")
    window = open_window(scene, desktop, 30)
    play(window, 10)
    stop_monkey(window)
    window.live.converse(change)
    wait_for_picture(window, full_picture(scene, "monkey:SetRotationSpeed(0)" + change))


@pytest.mark.parametrize("glsl", ["nil", "'dim.glsl'"])
def test_a_matt_mesh_stays_in_view_when_it_is_polished(scene, desktop, glsl):
    scene.env["MESA_SHADER_CACHE_DIR"] = str(scene.folder / "cold")
    live = scene.start(f"""
        Environment.background, Render.focusRadius = 'blue', 0.5
        look = CreateCube().Material
        look.color, look.roughness, look.shader = 'red', 1, {glsl}
    """, args=["--size", "160x120", "--console", "--min-fps", 0])
    window = Window(desktop, live)
    window.wait_to_show(lambda pixels: pixels[60, 80, 0] > 100, "the red cube")
    live.send("look.color, look.roughness = 'lime', 0.5")
    first = window.wait_to_show(lambda pixels: pixels[60, 80, 0] <= 100, "the change")
    assert first[60, 80, 1] > 100


def test_a_level_after_a_menu_is_never_black(scene, desktop):
    scene.env["MESA_SHADER_CACHE_DIR"] = str(scene.folder / "cold")
    live = scene.start("Environment.background = 'blue' Render.focusRadius = 0.5",
                       args=["--size", "160x120", "--console"])
    window = Window(desktop, live)
    window.wait_to_show(lambda pixels: (pixels == (0, 0, 255)).all(), "the menu")
    live.send("CreateCube() CreateLight('directional').Light.shadows = true")
    first = window.wait_to_show(lambda pixels: tuple(pixels[60, 80]) != (0, 0, 255), "the level")
    assert first[60, 80].min() > 60


def test_the_projection_may_change_before_its_shaders_are_ready(scene, desktop):
    scene.env["MESA_SHADER_CACHE_DIR"] = str(scene.folder / "cold")
    live = scene.start("CreateCube() camera = CreateCamera() camera:SetPosition(0, 0, 9)",
                       args=["--size", "160x120", "--console"])
    window = Window(desktop, live)
    window.wait_to_show(lambda pixels: pixels[60, 80].min() > 60, "the cube")
    live.converse("camera.Camera.orthoHeight = 0.5")
    window.wait_to_show(lambda pixels: pixels.min() > 60, "nothing but the cube")


@pytest.mark.parametrize("maps", [("sky", "default"), ("default", "sky")])
def test_the_kind_of_environment_may_change_before_its_shaders_are_ready(scene, desktop, maps):
    scene.env["MESA_SHADER_CACHE_DIR"] = str(scene.folder / "cold")
    lua = 'cube = CreateCube() CreateCamera():SetPosition(0, 0, 3) Environment.map = "%s"'
    live = scene.start(lua % maps[0], args=["--size", "160x120", "--console"])
    window = Window(desktop, live)
    window.wait_to_show(lambda pixels: pixels[60, 80].min() > 60, "the cube")
    live.converse(f'Environment.map = "{maps[1]}" cube:SetColor("red")')
    window.wait_to_show(lambda pixels: pixels[60, 80, 0] > 60 > pixels[60, 80, 2], "a red cube")
    assert live.converse("print(1 + 1)") == ["2"]


@pytest.mark.parametrize("count, change", [(4, "Lamp()"), (5, "last:Destroy()")])
def test_lamps_stay_lit_while_their_number_crosses_four(scene, desktop, count, change):
    scene.env["MESA_SHADER_CACHE_DIR"] = str(scene.folder / "cold")
    live = scene.start(f"""
        Environment.intensity, Environment.background = 0, "black"
        CreateCamera():SetPosition(0, 0, 3)
        cube = CreateCube() cube:SetColor("red")
        function Lamp()
          last = CreateLight("point") last:SetPosition(1, 1, 2.5)
          last.Light.range, last.Light.intensity = 10, 4
        end
        for _ = 1, {count} do Lamp() end
    """, args=["--size", "160x120", "--console", "--min-fps", 0])
    window = Window(desktop, live)
    window.wait_to_show(lambda pixels: pixels[60, 80, 0] > 100, "the red cube")
    live.send(change + ' cube:SetColor("lime")')
    first = window.wait_to_show(lambda pixels: pixels[60, 80, 0] <= 100, "the change")
    assert first[60, 80, 1] > 100
