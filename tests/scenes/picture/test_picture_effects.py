"""Occlusion, bounced light, fog and bloom, against their formulas."""
import numpy as np
import pytest

from optics import (EYE, STAGE, assert_shows, dot, hdr, sky_directions, to_bytes, to_linear, unit,
                    wall_points)

POINTS = wall_points()
OCCLUSION = STAGE + """
    Render.occlusion = true
    wall = Wall{roughness = 1, specular = 0}
    function Ball(material, position, radius)
      local ball = CreateSphere()
      SetTransform(ball, position, {0, 0, 0}, 2 * radius)
      Set(ball.Material, material)
      return ball
    end
"""


def light_of(picture):
    return to_linear(picture.pixels[..., :3] / 255)


def form_factor(centre, radius):
    """The share of the wall's weighted view that a sphere fills, and where the wall shows."""
    to_ball, from_eye = np.asarray(centre) - POINTS, np.asarray(centre) - EYE
    miss = np.linalg.norm(np.cross(unit(POINTS - EYE), from_eye), axis=-1)
    share = unit(to_ball)[..., 2] * radius**2 / dot(to_ball, to_ball)[..., 0]
    return share, miss > radius + 0.15


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_a_black_ball_blocks_its_share_of_even_light_at_any_scale(scene, scale):
    picture = scene.render(OCCLUSION + f"""
        Environment.ambient = 0.8
        local ball = Ball({{color = {{0, 0, 0}}, specular = 0}}, {{0, 0, 0.7}}, 0.6)
        local all = CreateEntity()
        for _, entity in ipairs{{wall, ball, camera}} do SetParent(entity, all) end
        SetScale(all, {scale})
        Set(camera.Camera, {{near = 0.1 * {scale}, far = 100 * {scale}}})""")
    share, shows = form_factor((0, 0, 0.7), 0.6)
    error = (light_of(picture)[..., 0] / 0.8 - (1 - share))[shows]
    assert share[shows].max() > 0.15
    assert abs(error).max() < 0.05 and abs(error.mean()) < 0.01


def test_a_glowing_ball_lights_the_wall_by_its_form_factor(scene):
    picture = scene.render(OCCLUSION + """
        Ball({color = {0, 0, 0}, specular = 0, emissive = {0, 1, 0}, emissiveStrength = 2},
             {0, 0, 0.7}, 0.6)""")
    share, shows = form_factor((0, 0, 0.7), 0.6)
    light = light_of(picture)
    assert light[shows][:, 1].sum() == pytest.approx(2 * share[shows].sum(), rel=0.2)
    assert light[shows][:, 0].max() == 0


def test_a_tiny_bright_panel_out_of_view_lights_the_wall_smoothly_and_casts_a_shadow(scene):
    picture = scene.render(OCCLUSION + """
        local panel = Wall{color = {0, 0, 0}, emissive = {1, 1, 1}, emissiveStrength = 3000}
        SetTransform(panel, {0, 3, 3}, {-90, 0, 0}, 0.1)
        Ball({color = {0, 0, 0}, specular = 0}, {0, 2, 2}, 0.15)""")
    to_panel = np.array([0, 3, 3]) - POINTS
    expected = 30 / np.pi * 3**2 / dot(to_panel, to_panel)[..., 0] ** 2
    away = np.linalg.norm(np.cross(unit(to_panel), [0, 1, 1]), axis=-1)
    assert abs(light_of(picture)[..., 0] / expected - 1)[away > 0.25].max() < 0.03
    assert light_of(picture)[away < 0.08].max() < 0.01


@pytest.mark.parametrize("albedo", [0.3, 0.8])
@pytest.mark.parametrize("source", [
    'Light("point", {intensity = power, shadows = true}, {0, 0.001, 0})',
    "Ball({color = {0, 0, 0}, emissive = {1, 1, 1}, emissiveStrength = power / math.pi / 0.01},"
    "     {0, 0, 0}, 0.1)"], ids=["light", "glow"])
def test_a_closed_room_is_as_bright_as_all_its_bounces_make_it(scene, source, albedo):
    """Inside a sphere, the direct light L becomes L / (1 - albedo) everywhere."""
    grey, direct = to_bytes(albedo) / 255, 0.5 * (1 - albedo)
    picture = scene.render(OCCLUSION + f"""
        Destroy(wall)
        Ball({{color = {{{grey}, {grey}, {grey}}}, roughness = 1, specular = 0,
               doubleSided = true}}, {{0, 0, 0}}, 3)
        SetPosition(camera, 1, 0, 2)
        camera.Camera.fov = 45
        LookAt(camera, {{2, 0, -2}})
        local power = {direct * np.pi * 3**2 / albedo}
        {source}""")
    light = light_of(picture)[..., 0]
    assert light.mean() == pytest.approx(0.5, rel=0.1)
    assert np.ptp(light) < 0.04


def test_a_sun_in_the_environment_casts_a_shadow_from_out_of_view(scene):
    directions, _ = sky_directions(256, 128)
    sky = np.where(dot(directions, unit([0, 1, 1])) > 0.998, 256.0, 1 / 64).repeat(3, axis=-1)
    picture = scene.render(OCCLUSION + """
        Environment.map, Environment.rotation = "sun.hdr", 30
        Ball({color = {0, 0, 0}}, {1.25, 2.5, 2.5 * math.cos(math.rad(30))}, 0.6)""",
                           files={"sun.hdr": hdr(sky)})
    light = light_of(picture)[..., 0]
    away = np.linalg.norm(np.cross(POINTS, unit([0.5, 1, np.cos(np.pi / 6)])), axis=-1)
    assert light[away < 0.2].max() < 0.1 * light[away > 1].min()
    assert light[away > 1].min() > 0.93 * light.max()


@pytest.mark.parametrize("finish", ["roughness = 1", "roughness = 0.1, metallic = 1"])
def test_white_things_still_vanish_in_even_light(scene, finish):
    picture = scene.render(STAGE + f"""
        Render.occlusion, Environment.ambient = true, 0.5
        Wall{{{finish}}}
        for i, shape in ipairs{{CreateMonkey(), CreateTorus(), CreateCube()}} do
          SetTransform(shape, {{i - 2, 0, 0.4}}, {{40, 30, 0}})
          Set(shape.Material, {{{finish}}})
        end""")
    assert_shows(picture, to_bytes(0.5))


def test_a_ball_far_in_front_of_a_wall_has_no_halo(scene):
    picture = scene.render(OCCLUSION + """
        Environment.ambient = 0.5
        Ball({color = {0, 0, 0}}, {0, 0, 4}, 0.1)""")
    wall = picture.pixels[..., 0][np.linalg.norm(POINTS, axis=-1) > 0.6]
    assert abs(wall - to_bytes(0.5)).max() < 2


def test_a_picture_with_every_effect_owes_nothing_to_earlier_frames(scene):
    lua = OCCLUSION + """
        Environment.ambient, Render.bloom = 0.3, 0.5
        Light("directional", {shadows = true}, {1, 1, 1})
        local ball = Ball({emissive = {1, 0, 0}, emissiveStrength = 4}, {0, 0, 0.5}, 0.5)
        function Update() SetPosition(ball, %s, 0, 0.5) end"""
    moved = scene.render(lua % "3 - GetFrame()", frames=3, msaa=4)
    assert (moved.pixels == scene.render(lua % "0", msaa=4).pixels).all()


@pytest.mark.parametrize("material, alpha", [
    ("color = {0, 0, 0}, specular = 0, emissive = {1, 0.5, 0}", 1),
    ("unlit = true, color = {1, 0.5, 0}", 1),
    ('unlit = true, color = {1, 0.5, 0, 0.5}, alphaMode = "blend"', 0.5)])
def test_fog_thickens_exponentially_with_distance(scene, material, alpha):
    picture = scene.render(STAGE + f"""
        Environment.fogColor, Environment.fogDensity = {{0.2, 0.4, 0.9}}, 0.3
        Wall{{{material}}}""")
    clear = np.exp(-0.3 * np.linalg.norm(POINTS - EYE, axis=-1, keepdims=True))
    light = clear * to_linear([1, 0.5, 0]) + (1 - clear) * to_linear([0.2, 0.4, 0.9])
    assert_shows(picture, to_bytes(light * alpha))


PANE = "Wall({transmission = 1, roughness = 0, specular = 0}, 1)"


@pytest.mark.parametrize("exposure", [1, 4])
def test_clear_glass_adds_no_fog_to_what_is_behind_it(scene, exposure):
    picture = scene.render(STAGE + f"""
        Environment.fogColor, Environment.fogDensity = {{0.2, 0.4, 0.9}}, 0.2
        Render.exposure = {exposure}
        Wall{{unlit = true, color = {{1, 0.5, 0}}}}
        {PANE}""")
    clear = np.exp(-0.2 * np.linalg.norm(POINTS - EYE, axis=-1, keepdims=True))
    light = clear * to_linear([1, 0.5, 0]) + (1 - clear) * to_linear([0.2, 0.4, 0.9])
    assert_shows(picture, to_bytes(light))


@pytest.mark.parametrize("z, tinted", [(0.5, True), (1, False), (2, False)])
def test_a_blended_mesh_shows_once_whichever_side_of_glass_it_is(scene, z, tinted):
    picture = scene.render(STAGE + f"""
        Wall{{unlit = true, color = {{0, 0, 1}}}}
        {PANE}.Material.color = {{1, 0.5, 1}}
        Wall({{unlit = true, color = {{1, 1, 0, 0.4}}, alphaMode = "blend"}}, {z})""", msaa=4)
    assert_shows(picture, to_bytes(np.array([0.4, 0.4 * to_linear(0.5 if tinted else 1), 0.6])))


def test_the_edge_of_clear_glass_does_not_show_through_a_blended_mesh(scene):
    picture = scene.render(STAGE + f"""
        Wall{{unlit = true, color = {{0, 0, 1}}}}
        SetTransform({PANE}, {{0, 0, 1}}, {{70, 20, 10}}, 1)
        Wall({{unlit = true, color = {{1, 1, 0, 0.4}}, alphaMode = "blend"}}, 2)""", msaa=4)
    assert_shows(picture, to_bytes(np.array([0.4, 0.4, 0.6])))


def test_fog_counts_from_an_orthographic_camera_itself(scene):
    picture = scene.render("""
        Environment.fogColor, Environment.fogDensity = {0, 0, 0}, 0.1
        CreateCube().Material.unlit = true
        local camera = CreateCamera()
        camera:SetPosition(0, 0, 5.5)
        camera.Camera.orthoHeight = 4""")
    assert abs(picture.centre[0] - to_bytes(np.exp(-0.1 * 5))) <= 2


# A square 8 pixels wide in the middle, of red 3 and green 0.6.
LAMP = STAGE + """
    lamp = Wall{color = {0, 0, 0}, emissive = {1, 0.4845, 0}, emissiveStrength = 3}
    SetScale(lamp, GetScale(lamp) / 16)
"""


@pytest.mark.parametrize("msaa", [0, 4])
def test_bloom_spreads_its_share_of_the_light_above_white(scene, msaa):
    plain, glowing = (light_of(scene.render(LAMP + f"Render.bloom = {bloom}", size=(128, 128),
                                            msaa=msaa))[..., 1] for bloom in (0, 0.5))
    glow = -np.log(1 - (glowing - plain) / (1 - plain))  # Undoes the screen blend.
    assert glow.sum() == pytest.approx(0.5 * 64 * 0.6 * (3 - 1) / 3, rel=0.1)
    assert glow[64, 70] > glow[64, 76] > glow[64, 84] > 0
    assert abs(glow - glow[::-1, ::-1]).max() < 0.01


def test_bloom_leaves_alone_what_is_not_above_white(scene):
    lua = STAGE + """
        Environment.background, Environment.ambient = {0.3, 0.5, 0.7, 0.5}, 0.9
        CreateMonkey()
        SetScale(Wall({unlit = true}, -1), 2)
        Render.bloom = """
    assert (scene.render(lua + "1", msaa=4).pixels == scene.render(lua + "0", msaa=4).pixels).all()


def test_a_glow_over_a_clear_background_has_straight_alpha(scene):
    clear = scene.render(LAMP + "Render.bloom, Environment.background = 2, {0, 0, 0, 0}").pixels
    assert 10 < clear[32, 36, 3] < 250 and clear[32, 36, 0] >= 250
    assert_shows(scene.render(LAMP + "Render.bloom = 2"),
                 to_bytes(to_linear(clear[..., :3] / 255) * clear[..., 3:] / 255), tolerance=7)
