"""Textures, transparency, and meshes under awkward transforms."""
import numpy as np
import pytest

from optics import (STAGE, VIEW_HEIGHT, assert_shows, png, reflected, to_bytes, to_linear, unit,
                    wall_points)

POINTS = wall_points()
SUN = 'Light("directional", {intensity = 2}, {1, 2, 3})\n'


@pytest.mark.parametrize("msaa", [0, 4])
def test_every_unlit_level_is_shown_as_given_whatever_the_settings(scene, msaa):
    picture = scene.render(STAGE + f"""
        Set(Render, {{toneMap = "aces", exposure = 3, encoding = "gamma22"}})
        local cell = {VIEW_HEIGHT} / 16
        for i = 0, 255 do
          local wall = Wall{{unlit = true, color = {{i / 255, 1 - i / 255, 0}}}}
          SetPosition(wall, (i % 16 - 7.5) * cell, (7.5 - i // 16) * cell, 0)
          SetScale(wall, cell)
        end""", msaa=msaa)
    assert picture.pixels[2::4, 2::4].reshape(-1, 4).tolist() == [
        [i, 255 - i, 0, 255] for i in range(256)]


@pytest.mark.parametrize("alpha", [0, 3, 128, 255])
def test_the_background_is_shown_as_given(scene, alpha):
    picture = scene.render(f"Environment.background = '#1a80e5{alpha:02x}' Render.exposure = 2",
                           msaa=4)
    assert (picture.pixels == (0x1A, 0x80, 0xE5, alpha)).all()


def test_antialiased_edges_keep_their_colour_over_nothing(scene):
    pixels = scene.render(STAGE + """
        Environment.background = {0, 1, 0, 0}
        Set(CreateSphere().Material, {unlit = true, color = "#c86432"})""", msaa=4).pixels
    alpha = pixels[..., 3]
    assert ((alpha > 0) & (alpha < 255)).sum() > 20
    assert abs(pixels[alpha > 0][:, :3] - (200, 100, 50)).max() <= 2


@pytest.mark.parametrize("behind", [0, 1])
def test_blended_surfaces_mix_in_linear_light_from_back_to_front(scene, behind):
    picture = scene.render(STAGE + f"""
        Environment.background = {{0, 1, 0, {behind}}}
        Wall({{unlit = true, alphaMode = "blend", color = {{1, 0, 0, 0.25}}}}, 1)
        Wall({{unlit = true, alphaMode = "blend", color = {{0, 0, 1, 0.5}}}}, 0)""")
    shares = np.array([0.25, 0.375 * behind, 0.375])
    assert_shows(picture, to_bytes(shares / shares.sum()), 2)
    assert abs(picture.centre[3] - 255 * shares.sum()) <= 1
    assert picture.stats["draw_calls"] == 1


def test_a_double_sided_blended_mesh_shows_its_far_side_first(scene):
    picture = scene.render(STAGE + """
        local cube = CreateCube()
        Set(cube.Material, {alphaMode = "blend", doubleSided = true, color = {1, 1, 1, 0.5}})
        SetRotation(cube, 0, 180, 0)
        Light("directional", {intensity = 2}, {0, 0, 1}).Light.color = {1, 0, 0}
        Light("point", {intensity = 0.25, range = 0, color = {0, 1, 0}}, {0, 0, 0.001})""")
    lux = reflected(np.zeros(3), (0, 0, 1))[0]  # The point light reaches only the far side.
    assert abs(picture.centre[:2] - to_bytes([2 * lux * 0.75, lux * 0.25])).max() <= 2


def test_mask_cuts_below_the_cutoff_and_opaque_ignores_alpha(scene):
    for mode, cutoff, red in ("mask", 0.5, 0), ("mask", 0.3, 255), ("opaque", 0.5, 255):
        picture = scene.render(STAGE + f"""Wall{{unlit = true, color = {{1, 0, 0, 0.4}},
                                                alphaMode = "{mode}", alphaCutoff = {cutoff}}}""")
        assert picture.centre == (red, 0, 0, 255)


def test_a_back_is_hidden_unless_double_sided_and_then_lit_as_a_front(scene):
    lua = STAGE + SUN + "SetRotation(Wall{doubleSided = %s}, -90, 0, 0)"
    assert_shows(scene.render(lua % "false"), 0, 0)
    assert_shows(scene.render(lua % "true"), to_bytes(2 * reflected(POINTS, (1, 2, 3))))


def test_vertex_colours_multiply_the_materials(scene):
    picture = scene.render(STAGE + """
        local mesh = CreateMesh{positions = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}},
                                indices = {1, 2, 3}, colors = {"#ff8000", "#ff8000", "#ff8000"}}
        Set(mesh.Material, {unlit = true, color = "#80ffff"})""")
    assert_shows(picture, (128, 128, 0), 1)


@pytest.mark.parametrize("tiling", [1, 2])
def test_a_texture_is_upright_and_tiles(scene, tiling):
    image = np.random.default_rng(1).integers(0, 256, (63, 63, 3))
    picture = scene.render(STAGE + f"SetTexture(Wall{{unlit = true, tiling = {tiling}}}, 'a.png')",
                           files={"a.png": png(image)}, size=(63 * tiling, 63 * tiling))
    assert abs(to_linear(picture.pixels[..., :3] / 255)
               - to_linear(np.tile(image, (tiling, tiling, 1)) / 255)).max() < 0.012


def test_a_distant_checkerboard_is_half_as_bright_as_white(scene):
    board = np.indices((300, 500)).sum(axis=0) % 2 * 255
    picture = scene.render(STAGE + "SetTexture(Wall{unlit = true}, 'a.png')",
                           files={"a.png": png(board)})
    assert_shows(picture, to_bytes(0.5), 2)


def test_stripes_stay_sharp_on_a_surface_seen_at_a_slant(scene):
    stripes = np.tile(np.arange(256) // 16 % 2 * 255, (256, 1))
    picture = scene.render(STAGE + """
        local wall = Wall{unlit = true}
        SetTexture(wall, "a.png")
        SetRotation(wall, 7, 0, 0)""", files={"a.png": png(stripes)})
    row = picture.pixels[32, 8:56, 0]
    assert row.min() < 40 and row.max() > 245


def test_the_slot_decides_whether_a_texture_is_srgb(scene):
    picture = scene.render(STAGE + SUN + """
        local wall, texture = Wall{roughness = 1, metallic = 1}, CreateTexture("a.png")
        for _, slot in ipairs{"color", "metallicRoughness", "roughness", "metallic", "emissive"} do
          SetTexture(wall, texture, slot)
        end
        Set(wall.Material, {emissive = {1, 1, 1}, emissiveStrength = 0.25})""",
                           files={"a.png": png([[[102, 204, 153]]])})
    color = (0.4, 0.8, 0.6)
    assert_shows(picture, to_bytes(2 * reflected(POINTS, (1, 2, 3), color, 0.8**2, 0.6**2)
                                   + 0.25 * to_linear(color)))


def test_an_occlusion_map_dims_only_the_light_from_all_around(scene):
    picture = scene.render(STAGE + SUN + """
        Environment.ambient = 0.5
        SetTexture(Wall(), "a.png", "occlusion")""", files={"a.png": png([[[51, 255, 255]]])})
    assert_shows(picture, to_bytes(2 * reflected(POINTS, (1, 2, 3)) + 0.5 * 0.2))


@pytest.mark.parametrize("x, y, z", [(4, 1, 4), (4, 0.01, 40), (-4, 1, 9), (4, 1, -4),
                                     (4, 0, 4), (-4, 0, 4)])
def test_a_normal_map_leans_right_and_up_the_image_under_any_scale(scene, x, y, z):
    picture = scene.render(STAGE + SUN + f"""
        local wall = Wall()
        SetScale(wall, {x}, {y}, {z})
        SetTexture(wall, "a.png", "normal")""", files={"a.png": png([[[170, 190, 230]]])})
    normal = (np.array([170, 190, 230]) / 127.5 - 1) * np.sign([x, z, 1])
    assert_shows(picture, to_bytes(2 * reflected(POINTS, (1, 2, 3), normal=normal)))


@pytest.mark.parametrize("shape", ["Cube", "Sphere", "Monkey", "Cylinder", "Cone", "Torus"])
def test_a_normal_map_tilts_every_shape_towards_the_top_of_its_image(scene, shape):
    def draw(material, light=""):
        return scene.render(STAGE + light + f"""
            local shape = Create{shape}()
            SetTransform(shape, {{0, 0, 0}}, {{20, 0, 0}}, {{3, 2, 2}})
            {material}""", files={"ramp.png": png(np.arange(255, -1, -1)[:, None]),
                                  "tilt.png": png([[[128, 200, 230]]])}).pixels[..., 0]

    light = 'Light("directional", {intensity = 2}, {0, 2, 1})'
    height = draw("shape.Material.unlit = true SetTexture(shape, 'ramp.png')")
    flat = draw("SetRoughness(shape, 1)", light)
    tilted = draw("SetRoughness(shape, 1) SetTexture(shape, 'tilt.png', 'normal')", light)
    rise, sideways = -np.gradient(height, axis=0), np.gradient(height, axis=1)
    telling = (abs(rise) > 2 * abs(sideways)) & (abs(rise) < 15) & (flat > 30) & (flat < 170)
    assert telling.sum() > 30
    assert (np.sign(tilted - flat) == np.sign(rise))[telling].mean() > 0.85


def test_a_mirrored_cube_looks_like_the_cube(scene):
    lua = STAGE + SUN + "SetTransform(CreateCube(), {0, 0, 0}, {25, -35, 0}, {%d, 1, 2})"
    plain = scene.render(lua % 2)
    assert plain.centre[0] > 50
    assert_shows(scene.render(lua % -2), plain.pixels[..., :3], 1)


@pytest.mark.parametrize("shape", ["Cube", "Sphere"])
def test_a_flattened_shape_is_lit_as_a_flat_one(scene, shape):
    picture = scene.render(STAGE + SUN + f"""
        SetTransform(Create{shape}(), {{0, 0, 0}}, {{90, 0, 0}}, {{5.4, 0, 5.4}})
        SetScale(CreateCube(), 0)
        SetScale(CreateCube(), 0, 0, 3)""")
    assert_shows(picture, to_bytes(2 * reflected(POINTS, (1, 2, 3))))


def test_a_stretched_sphere_has_an_ellipsoids_normals(scene):
    picture = scene.render(STAGE + SUN + """
        local sphere = CreateSphere()
        SetScale(sphere, 3, 2, 0.02)
        SetRoughness(sphere, 1)""")
    radii, points = np.array([1.5, 1, 0.01]), POINTS[24:40, 16:48].copy()
    points[..., 2] = radii[2] * np.sqrt(1 - ((points / radii) ** 2).sum(axis=-1))
    light = 2 * reflected(points, (1, 2, 3), roughness=1, normal=unit(points / radii**2))
    assert abs(picture.pixels[24:40, 16:48, :3] - to_bytes(light)).max() <= 1.5


def test_depth_tells_a_centimetre_apart_at_900_metres(scene):
    picture = scene.render(STAGE + """
        Set(camera.Camera, {near = 0.01, far = 1000})
        SetScale(Wall({unlit = true, color = {0, 1, 0}}, -900), 2000)
        SetScale(Wall({unlit = true, color = {1, 0, 0}}, -900.01), 2100)""")
    assert_shows(picture, (0, 255, 0), 0)
