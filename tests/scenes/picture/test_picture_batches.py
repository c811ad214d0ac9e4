"""Instancing, culling, and pictures that do not depend on what came before."""
import numpy as np
import pytest

from optics import STAGE, VIEW_HEIGHT, assert_shows, png, reflected, to_bytes, wall_points


def test_10000_different_meshes_take_one_draw_and_keep_their_own_materials(scene):
    picture = scene.render(STAGE + f"""
        Light("directional", {{intensity = 1}}, {{1, 2, 3}})
        local cell = {VIEW_HEIGHT} / 100
        for i = 0, 9999 do
          local x, y = i % 100, i // 100
          local wall = Wall{{color = {{x / 99, y / 99, 1}}, roughness = 0.3 + i % 7 / 10,
                            metallic = i % 3 / 2, emissive = {{1, 1, 1}},
                            emissiveStrength = i % 2 / 10}}
          SetPosition(wall, (x - 49.5) * cell, (49.5 - y) * cell, 0)
          SetScale(wall, cell)
        end""", size=(100, 100))
    i = np.arange(10000).reshape(100, 100, 1)
    color = np.dstack([i % 100 / 99, i // 100 / 99, i * 0 + 1])
    light = reflected(wall_points(100), (1, 2, 3), color, 0.3 + i % 7 / 10, i % 3 / 2)
    assert_shows(picture, to_bytes(light + i % 2 / 10))
    assert (picture.stats["draw_calls"], picture.stats["triangles"]) == (1, 20000)


def test_only_meshes_that_may_be_seen_are_drawn(scene):
    picture = scene.render(STAGE + """
        camera.Camera.far = 50
        for _, at in ipairs{{9, 0, 0}, {-9, 0, 0}, {0, 9, 0}, {0, -9, 0}, {0, 0, 9}, {0, 0, -60}} do
          SetPosition(CreateCube(), at)
        end
        CreateCube().Mesh.visible = false
        local beam = CreateCube() -- Its centre is far out of sight.
        SetTransform(beam, {20, 0, 0}, {0, 0, 90}, {1, 41, 1})
        beam.Material.unlit = true""")
    assert picture.stats["triangles"] == 12
    assert picture.centre == (255, 255, 255, 255)


def test_meshes_with_the_same_texture_share_a_draw(scene):
    picture = scene.render(STAGE + f"""
        for i = 0, 7 do
          local wall = Wall{{unlit = true}}
          SetPosition(wall, (i - 3.5) * {VIEW_HEIGHT} / 8, 0, 0)
          SetScale(wall, {VIEW_HEIGHT} / 8, 1, 4)
          SetTexture(wall, i % 2 == 0 and "dark.png" or "light.png")
        end""", files={"dark.png": png([[50]]), "light.png": png([[200]])})
    assert picture.pixels[32, 4::8, 0].tolist() == [50, 200] * 4
    assert picture.stats["draw_calls"] == 2


def test_ties_go_to_the_newest_however_the_pools_were_shuffled(scene):
    lua = STAGE + """
        local litter = {}
        local function Drop() for _ = 1, %d do litter[#litter + 1] = Wall() end end
        Drop()
        for i = 1, 6 do
          Wall{unlit = true, color = {0, 0, i / 6}}
          Wall({unlit = true, alphaMode = "blend", color = {i %% 2, 1 - i %% 2, 0, 0.25}}, 1)
          Drop()
        end
        function Update()
          while #litter > 0 do Destroy(table.remove(litter, 1)) end
        end"""
    light = np.array([0.0, 0, 1])
    for i in range(1, 7):
        light = 0.75 * light + 0.25 * np.array([i % 2, 1 - i % 2, 0])
    clean = scene.render(lua % 0)
    assert_shows(clean, to_bytes(light), 2)
    assert (scene.render(lua % 3, frames=2).pixels == clean.pixels).all()


@pytest.mark.parametrize("setting", ["", "Render.occlusion = true", "ball.Material.metallic = 1",
                                     "ball.Material.clearcoat = 1",
                                     "ball.Material.transmission = 1",
                                     "ball.Material.shader = 'polish.glsl'",
                                     "ball.Material.roughnessMap = CreateTexture(1, 1, grey)"])
def test_the_shader_for_a_roughness_of_1_shows_what_the_general_one_does(scene, setting):
    scene.write("polish.glsl", "void surface(inout Surface s) { s.roughness *= 0.2; }")
    matt, general = (scene.render(f"""
        Environment.map = "environments/sunset.hdr"
        CreateLight("directional"):SetRotation(-30, 40, 0)
        local ball, grey = CreateSphere(), function() return 0.2, 0.2, 0.2 end
        ball.Material.color, ball.Material.roughness = "#804020", {roughness}
        {setting}""", size=(48, 48)).pixels.astype(int) for roughness in (1, 0.9999))
    assert np.abs(matt - general).max() <= 1
