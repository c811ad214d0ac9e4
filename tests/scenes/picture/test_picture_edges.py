"""Alpha at every distance, round shapes, smooth gradients, and clicks on what is seen."""
import numpy as np
import pytest

from console import Session
from optics import STAGE, assert_shows, to_bytes, to_linear

FENCE = STAGE + """
    Wall{unlit = true, alphaMode = "%s", tiling = %d, colorMap = CreateTexture(64, 64, function(x)
      if x %% 16 < 4 then return 0, 1, 0, 1 end
      return 1, 0, 1, 0
    end)}
"""


@pytest.mark.parametrize("mode, msaa", [("mask", 0), ("mask", 4), ("blend", 0)])
@pytest.mark.parametrize("tiling", [1, 3, 40])
def test_a_fence_covers_its_share_at_any_distance_and_its_unseen_colour_never_shows(scene, mode,
                                                                                    msaa, tiling):
    light = to_linear(scene.render(FENCE % (mode, tiling), msaa=msaa).pixels / 255)
    assert light[..., 1].mean() == pytest.approx(0.25, abs=0.03)
    assert light[..., [0, 2]].max() == 0


def test_a_cut_outs_edge_is_antialiased(scene):
    green = scene.render(FENCE % ("mask", 1) + "camera:SetRotation(0, 0, 20)", size=(128, 128),
                         msaa=4).pixels[..., 1]
    assert ((green > 40) & (green < 240)).mean() > 0.04


def test_soft_alpha_above_the_cut_off_stays_solid_far_away(scene):
    picture = scene.render(STAGE + """
        Wall{unlit = true, alphaMode = "mask", tiling = 40,
             colorMap = CreateTexture(16, 16, function(x) return 1, 1, 1, 0.6 + x / 100 end)}
    """, msaa=4)
    assert_shows(picture, 255)


@pytest.mark.parametrize("alpha", [1, 0.5])
@pytest.mark.parametrize("turn", [0, 180])
def test_a_blended_mesh_shows_its_near_side_over_its_far_one(scene, alpha, turn):
    picture = scene.render(STAGE + f"""
        local positions, colors = {{}}, {{}}
        for z = 1, -1, -2 do
          for _, corner in ipairs{{{{-9, -9}}, {{9, -9}}, {{0, 9}}}} do
            positions[#positions + 1] = {{corner[1], corner[2], z}}
            colors[#colors + 1] = z > 0 and "#00ff00" or "#ff0000"
          end
        end
        local sheets = CreateMesh{{positions = positions, colors = colors}}
        Set(sheets.Material, {{unlit = true, alphaMode = "blend", doubleSided = true,
          color = {{1, 1, 1, {alpha}}}}})
        SetRotation(sheets, 0, {turn}, 0)""")
    near, far = alpha, alpha * (1 - alpha)
    assert_shows(picture, to_bytes(np.array([near, far, 0] if turn else [far, near, 0])))


def test_clear_glass_lets_a_transparent_background_through(scene):
    picture = scene.render(STAGE + """
        Environment.background, Environment.ambient = {0, 0, 0, 0}, 0.5
        Wall{transmission = 1, roughness = 0}""")
    assert picture.centre[3] == pytest.approx(0.04 * 255, abs=3)


@pytest.mark.parametrize("shape", ["Cylinder", "Sphere", "Cone"])
def test_a_large_primitive_is_round(scene, shape):
    picture = scene.render(STAGE + f"""
        camera.Camera.orthoHeight = 1
        local shape = Create{shape}()
        shape.Material.unlit = true
        SetRotation(shape, 90, 0, 0)""", size=(1024, 1024))
    radii = np.hypot(*(np.indices((1024, 1024)) - 511.5))
    assert radii[picture.pixels[..., 0] == 0].min() > 511.3


def test_a_dim_gradient_has_no_bands(scene):
    picture = scene.render(STAGE + """
        Wall{roughness = 1, specular = 0}
        Light("point", {intensity = 60}, {-30, 0, 25})""", size=(128, 128))
    columns = picture.pixels[56:72, :, 1].mean(axis=0)
    assert np.ptp(columns) > 3 and abs(np.diff(columns)).max() < 0.5


def test_far_water_does_not_sparkle(scene):
    far = scene.render("""
        Environment.map, Environment.skybox = "environments/sunset.hdr", true
        local water = CreatePlane()
        water:SetScale(600)
        water.Material.shader = "shaders/water.glsl"
        CreateCamera():SetPosition(0, 4, 0)""", size=(128, 128)).pixels[68:80, :, 1]
    assert abs(np.diff(far, axis=1)).mean() < 1.5


@pytest.mark.parametrize("card, expected", [
    ("", "card"), ("camera.Camera.near = 4", "back"), ("camera.Camera.far = 2", None),
    ("camera.Camera.near, camera.Camera.orthoHeight = 4, 3", "back"),
    ('Set(card.Material, {alphaMode = "blend", color = {1, 1, 1, 0.3}})', "card"),
    ('Set(card.Material, {alphaMode = "blend", color = {1, 1, 1, 0}})', "back"),
    ('Set(card.Material, {alphaMode = "mask", colorMap = hole})', "back"),
    ("card.Material.colorMap = hole", "card")])
def test_a_click_meets_what_the_picture_shows(scene, card, expected):
    s = Session(scene, STAGE + f"""
        local hole = CreateTexture(3, 3, function(x, y) return 1, 1, 1, x * y == 1 and 0 or 1 end)
        local card, back = Wall({{}}, 2), Wall()
        {card}
        function OnClick(hit) print(hit.entity == card and "card" or "back") end""")
    assert s.do(":mouse 640 360", ":button left down", ":button left up",
                ":step 2") == [expected] * bool(expected)
