"""Windows with an empty shader cache. Mesa keeps a file there for each thing that it compiles."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ui.desktop import Window

SIZE = (200, 150)
ARGS = ["--size", "{}x{}".format(*SIZE), "--console", "--mute"]
ROOM = """
    CreateCamera():SetPosition(0, 0, 4)
    local sun = CreateLight("directional")
    sun:SetRotation(-50, 30, 0)
    sun.Light.shadows = true
    function Ball(x, look)
      local ball = CreateSphere()
      ball:SetPosition(x, 0, 0)
      for name, value in pairs(look) do ball.Material[name] = value end
      return ball
    end
    function Paint() return CreateTexture("paint.png") end
    function Lamps()
      for i = 1, 8 do
        local lamp = CreateLight("point")
        lamp:SetPosition(i - 4, 1, 1)
        lamp.Light.range = 3
      end
    end
"""


@pytest.fixture(autouse=True)
def paint(scene):
    Image.new("RGB", (4, 4), "orange").save(scene.folder / "paint.png")


def empty_cache(scene, name):
    """Has the runs that follow use it. Returns a function that lists what they have compiled."""
    folder = scene.folder / name
    scene.env.update(MESA_SHADER_CACHE_DIR=str(folder), MESA_DISK_CACHE_MULTI_FILE="1")

    def compiled():
        files = {path.relative_to(folder) for path in folder.glob("*/??/*") if not path.suffix}
        assert files
        return files
    return compiled


def finish_writing(window):
    """Ends it once Mesa's threads for the cache, which get the least priority, are idle."""
    def states():
        stats = Path(f"/proc/{window.live.process.pid}/task").glob("*/stat")
        return {text.split()[2] for path in stats if "disk$" in (text := path.read_text())}
    window.wait_until(lambda: states() == {"S"}, "the cache is written")
    window.live.send("Quit()")
    window.live.finish()


def run_batch(scene, desktop, lua):
    """It compiles just what it draws with."""
    window = Window(desktop, scene.start(ROOM + lua, args=[*ARGS, "--frames", 10 ** 6]))
    window.wait_until(lambda: window.live.converse("GetFrame() > 3") == ["true"], "it has run")
    finish_writing(window)


def test_a_shader_is_compiled_once_whatever_was_drawn_before_it(scene, desktop):
    compiled = empty_cache(scene, "cache")
    plain, painted = "Ball(1, {metallic = 1}) ", "Ball(-1, {}):SetTexture(Paint()) "
    run_batch(scene, desktop, plain)
    run_batch(scene, desktop, painted)
    apart = compiled()
    run_batch(scene, desktop, plain + painted)
    assert compiled() == apart


@pytest.mark.parametrize("change", ["Ball(1, {clearcoat = 1})", "Lamps()",
                                    "Ball(1, {}):SetTexture(Paint())"])
def test_what_the_background_has_compiled_is_not_compiled_again(scene, desktop, change):
    lua = "Ball(-1, {}) "
    expected = scene.render(ROOM + lua + change, size=SIZE, msaa=4).pixels[..., :3]
    needed = empty_cache(scene, "batches")
    run_batch(scene, desktop, lua)
    run_batch(scene, desktop, lua + change)

    compiled = empty_cache(scene, "window")
    window = Window(desktop, scene.start(ROOM + lua, args=[*ARGS, "--min-fps", 0]))
    window.wait_to_show(lambda pixels: pixels.max() > 100, "the ball")
    window.live.converse(change)
    window.wait_to_show(lambda pixels: np.array_equal(pixels, expected), "the change")
    finish_writing(window)
    assert compiled() <= needed()


def test_the_first_picture_lacks_no_mesh_though_its_shaders_are_made_side_by_side(scene, desktop):
    scene.write("dim.glsl", "void surface(inout Surface s) { s.color *= 0.8; }")
    lua = ROOM + """
        Environment.background = "blue"
        for i, look in ipairs {{clearcoat = 1}, {metallic = 1}, {sheenColor = "red"},
                               {shader = "dim.glsl"}} do Ball(i * 1.1 - 2.7, look) end
    """
    expected = scene.render(lua, size=SIZE, msaa=4).pixels[..., :3]
    empty_cache(scene, "window")
    window = Window(desktop, scene.start(lua, args=[*ARGS, "--min-fps", 0]))
    first = window.wait_to_show(lambda pixels: pixels[0, 0, 2] > 200, "the background")
    assert np.array_equal(first, expected)


def test_a_view_texture_ends_at_full_quality(scene, desktop):
    lua = ROOM + """
        Ball(0, {})
        local above = CreateCamera()
        above:SetPosition(0, 2, 1)
        above:LookAt(0, 0, 0)
        SetActiveCamera(nil)
        local map = CreateViewTexture(above, 60, 60)
        function Update() DrawImage(map, 4, 4) end
    """
    expected = scene.render(lua, size=SIZE, msaa=4).pixels[..., :3]
    empty_cache(scene, "window")
    window = Window(desktop, scene.start(lua, args=ARGS))
    window.wait_to_show(lambda pixels: np.array_equal(pixels, expected), "the full picture")


def test_a_mesh_with_a_new_layer_is_drawn_plainly_meanwhile(scene, desktop):
    empty_cache(scene, "window")
    lua = ROOM + "Environment.background = 'blue' old = Ball(0, {color = 'red'})"
    window = Window(desktop, scene.start(lua, args=[*ARGS, "--min-fps", 0]))
    window.wait_to_show(lambda pixels: pixels[75, 100, 0] > 100, "the red ball")
    window.live.send("old:Destroy() Ball(0, {color = 'lime', clearcoat = 1})")
    first = window.wait_to_show(lambda pixels: pixels[75, 100, 0] <= 100, "the change")
    assert first[75, 100, 1] > 100


def test_a_mesh_stays_in_view_while_its_broken_shader_is_mended(scene, desktop):
    empty_cache(scene, "window")
    scene.write("look.glsl", "void surface(inout Surface s) { s.color = oops; }")
    lua = ROOM + "Environment.background = 'blue' Ball(0, {color = 'red', shader = 'look.glsl'})"
    args = [*ARGS, "--min-fps", 0, "--size", "500x400"]  # With room under the notice.
    window = Window(desktop, scene.start(lua, args=args))
    window.wait_to_show(lambda pixels: pixels[200, 250, 0] > 100, "the plain ball")
    scene.write("look.glsl", "void surface(inout Surface s) { s.color = vec3(0, 1, 0); }")
    first = window.wait_to_show(lambda pixels: pixels[200, 250, 0] <= 100, "the change")
    assert first[200, 250, 1] > 100


def test_a_side_that_is_a_power_of_two_ends_at_full_size(scene, desktop):
    lua = ROOM + "Ball(0, {}) Render.bloom = 0.3"
    expected = scene.render(lua, size=(256, 128), msaa=4).pixels[..., :3]
    empty_cache(scene, "window")
    window = Window(desktop, scene.start(lua, args=[*ARGS, "--size", "256x128"]))
    window.wait_to_show(lambda pixels: np.array_equal(pixels, expected), "the full picture")
