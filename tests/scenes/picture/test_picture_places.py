"""Light in rooms and streets: against Cycles, and whatever the camera or the far world does."""
import subprocess

import numpy as np
import pytest

from harness import PROGRAM, ROOT, read_png
from optics import STAGE, assert_shows

PLACES = sorted(path.stem for path in (ROOT / "tests/places").glob("*.json"))
ROOM = """
    Render.occlusion = true
    function Box(position, size, color)
      local box = CreateCube()
      box:SetTransform(position, {0, 0, 0}, size)
      box:SetColor(color or "#d0d0d0")
      box.Material.roughness, box.Material.specular = 1, 0
      return box
    end
    for side = -1, 1, 2 do
      Box({0, 1.5 + 1.6 * side, 0}, {6.4, 0.2, 6.4})
      Box({0, 1.5, 3.1 * side}, {6.4, 3, 0.2})
    end
    Box({-3.1, 1.5, 0}, {0.2, 3, 6.4})
    door = Box({3.1, 1.5, 0}, {0.2, 3, 6.4})
    camera = CreateCamera()
    camera:SetPosition(0, 1.5, 2)
"""


@pytest.mark.parametrize("name", PLACES)
def test_a_place_is_near_to_what_a_path_tracer_makes_of_it(scene, name):
    result = subprocess.run([ROOT / "tests/places/score", PROGRAM, scene.folder, name],
                            env=scene.env, capture_output=True, text=True, check=True)
    assert float(result.stdout.split()[1]) < 6


@pytest.mark.parametrize("inside", ["", "CreateSphere().Material.transmission = 1",
                                    "local s = CreateSphere() s:SetMetallic(1) s:SetRoughness(0)"])
def test_a_sealed_room_is_black_on_a_lawn_of_any_size(scene, inside):
    assert_shows(scene.render(ROOM + inside + """
        Box({0, -0.3, 0}, {1000, 0.1, 1000})
        camera:LookAt(0, 0, 0)"""), 0, tolerance=0)


def test_a_wall_keeps_its_light_as_the_camera_turns(scene):
    """Each picture has the same spot of the wall at another of its sides."""
    def spot(turn):
        picture = scene.render(ROOM + f"""
            door:SetPosition(3.1, 1.5, 2)
            camera.Camera.fov, Environment.ambient = 90, 4
            camera:SetRotation(0, {turn}, 0)""")
        x = round(32 + 32 * np.tan(np.radians(turn)))
        return picture.pixels[30:34, x - 1:x + 1, 1].mean()
    seen = [spot(turn) for turn in (-40, 0, 40)]
    assert min(seen) > 40 and np.ptp(seen) < 3


def test_a_far_thing_out_of_view_changes_nothing(scene):
    lua = 'Render.occlusion = true CreateMonkey() CreateCamera():SetPosition(0, 0, 4) '
    far = scene.render(lua + "CreateSphere():SetTransform({0, 3, 3000}, {0, 0, 0}, 0.05)")
    assert_shows(far, scene.render(lua).pixels[..., :3], tolerance=1)


def test_a_mirror_shows_the_textures_and_shadows_of_what_is_behind_the_camera(scene):
    lua = STAGE + """
        Render.occlusion = true
        local back = Wall({roughness = 1, specular = 0, tiling = 4}, 8)
        SetTransform(back, {0, 0, 8}, {-90, 0, 0}, 12)
        back:SetTexture(CreateTexture(32, 32,
          function(x) return x < 16 and "#f04020" or "#2060f0" end))
        Light("point", {intensity = 30, shadows = true}, {0, 3, 5})
        CreateCube():SetTransform({0, 2.8, 6.5}, {0, 0, 0}, 0.4)
    """
    mirrored = scene.render(lua + "Wall{metallic = 1, roughness = 0}").pixels
    direct = scene.render(lua + "SetPosition(camera, 0, 0, -5) LookAt(camera, 0, 0, 0)", msaa=4)
    assert direct.pixels[..., :3].std() > 20
    assert abs(mirrored[:, ::-1] - direct.pixels)[..., :3].mean() < 4


def test_a_film_is_the_same_in_every_run_and_does_not_flicker(scene):
    scene.write("main.lua", ROOM + """
        door:SetPosition(3.1, 1.5, 2)
        function Update() camera:SetPosition(0.002 * GetFrame(), 1.5, 2) end""")
    for folder in "ab":
        scene.command("run", "main.lua", "--headless", "--frames", 2, "--size", "64x36", "--msaa",
                      0,
                      "--record", folder, error="^recorded", status=0)
    first, second, again = (read_png(scene.folder / name)
                            for name in ("a/000001.png", "a/000002.png", "b/000002.png"))
    assert np.array_equal(second, again) and abs(first - second).mean() < 0.5


@pytest.mark.parametrize("shape", ["CreateCube()", "CreateCylinder()", "CreateSphere()"])
def test_a_room_of_one_double_sided_mesh_is_black(scene, shape):
    picture = scene.render(f"""
        Render.occlusion = true
        local room = {shape}
        room:SetScale(6, 3, 6)
        room.Material.doubleSided, room.Material.color = true, "grey"
        CreateCamera():SetTransform({{-0.5, 0, 1.8}}, {{0, -20, 0}})""", size=(96, 54))
    assert picture.pixels[..., :3].max() == 0


@pytest.mark.parametrize("height", [0, 50])
def test_fog_hides_in_a_mirror_what_it_hides_beside_it(scene, height):
    picture = scene.render(f"""
        Render.occlusion, Render.toneMap, Environment.background = true, "none", "#8090a0"
        Environment.fogColor, Environment.fogDensity = Environment.background, 0.2
        Environment.fogHeight = {height}
        local floor, tower = CreatePlane(), CreateCube()
        floor:SetScale(500)
        floor.Material.color, floor.Material.metallic, floor.Material.roughness = "white", 1, 0
        tower:SetTransform({{0, 15, -40}}, {{0, 0, 0}}, {{10, 30, 1}})
        tower:SetColor("red")
        CreateCamera():SetPosition(0, 1, 0)""")
    assert np.abs(picture.pixels[..., :3].astype(int) - (0x80, 0x90, 0xa0)).max() <= 3
