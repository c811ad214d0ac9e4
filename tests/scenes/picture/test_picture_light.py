"""Lights, environments and the way from light to pixels, against their formulas."""
import numpy as np
import pytest

from harness import ROOT
from optics import (EYE, STAGE, assert_shows, dot, hdr, point_light, reflected, sky_directions,
                    to_bytes, to_linear, unit, wall_points)

POINTS = wall_points()


@pytest.mark.parametrize("roughness, metallic", [(0.5, 0), (0.2, 0), (0.3, 1), (1, 0.5)])
def test_a_directional_light_follows_gltfs_brdf(scene, roughness, metallic):
    picture = scene.render(STAGE + f"""
        Wall{{color = {{0.9, 0.6, 0.3}}, roughness = {roughness}, metallic = {metallic}}}
        Light("directional", {{intensity = 1.5, color = {{1, 0.9, 0.8}}}}, {{1, 2, 8}})""")
    light = reflected(POINTS, (1, 2, 8), (0.9, 0.6, 0.3), roughness, metallic)
    assert_shows(picture, to_bytes(light * 1.5 * to_linear([1, 0.9, 0.8])))


@pytest.mark.parametrize("driver", [
    {},
    {"MESA_GL_VERSION_OVERRIDE": "4.1",
     "MESA_EXTENSION_OVERRIDE": "-GL_ARB_clip_control -GL_EXT_texture_filter_anisotropic"},
], ids=["newest", "bare OpenGL 4.1"])
def test_every_kind_of_light_adds_up(scene, driver):
    scene.env.update(driver)
    picture = scene.render(STAGE + """
        Wall()
        Wall({color = {1, 0, 0}}, -1)
        Light("point", {intensity = 0.8, range = 1.5}, {-1, 1, 0.7})
        Light("directional", {intensity = 0.1}, {1, 0, 1})
        Light("point", {intensity = 0.5, range = 0}, {1, -1, 1})
        Light("directional", {intensity = 0.2}, {0, -3, 1})
        Light("spot", {intensity = 5, range = 6, innerAngle = 10, outerAngle = 25}, {1, 0, 2})""")
    cosine = dot(unit(np.array([1, 0, 2]) - POINTS), unit([1, 0, 2]))
    inner, outer = np.cos(np.radians([10, 25]))
    cone = ((cosine - outer) / (inner - outer)).clip(0, 1) ** 2
    assert_shows(picture, to_bytes(
        point_light(POINTS, (-1, 1, 0.7), 0.8, 1.5) + point_light(POINTS, (1, -1, 1), 0.5)
        + 0.1 * reflected(POINTS, (1, 0, 1)) + 0.2 * reflected(POINTS, (0, -3, 1))
        + point_light(POINTS, (1, 0, 2), 5, 6) * cone))


def test_4096_lights_all_reach_one_wall(scene):
    picture = scene.render(STAGE + """
        Wall()
        for i = 0, 4095 do
          Light("point", {intensity = 0.0004 * (1 + i % 5), range = 0.3 + i % 3 * 0.1},
                {(i % 64 - 31.5) / 18, (i // 64 - 31.5) / 18, 0.1 + i % 7 * 0.02})
        end""", size=(32, 32))
    points = wall_points(32)
    assert_shows(picture, to_bytes(sum(
        point_light(points, ((i % 64 - 31.5) / 18, (i // 64 - 31.5) / 18, 0.1 + i % 7 * 0.02),
                    0.0004 * (1 + i % 5), 0.3 + i % 3 * 0.1) for i in range(4096))))


def neutral(c):
    low, knee = c.min(), 0.8 - 0.04
    c = c - (low - 6.25 * low**2 if low < 0.08 else 0.04)
    if c.max() < knee:
        return c
    peak = 1 - (1 - knee) ** 2 / (c.max() + 1 - 2 * knee)
    whiteness = 1 - 1 / (0.15 * (c.max() - peak) + 1)
    return c * peak / c.max() * (1 - whiteness) + peak * whiteness


def aces(c):
    v = np.array([[0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566],
                  [0.0284, 0.13383, 0.83777]]) @ c / 0.6
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)
    return np.array([[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605],
                     [-0.00327, -0.07276, 1.07602]]) @ v


@pytest.mark.parametrize("name, curve, encoding, exposure", [
    ("neutral", neutral, "srgb", 0.25), ("neutral", neutral, "srgb", 2),
    ("aces", aces, "gamma22", 0.5), ("none", lambda c: c, "gamma22", 0.25)])
def test_emitted_light_is_exposed_tone_mapped_and_encoded(scene, name, curve, encoding, exposure):
    picture = scene.render(STAGE + f"""
        Set(Render, {{toneMap = "{name}", encoding = "{encoding}", exposure = {exposure}}})
        Wall{{emissive = {{1, 0.6, 0.25}}, emissiveStrength = 2}}""")
    shown = curve(to_linear([1, 0.6, 0.25]) * 2 * exposure).clip(0, 1)
    assert_shows(picture, to_bytes(shown) if encoding == "srgb" else 255 * shown ** (1 / 2.2), 1)


@pytest.mark.parametrize("light", ["Environment.ambient = 0.5",
                                   "Set(Environment, {map = 'even.hdr', intensity = 2})"])
def test_white_spheres_of_any_finish_vanish_in_even_light(scene, light):
    picture = scene.render(STAGE + light + """
        for i = 0, 8 do
          local sphere = CreateSphere()
          SetPosition(sphere, i % 3 - 1, i // 3 - 1, 0)
          Set(sphere.Material, {roughness = i % 3 / 2, metallic = i // 3 / 2})
        end
        Wall()""",
                           files={"even.hdr": hdr(np.full((2, 4, 3), 0.25))})
    assert_shows(picture, to_bytes(0.5), 1)


def direction_colors(directions):
    return 0.5 + 0.45 * directions


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("in_mirror", [False, True])
def test_the_sky_and_its_reflection_turn_as_an_entity_would(scene, rotation, in_mirror):
    sky = direction_colors(sky_directions(128, 64)[0])
    picture = scene.render(STAGE + f"""
        Set(Environment, {{map = "sky.hdr", skybox = true, rotation = {rotation}}})
        {"Wall{roughness = 0, metallic = 1}" * in_mirror}""", files={"sky.hdr": hdr(sky)})
    rays = unit(POINTS - EYE) * (1, 1, -1 if in_mirror else 1)
    if rotation:  # A quarter turn brings what was at +X to -Z.
        rays = rays[..., ::-1] * (-1, 1, 1)
    assert abs(to_linear(picture.pixels[..., :3] / 255) - direction_colors(rays)).max() < 0.012


def test_a_sun_too_bright_for_a_half_float_gives_all_its_light(scene):
    directions, areas = sky_directions(512, 256)
    sky = np.zeros((256, 512, 3))
    sky[80, 350] = 2**20
    picture = scene.render(STAGE + """
        Set(Environment, {map = "sun.hdr", intensity = 0.01})
        Wall{roughness = 1}""", files={"sun.hdr": hdr(sky)})
    irradiance = 0.01 * 2**20 * areas[80, 350] * directions[80, 350, 2]
    assert_shows(picture, to_bytes(irradiance / np.pi), 2)


def test_the_picture_is_the_same_whatever_state_the_cache_is_in(scene, tmp_path):
    cache = tmp_path / "cache"
    scene.env.setdefault("MESA_SHADER_CACHE_DIR", scene.env["XDG_CACHE_HOME"])
    scene.env["XDG_CACHE_HOME"] = str(cache)
    cold = scene.render("SetMetallic(CreateSphere(), 1)").pixels
    [file] = cache.glob("orrery/environment-*")
    sound, written = file.read_bytes(), file.stat().st_mtime_ns
    assert (scene.render().pixels == cold).all()
    assert file.stat().st_mtime_ns == written
    for damaged in sound[:1000], sound[:16] + bytes(len(sound) - 16):
        file.write_bytes(damaged)
        assert (scene.render().pixels == cold).all()
        assert file.read_bytes() == sound
    scene.env["XDG_CACHE_HOME"] = str(file)  # No folder can be made there.
    assert (scene.render().pixels == cold).all()


def test_a_cut_off_environment_is_reported_once_by_name(scene):
    whole = (ROOT / "assets/environments/default.hdr").read_bytes()
    scene.write("cut.hdr", whole[:-1000])
    scene.write("main.lua", "Environment.map = 'cut.hdr' CreateCube()")
    result = scene.command("run", "main.lua", "--headless", "--frames", 3, "--size", "8x8",
                           error="cut.hdr")
    assert result.stderr.count("cut.hdr") == 1


def test_one_line_shows_a_cube_with_three_different_grey_faces(scene):
    picture = scene.render("CreateCube()", size=(128, 128))
    top, front, side = (np.array(picture.at(*at)[:3]) for at in [(64, 40), (50, 72), (88, 68)])
    assert 250 > top[1] > front[1] + 20 > side[1] + 40 > 140
    assert max(np.ptp(face) for face in (top, front, side)) <= 6
