"""Orthographic views, depth of field, samples, the physical sky, and lights that have a size."""
import numpy as np
import pytest

from harness import read_png
from optics import FOV, STAGE, VIEW_HEIGHT, assert_shows, to_bytes, to_linear

EDGE = STAGE + "SetPosition(Wall({unlit = true}), 1.8199, 0, 0) "  # White on the right half.


def light_of(picture):
    return to_linear(picture.pixels[..., 1] / 255)


def blur_radius(row):
    """Of the disc that would spread a step into this row: its variance is a quarter of r^2."""
    slope, x = np.diff(row), np.arange(len(row) - 1)
    mean = (slope * x).sum() / slope.sum()
    return 2 * np.sqrt((slope * (x - mean) ** 2).sum() / slope.sum())


@pytest.mark.parametrize("far", [100, 1e12])
def test_an_orthographic_view_parts_close_layers_and_has_no_perspective(scene, far):
    picture = scene.render(STAGE + f"""
        Set(camera.Camera, {{orthoHeight = 16, far = {far}}})
        SetScale(Wall({{unlit = true, color = {{0, 1, 0}}}}, -59.99), 8)
        SetScale(Wall({{unlit = true, color = {{1, 0, 0}}}}, -60), 16)""")
    expected = np.full((64, 64, 3), (255, 0, 0))
    expected[16:48, 16:48] = (0, 255, 0)
    assert_shows(picture, expected, tolerance=0)


def test_an_orthographic_view_has_sharp_shadows_and_clustered_lights(scene):
    picture = scene.render(STAGE + """
        camera.Camera.orthoHeight = 800
        SetScale(Wall({roughness = 1, specular = 0}, -200), 800)
        SetTransform(Wall{}, {200, 200, -100}, {90, 0, 0}, 100)
        Light("directional", {shadows = true, color = {0, 1, 0}}, {2, 0, 1})
        Light("point", {range = 150, intensity = 9000, color = {1, 0, 0}}, {-200, -200, -150})""")
    shadow = picture.pixels[..., 1] == 0
    assert shadow[13:19, 29:35].all() and 36 <= shadow.sum() <= 64
    assert picture.at(16, 48)[0] > 200 and picture.at(48, 48)[0] == 0


@pytest.mark.parametrize("samples", [1, 64])
def test_what_is_out_of_focus_is_blurred_as_a_thin_lens_does(scene, samples):
    def row(focus):
        lua = EDGE + f"Set(camera.Camera, {{fStop = 0.1, focusDistance = {focus}}})"
        return light_of(scene.render(lua, size=(256, 256),
                                     args=["--samples", samples]))[100:156].mean(0)
    aperture = 0.012 / np.tan(np.radians(FOV / 2)) / 0.2
    assert blur_radius(row(3.5)[100:156]) == pytest.approx(aperture * 1.5 / 3.5 * 256 /
                                                           VIEW_HEIGHT, rel=0.15)
    assert blur_radius(row(5)[100:156]) < 1.2


def test_depth_of_field_leaves_even_colours_as_they_are_given(scene):
    lua = EDGE + 'Render.toneMap, Environment.background = "aces", {0.1, 0.3, 0.2, 0.5} '
    blurred, sharp = (scene.render(lua + more).pixels for more in ("camera.Camera.fStop = 1", ""))
    assert abs(blurred - sharp)[8:56, np.r_[:24, 40:56]].max() <= 1


def test_samples_give_each_pixel_the_share_that_is_covered(scene):
    x = VIEW_HEIGHT * (0.5 + 0.3 / 64)
    picture = scene.render(STAGE + f"SetPosition(Wall{{unlit = true}}, {x}, 0, 0)",
                           args=["--samples", 64])
    assert light_of(picture)[32, 31:34] == pytest.approx([0, 0.7, 1], abs=0.03)


def test_a_film_with_samples_blurs_motion_over_half_a_frame_and_leaves_the_world_alone(scene):
    scene.write("main.lua", STAGE + f"""
        local wall = Wall{{unlit = true}}
        SetPosition(wall, {VIEW_HEIGHT * 0.75}, 0, 0)
        function Update()
          print(GetWorldPosition(wall).x)
          SetPosition(wall, {VIEW_HEIGHT / 2}, 0, 0)
        end""")
    result = scene.command("run", "main.lua", "--headless", "--frames", 2, "--size", "64x64",
                           "--samples", 32,
                           "--record", "film", error="^recorded", status=0)
    moving, still = (to_linear(read_png(scene.folder / f"film/00000{n}.png")[32, :, 0] / 255)
                     for n in (1, 2))
    assert moving[30:42] == pytest.approx(((np.arange(12) - 1.5) / 8).clip(0, 1), abs=0.08)
    assert still[33] == 1 and float(result.lines[1]) == pytest.approx(VIEW_HEIGHT / 2)


@pytest.mark.parametrize("samples", [1, 48])
@pytest.mark.parametrize("kind, radius, width", [("directional", 8, np.tan(np.radians(8)) * 2),
                                                 ("point", 0.3, 0.3 * 2 / 2)])
def test_a_shadow_is_as_soft_as_its_light_is_large(scene, kind, radius, width, samples):
    """The caster is unseen, since it faces away."""
    def picture(shadows):
        return light_of(scene.render(STAGE + f"""
            Wall{{roughness = 1, specular = 0}}
            SetTransform(Wall{{}}, {{-2, 0, 2}}, {{-90, 0, 0}}, 4)
            Light("{kind}", {{shadows = {shadows}, radius = {radius}, intensity = {2
              if kind == "directional" else 30}}}, {{0, 0, 4}})
            """, size=(128, 128), args=["--samples", samples]))[56:72].mean(0)
    assert blur_radius(picture("true") / picture("false")) == pytest.approx(width * 128 /
                                                                            VIEW_HEIGHT, rel=0.25)


def test_a_larger_light_has_a_wider_highlight(scene):
    def area(radius):
        return (scene.render(STAGE + f"""
            Wall{{metallic = 1, roughness = 0.05}}
            Light("point", {{radius = {radius}}}, {{0, 0, 3}})""").pixels[..., 0] > 200).sum()
    assert area(0.5) > 3 * area(0) > 0


def test_a_shadow_catcher_is_only_the_alpha_of_its_shadows(scene):
    picture = scene.render(STAGE + """
        Environment.background, Environment.ambient = {0, 0, 0, 0}, 0.25
        Wall{shadowCatcher = true, color = {1, 0, 0}}
        SetTransform(Wall{}, {-2, 0, 2}, {-90, 0, 0}, 4)
        Light("directional", {shadows = true, intensity = 0.75 * math.pi}, {0, 0, 1})""")
    assert tuple(picture.at(48, 32)) == (0, 0, 0, 0)
    assert np.allclose(picture.at(16, 32), (0, 0, 0, 0.75 * 255), atol=4)


SKY = STAGE + """
    Environment.map, Environment.skybox = "sky", true
    camera.Camera.fov = 90
    Light("directional", {}, %s)
"""


def test_the_sky_is_blue_at_noon_red_at_sunset_and_dark_at_night(scene):
    noon, sunset, night = (scene.render(SKY % way).pixels
                           for way in ("{0, 1, 0.1}", "{0, 0.02, -1}", "{0, -1, -1}"))
    assert noon[8, 32, 2] > noon[8, 32, 0] + 50
    assert sunset[30, 26, 0] > sunset[30, 26, 2] + 50
    assert night[..., :3].max() < 40


def test_the_sun_is_where_its_light_comes_from_and_the_sky_lights_the_shade(scene):
    picture = scene.render(SKY % "{0.5, 0.5, -1}" + "CreateCube():SetScale(2)", size=(256, 256))
    y, x = np.argwhere((picture.pixels[..., :3] == 255).all(axis=2)).mean(axis=0)
    assert (x, y) == pytest.approx((191.5, 63.5), abs=1)
    assert picture.centre[2] > picture.centre[0] > 30


def test_fog_thins_with_height(scene):
    picture = scene.render(STAGE + """
        Set(Environment, {fogColor = {0, 0, 0}, fogDensity = 0.2, fogHeight = 1.5})
        Wall{unlit = true}""")
    y = (0.5 - (np.arange(64) + 0.5) / 64) * VIEW_HEIGHT
    thickness = 0.2 * np.hypot(5, y) * 1.5 * (1 - np.exp(-y / 1.5)) / y
    assert abs(picture.pixels[:, 32, 0] - to_bytes(np.exp(-thickness))).max() < 2


def test_fog_hides_the_horizon_and_leaves_the_sky_overhead(scene):
    lua = STAGE + "Environment.map, Environment.skybox, camera.Camera.fov = 'default', true, 150 "
    foggy = scene.render(lua +
                         "Environment.fogColor, Environment.fogDensity = '#ff0000', 0.01").pixels
    assert abs(foggy[32, :, :3] - (255, 0, 0)).max() <= 1
    assert foggy[0, 32, 2] > 0.85 * scene.render(lua).pixels[0, 32, 2]


def test_agx_keeps_mid_grey_and_pales_a_bright_colour(scene):
    def shown(color, strength):
        return scene.render(STAGE + f"""
            Render.toneMap = "agx"
            Wall{{color = {{0, 0, 0}}, emissive = {color},
              emissiveStrength = {strength}}}""").centre
    assert np.allclose(shown("{1, 1, 1}", 0.18)[:3], 128, atol=2)
    assert shown("{1, 0, 0}", 60)[1] > 200 > 100 > shown("{1, 0, 0}", 0.5)[1]


def test_a_window_leaves_in_focus_what_is_behind_it(scene):
    lua = EDGE + """
        Set(camera.Camera, {fStop = 0.1, focusDistance = 5})
        local pane = CreateCube()
        pane:SetTransform({0, 0, 4}, {0, 0, 0}, {4, 4, 0.01})
        Set(pane.Material, {color = "white", transmission = 1, roughness = 0, specular = 0})"""
    row = light_of(scene.render(lua, size=(256, 256)))[100:156].mean(0)
    assert blur_radius(row[100:156] / row.max()) < 1.2


def test_a_blended_mesh_that_is_in_focus_is_sharp(scene):
    lua = STAGE + """
        SetPosition(Wall{unlit = true, alphaMode = "blend", color = "#ffffffa0"}, 1.8199, 0, 0)
        Set(camera.Camera, {fStop = 0.1, focusDistance = 5})"""
    assert blur_radius(light_of(scene.render(lua, size=(256, 256)))[100:156].mean(0)[100:156]) < 1.2


def test_a_small_light_out_of_focus_is_an_even_disc(scene):
    light = light_of(scene.render(STAGE + """
        Set(camera.Camera, {fStop = 0.05, focusDistance = 0.5})
        local lamp = CreateSphere()
        lamp:SetScale(0.03)
        Set(lamp.Material, {color = "black", emissive = "white", emissiveStrength = 12})
    """, size=(256, 256)))[124:132, 124:132]
    assert light.mean() > 0.05 and light.std() < 0.15 * light.mean()
