"""Shadows, against where geometry says that they fall."""
import numpy as np
import pytest

from gltf_builder import Gltf
from optics import STAGE, VIEW_HEIGHT, assert_shows, png, to_linear, wall_points

SIZE = 96
POINTS = wall_points(SIZE)
BLUR = 0.1  # Metres: three and a half texels of a map, stretched along the wall.
BARE = {"MESA_GL_VERSION_OVERRIDE": "4.1", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_clip_control"}
LIGHTS = {
    "directional": 'Light("directional", {intensity = 4}, {6, 1, 3})',
    "point": 'Light("point", {intensity = 150}, {6, 1, 3})',
    "spot": 'Light("spot", {intensity = 150, innerAngle = 30, outerAngle = 40}, {6, 1, 3})',
    "wide spot": 'Light("spot", {intensity = 150, outerAngle = 85, range = 30}, {6, 1, 3})',
}
# A square of side 0.8 that is out of view, between the light and the wall.
PLATE = """
    wall = Wall{roughness = 1}
    plate = CreatePlane()
    SetTransform(plate, {3, 0.5, 1.5}, {90, 0, 0}, 0.8)
"""


def draw(scene, lua, **options):
    return scene.render(STAGE + lua, size=(SIZE, SIZE), **options)


def share_lit(scene, lua, **options):
    """Of the red at each pixel, what is left when `light` has shadows."""
    plain, shadowed = (draw(scene, lua + extra, **options).pixels[..., 0]
                       for extra in ("", "\nlight.Light.shadows = true"))
    assert plain.min() > 20
    return to_linear(shadowed / 255) / to_linear(plain / 255)


def assert_shadow(lit, outside):
    """`outside` is how far each pixel is beyond the shadow's edge, in metres."""
    assert lit[outside < -BLUR].max() == 0
    assert lit[outside > BLUR].min() > 0.98
    middle = np.average(POINTS, axis=(0, 1), weights=np.dstack([1 - lit] * 3))
    assert middle == pytest.approx(POINTS[outside < 0].mean(axis=0), abs=0.02)


def outside_plates_shadow(kind):
    growth = 1 if kind == "directional" else 2
    return abs(POINTS[..., :2]).max(axis=-1) - 0.4 * growth


@pytest.mark.parametrize("kind, driver", [(kind, {}) for kind in LIGHTS] +
                         [("directional", BARE), ("point", BARE)])
def test_a_caster_out_of_view_throws_its_outline(scene, kind, driver):
    scene.env.update(driver)
    assert_shadow(share_lit(scene, PLATE + "light = " + LIGHTS[kind]), outside_plates_shadow(kind))


@pytest.mark.parametrize("kind", ["directional", "point"])
@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_shadows_are_the_same_at_any_scale(scene, kind, scale):
    lit = share_lit(scene, PLATE + f"""
        light = {LIGHTS[kind]}
        local all = CreateEntity()
        for _, entity in ipairs{{wall, plate, light, camera}} do SetParent(entity, all) end
        SetScale(all, {scale})
        Set(camera.Camera, {{near = 0.1 * {scale}, far = 100 * {scale}}})
        light.Light.intensity = 4 * {(scale**2 if kind == "point" else 1)}
        Render.exposure = {40 if kind == "point" else 1}""")
    assert_shadow(lit, outside_plates_shadow(kind))


@pytest.mark.parametrize("kind", ["directional", "point", "spot"])
@pytest.mark.parametrize("height", [0.05, 1, 20])
def test_a_lit_floor_has_no_acne_however_low_the_light(scene, kind, height):
    lit = share_lit(scene, f"""
        SetScale(Wall{{roughness = 1}}, 300)
        SetPosition(camera, 0.3, -3, 4)
        LookAt(camera, 0, 0, 0)
        light = Light("{kind}", {{intensity = 1, outerAngle = 55}}, {{7, 2, {height}}})
        Render.exposure = {(1 if kind == "directional" else 55 + height**2) * (1 + 8 / height)}""")
    assert lit.min() > 0.98


@pytest.mark.parametrize("kind", ["directional", "point"])
def test_a_shadow_starts_at_the_foot_of_a_thin_caster(scene, kind):
    lit = share_lit(scene, f"""
        Wall{{roughness = 1}}
        SetTransform(CreatePlane(), {{0, 0, 0.25}}, {{0, 0, 90}}, {{2, 1, 0.5}})
        light = {LIGHTS[kind]}""")
    assert lit[SIZE // 2, SIZE // 2 - 20:SIZE // 2].max() < 0.05
    assert lit[SIZE // 2, SIZE // 2:].min() > 0.95


@pytest.mark.parametrize("indices", [
    "1, 3, 2, 1, 2, 4, 2, 3, 4, 3, 1, 4", "1, 2, 3, 1, 4, 2, 2, 4, 3, 3, 4, 1",
    "1, 3, 2", "1, 2, 3", "1, 2, 4, 2, 3, 4, 3, 1, 4", "1, 4, 2, 2, 4, 3, 3, 4, 1"])
@pytest.mark.parametrize("mirror", [1, -1])
def test_closed_open_and_inverted_meshes_cast_alike(scene, indices, mirror):
    """All have one outline from the light: a pyramid, its base, and its sides, each way out."""
    lit = share_lit(scene, f"""
        Wall{{roughness = 1}}
        local shade = CreateMesh{{positions = {{-0.6, -0.4, 0, 0.6, -0.4, 0, 0, 0.7, 0, 0, 0, 0.3}},
                                 indices = {{{indices}}}}}
        SetTransform(shade, {{0, 0, 9}}, {{0, 0, 0}}, {{{mirror}, 1, 1}})
        light = Light("directional", {{intensity = 4}}, {{0, 0, 3}})""")
    x, y = abs(POINTS[..., 0]), POINTS[..., 1]
    assert_shadow(lit, np.maximum(-0.4 - y, (1.1 * x + 0.6 * y - 0.42) / np.hypot(1.1, 0.6)))


def test_a_point_light_casts_every_way(scene):
    lit = share_lit(scene, """
        Wall{roughness = 1}
        local shade = CreateMesh{positions = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
                                indices = {1, 3, 2, 1, 4, 3}} -- Its back is to the camera.
        SetTransform(shade, {0, 0, 0.25}, {0, 0, 0}, 0.6)
        light = Light("point", {intensity = 8}, {0, 0, 0.5})""")
    assert_shadow(lit, abs(POINTS[..., :2]).max(axis=-1) - 1.2)


def test_an_edge_is_soft_and_stays_still_as_the_camera_moves(scene):
    def shadow(pixels):
        picture = scene.render(STAGE + PLATE + f"""
            SetScale(wall, 20)
            Light("directional", {{intensity = 4, shadows = true}}, {{6, 1, 3}})
            SetPosition(camera, {pixels * VIEW_HEIGHT / 400}, 0, 5)""", size=(400, 400))
        return picture.pixels[140:260, 140 - pixels:260 - pixels, 0].astype(int)
    still = shadow(0)
    assert ((still[60] > 10) & (still[60] < still.max() - 10)).sum() >= 4
    assert abs(shadow(7) - still).max() <= 2


@pytest.mark.parametrize("change", [
    'plate.Mesh.shadows = {"receive"}', "plate.Mesh.visible = false",
    'wall.Mesh.shadows = {"cast"}', "plate.Material.transmission = 1"])
def test_a_mesh_can_be_left_out_of_shadows(scene, change):
    assert share_lit(scene, PLATE + f"light = {LIGHTS['directional']}\n{change}").min() > 0.98


@pytest.mark.parametrize("posed_by", ["skin", "morph"])
def test_a_posed_mesh_casts_from_where_its_pose_puts_it(scene, posed_by):
    gltf, shift = Gltf(), [3, 0.5, 101.5]
    corners = [[x, y, -100] for y in (-0.4, 0.4) for x in (-0.4, 0.4)]
    if posed_by == "skin":
        skin = {"JOINTS_0": gltf.accessor([[0, 0, 0, 0]] * 4, "u1"),
                "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 4)}
        gltf.node(mesh=gltf.mesh(corners, skin, mode=5),
                  skin=gltf.add("skins", joints=[gltf.node(translation=shift)]))
    else:
        targets = [{"POSITION": gltf.accessor([shift] * 4)}]
        gltf.node(mesh=gltf.mesh(corners, mode=5, targets=targets), weights=[1])
    lit = share_lit(scene, 'Wall{roughness = 1} CreateModel("plate.glb") light = '
                    + LIGHTS["point"], files={"plate.glb": gltf.binary()})
    assert_shadow(lit, outside_plates_shadow("point"))


@pytest.mark.parametrize("mode", ["mask", "blend"])
def test_light_passes_through_what_a_map_cuts_out(scene, mode):
    image = np.full((64, 64, 4), 255)
    image[:, 32:, 3] = 0
    lit = share_lit(scene, PLATE + f"""
        Set(plate.Material, {{alphaMode = "{mode}", colorMap = "half.png"}})
        light = {LIGHTS["directional"]}""", files={"half.png": png(image)})
    assert_shadow(lit, np.maximum(outside_plates_shadow("directional"), POINTS[..., 0]))


def test_lights_beyond_the_limit_still_shine_and_say_so(scene):
    lua = """
        Wall{roughness = 1}
        for i = 1, 11 do Light("point", {intensity = 0.3, shadows = %s}, {i / 10, 0, 2}) end"""
    picture = draw(scene, lua % "true", error="more than 64 shadow maps", status=0)
    assert_shows(picture, draw(scene, lua % "false").pixels[..., :3])


@pytest.mark.parametrize("lens", ["fov = math.deg(2 * math.atan(2 / 100))", "orthoHeight = 4"])
def test_a_narrow_or_orthographic_view_has_a_sharp_shadow_in_its_place(scene, lens):
    """From 100 m above, 4 m of floor fill the view. A plate 1 m up shades x from -1.5 to -0.5."""
    picture = scene.render(f"""
        Environment.map, Render.toneMap = "none", "none"
        CreatePlane():SetScale(8)
        CreatePlane():SetPosition(0, 1, 0)
        local sun, camera = CreateLight("directional"), CreateCamera()
        sun:LookAt(-1, -1, 0)
        sun.Light.shadows = true
        camera:SetTransform({{0, 100, 0}}, {{-90, 0, 0}})
        camera.Camera.{lens}
    """, size=(SIZE, SIZE))
    row = picture.pixels[SIZE // 2, :, 0]
    x = (np.arange(SIZE) + 0.5) / SIZE * 4 - 2
    assert (row[(x > -1.4) & (x < -0.6)] < 10).all()
    assert (row[(x < -1.6) | (x > 0.6)] > 150).all()


def test_a_still_shadow_is_not_drawn_again_for_a_new_texture_elsewhere(scene):
    def draw_calls(update):
        return scene.render(f"""
            CreateCube():SetPosition(0, 1, 0) CreatePlane():SetScale(9)
            local lamp = CreateLight("point")
            lamp.Light.shadows = true
            SetPosition(lamp, 0, 3, 0)
            function Update() {update} end
        """, size=(32, 32), frames=3).stats["draw_calls"]

    painted = draw_calls("CreateTexture(1, 1, function() return GetFrame() / 9, 0, 0 end)")
    assert draw_calls("") == painted < draw_calls("SetPosition(lamp, 0, GetFrame() + 3, 0)")


@pytest.mark.parametrize("place", ["{10, 3, 2}", "{-3, 8, 0}", "{5, -4, 9}"])
def test_no_sun_comes_through_the_wall_of_a_tunnel(scene, place):
    picture = scene.render(STAGE + f"""
        Light("directional", {{intensity = 3, shadows = true}}, {place})
        local tunnel = CreateCylinder()
        tunnel:SetTransform({{0, 0, 0}}, {{90, 0, 0}}, {{3, 24, 3}})
        tunnel.Material.doubleSided = true""", size=(200, 200))
    assert (picture.pixels[..., 0] > 6).mean() < 0.002


def test_the_soft_shadow_of_a_thin_pole_has_no_specks(scene):
    floor = scene.render('''Environment.map, Render.toneMap = "none", "none"
        CreatePlane():SetScale(30)
        CreateCylinder():SetTransform({-1, 2, 0}, {0, 0, 0}, {0.05, 4, 0.05})
        local sun, camera = CreateLight("directional"), CreateCamera()
        sun:LookAt(-0.3, -1, 0.8)
        sun.Light.shadows, sun.Light.radius = true, 5
        camera:SetPosition(0, 5, 6)
        camera:LookAt(0, 0, 1)''', size=(200, 200)).pixels[125:, :, 0].astype(int)
    assert 3 < abs(np.diff(floor, axis=1)).max() < 16
