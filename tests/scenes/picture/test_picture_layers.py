"""glTF's material extensions and texture mappings, against their specifications' formulas."""
import numpy as np
import pytest

from gltf_builder import SQUARE, Gltf
from optics import (EYE, STAGE, assert_shows, dot, png, reflected, to_bytes, to_linear, unit,
                    wall_points)

POINTS = wall_points()
TO_EYE, TO_SUN, NORMAL = unit(EYE - POINTS), unit([1, 2, 3]), np.array([0, 0, 1])
HALFWAY = unit(TO_EYE + TO_SUN)
SUN = 'Light("directional", {intensity = 2}, {1, 2, 3})\n'


def microfacets(roughness):
    """Distribution times visibility times the cosine, which is all that a white metal reflects."""
    return reflected(POINTS, TO_SUN, roughness=roughness, metallic=1)


def test_ior_and_specular_set_the_fresnel_term(scene):
    picture = scene.render(STAGE + SUN + """Wall{color = {0.5, 0.5, 0.5}, ior = 2, specular = 0.7,
        specularColor = {1, 0.8, 0.2}, specularColorStrength = 2}""")
    f0 = (1 / 3) ** 2 * 2 * to_linear([1, 0.8, 0.2])
    fresnel = 0.7 * (f0 + (1 - f0) * (1 - dot(TO_EYE, HALFWAY)) ** 5)
    diffuse = (1 - fresnel.max(axis=-1, keepdims=True)) * to_linear(0.5) / np.pi * TO_SUN[2]
    assert_shows(picture, to_bytes(2 * (diffuse + fresnel * microfacets(0.5))))


def test_a_coat_reflects_over_the_base_and_dims_its_glow(scene):
    picture = scene.render(STAGE + SUN + """
        Wall{color = {0.6, 0, 0}, emissive = {0, 0, 0.9}, clearcoat = 0.8,
          clearcoatRoughness = 0.4}""")
    share = 0.8 * (0.04 + 0.96 * (1 - dot(TO_EYE, NORMAL)) ** 5)
    base = 2 * reflected(POINTS, TO_SUN, (0.6, 0, 0)) + to_linear([0, 0, 0.9])
    assert_shows(picture, to_bytes((1 - share) * base + share * 2 * microfacets(0.4)))


def sheen(to_eye, to_light, alpha):
    """Charlie's distribution and visibility, times the cosine."""
    t = (1 - alpha) ** 2
    a, b, c, d, e = (np.array([21.5473, 3.82987, 0.19823, -1.97760, -4.32054]) * (1 - t) +
                     np.array([25.3245, 3.32435, 0.16801, -1.27393, -4.85967]) * t)

    def fit(x):
        return a / (1 + b * x**c) + d * x + e

    def shadowing(x):
        return np.exp(np.where(x < 0.5, fit(x), 2 * fit(0.5) - fit(1 - x)))

    nv, nl, nh = (dot(v, NORMAL) for v in (to_eye, to_light, unit(to_eye + to_light)))
    fibres = (2 + 1 / alpha) * (1 - nh**2).clip(0) ** (0.5 / alpha) / (2 * np.pi)
    return fibres / ((1 + shadowing(nv) + shadowing(nl)) * 4 * nv)


def test_a_sheen_takes_from_the_base_what_it_reflects(scene):
    picture = scene.render(STAGE + SUN + "Wall{sheenColor = {1, 0, 0}, sheenRoughness = 0.9}")
    height, turn = np.meshgrid((np.arange(100) + 0.5) / 100, np.arange(100) * 2 * np.pi / 100)
    ring = np.sqrt(1 - height**2)
    dome = np.dstack([ring * np.cos(turn), ring * np.sin(turn), height])
    for x, y in [(0, 0), (32, 32), (5, 60)]:
        albedo = sheen(TO_EYE[y, x], dome, 0.81).mean() * 2 * np.pi
        light = (reflected(POINTS[y, x], TO_SUN) * (1 - albedo) +
                 sheen(TO_EYE[y, x], TO_SUN, 0.81) * [1, 0, 0])
        assert picture.at(x, y)[:3] == pytest.approx(to_bytes(2 * light), abs=1.5)


def test_every_white_layer_vanishes_in_even_light(scene):
    picture = scene.render(STAGE + """
        Environment.ambient, Environment.background = 0.5, "#bcbcbc"
        local layers = {{ior = 2.4}, {specular = 0.3}, {clearcoat = 1, clearcoatRoughness = 0.5},
          {sheenColor = {1, 1, 1}, sheenRoughness = 0.6}, {transmission = 1, thickness = 1}}
        for row, layer in ipairs(layers) do
          for column = 0, 3 do
            local ball = CreateSphere()
            SetTransform(ball, {0.8 * column - 1.2, 0.7 * row - 2.1, 0}, {0, 0, 0}, 0.65)
            Set(ball.Material, layer)
            Set(ball.Material, {roughness = column / 3, metallic = column % 2 * 0.7})
          end
        end""")
    assert picture.stats["triangles"] > 1000
    assert_shows(picture, to_bytes(0.5))


@pytest.mark.parametrize("thickness", [0, 0.25])
def test_glass_passes_what_it_neither_reflects_nor_absorbs(scene, thickness):
    picture = scene.render(STAGE + f"""
        Render.exposure = 0.1
        Wall({{color = {{0, 0, 0}}, emissive = {{1, 1, 1}}, emissiveStrength = 8}}, -1)
        SetScale(Wall{{color = {{1, 1, 0.8}}, roughness = 0, transmission = 1,
          thickness = {thickness},
          attenuationColor = {{1, 0.5, 1}}, attenuationDistance = 1}}, 2)""")
    kept = to_linear([1, 0.5, 1]) ** (2 * thickness) * to_linear([1, 1, 0.8])
    assert picture.centre[:3] == pytest.approx(to_bytes(0.8 * 0.96 * kept), abs=1.5)


def edge_through(scene, glass):
    """The middle row of the picture, with a white half-plane behind a pane turned by 45 degrees."""
    return scene.render(STAGE + f"""
        SetPosition(Wall({{unlit = true}}), 1.82, 0, -2)
        SetTransform(Wall{{transmission = 1, {glass}}}, {{0, 0, 0}}, {{90, 45, 0}}, 1)""",
                        size=(256, 256)).pixels[128, 110:146, 0]


def test_a_volume_bends_light_by_snells_law_and_roughness_blurs_it(scene):
    thin = edge_through(scene, "roughness = 0")
    assert (thin[:18] == 0).all() and (thin[18:] > 240).all()
    bend = np.radians(45) - np.arcsin(np.sin(np.radians(45)) / 1.5)
    shift = 0.5 * np.sin(bend) / (5 + 0.5 * np.cos(bend)) * 128 / np.tan(np.radians(20))
    thick = edge_through(scene, "roughness = 0, thickness = 0.5")
    assert (thick < 128).sum() == pytest.approx(18 + shift, abs=1.5)
    rough = edge_through(scene, "roughness = 0.5")
    assert ((rough > 20) & (rough < 230)).sum() > 8


@pytest.mark.parametrize("mapping, expected", [
    ("", [[10, 20], [30, 40]]),
    ("offsetU = 0.5", [[20, 10], [40, 30]]),
    ("offsetV = 0.5, wrapV = 'clamp'", [[30, 40], [30, 40]]),
    ("offsetU = 1, wrapU = 'mirror'", [[20, 10], [40, 30]]),
    ("scaleU = 0.5", [[10, 10], [30, 30]]),
    ("rotation = 90", [[30, 10], [40, 20]]),
])
def test_a_mapping_places_the_texture(scene, mapping, expected):
    picture = scene.render(STAGE + f"""
        Wall{{unlit = true, colorMap = "t.png"}}
          :SetTextureMapping{{filter = "nearest", {mapping}}}""",
                           files={"t.png": png([[10, 20], [30, 40]])})
    assert_shows(picture, np.kron(expected, np.ones((32, 32)))[..., None], 0)


def test_a_layers_map_multiplies_its_value(scene):
    values = dict(specular=0.6, clearcoat=0.2, clearcoatRoughness=0.4, sheenRoughness=0.6,
                  transmission=0.2, thickness=0.4)
    stage = STAGE + SUN + """Environment.ambient = 0.2
        wall = Wall{sheenColor = {1, 1, 1}, attenuationColor = {0.1, 1, 1}, attenuationDistance = 1}
        """
    plain = scene.render(stage + "\n".join(f"wall.Material.{k} = {v}" for k, v in values.items()))
    mapped = scene.render(stage + "\n".join(f"wall:SetTexture('t.png', '{k}')" for k in values),
                          files={"t.png": png([[[51, 102, 0, 153]]])})
    assert_shows(mapped, plain.pixels[..., :3], 1)


def test_equal_layers_share_a_draw(scene):
    picture = scene.render("for i = 1, 50 do CreateCube().Material.clearcoat = 1 - i % 2 / 2 end")
    assert picture.stats["draw_calls"] == 2


def test_glass_behind_a_clear_pane_still_tints_what_is_behind_it(scene):
    alone, behind = (scene.render(STAGE + f"""
        Wall({{unlit = true}}, -2)
        SetScale(Wall({{color = {{0.5, 0.5, 0.5}}, roughness = 0, transmission = 1}}, -1), 1)
        {pane}""").centre[0] for pane in ("", "Wall{roughness = 0, transmission = 1}"))
    assert alone < 140 and to_linear(behind / 255) == pytest.approx(
        0.96 * to_linear(alone / 255), rel=0.03)


def test_glass_looks_the_same_whether_or_not_other_glass_overlaps(scene):
    apart, together = (scene.render(f"""
        CreateCamera():SetPosition(0, 0, 3)
        Environment.background = "#ffffff"
        local ring, a, b = CreateTorus(), CreateCube(), CreateCube()
        for _, e in ipairs({{ ring, a, b }}) do
          e.Material.transmission, e.Material.roughness, e.Material.color = 1, 0, "#80c0ff"
        end
        a:SetTransform({{1.1, 1.1, 0}}, {{0, 0, 0}}, 0.05)
        b:SetTransform({{{x}, 1.1, 0}}, {{0, 0, 0}}, 0.05)""").centre for x in (-1, 1.12))
    assert apart == together and apart[0] < 80  # The ring's far side tints it too.


def test_clear_glass_shows_an_opaque_background(scene):
    picture = scene.render("""
        Environment.map, Environment.background, Render.toneMap = "none", "#ff0000", "none"
        local ball = CreateSphere()
        ball.Material.transmission, ball.Material.roughness = 1, 0""")
    red, green, blue, _ = picture.centre
    assert 245 <= red <= 253 and green == blue == 0  # All but the 4% that it reflects.


@pytest.mark.parametrize("degrees", [0, 30, 90])
def test_anisotropy_stretches_a_highlight_along_the_grain(scene, degrees):
    picture = scene.render(STAGE + SUN + f"""
        Wall{{metallic = 1, roughness = 0.5, anisotropy = 0.7, anisotropyRotation = {degrees}}}""")
    turn = np.radians(degrees)
    axes = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0], NORMAL]).T
    alphas = np.array([0.25 + 0.75 * 0.7**2, 0.25, 1])
    facet, eye, sun = HALFWAY @ axes / alphas, TO_EYE @ axes * alphas, TO_SUN @ axes * alphas
    distribution = 1 / (np.pi * alphas.prod() * dot(facet, facet) ** 2)
    visibility = 0.5 / (TO_SUN[2] * np.sqrt(dot(eye, eye)) + TO_EYE[..., 2:] * np.linalg.norm(sun))
    assert_shows(picture, to_bytes(2 * distribution * visibility * TO_SUN[2] * np.ones(3)))


def test_a_film_cancels_the_colour_whose_wave_is_four_times_its_thickness(scene):
    def seen(fields):
        return to_linear(scene.render(STAGE + f"""Environment.ambient = 4
            Wall{{color = {{0, 0, 0}}, roughness = 0, ior = 2.25, iridescenceIor = 1.5,
              {fields}}}""").pixels[32, 32, :3] / 255)

    bare = seen("")
    quarter, half = (seen(f"iridescence = 1, iridescenceThickness = {550 / 1.5 * share}")
                     for share in (0.25, 0.5))
    assert bare[1] == pytest.approx(4 * (1.25 / 3.25) ** 2, rel=0.03)
    assert quarter[1] < 0.06 * bare[1] and quarter[2] > 2 * quarter[1]
    assert half[1] == pytest.approx(bare[1], rel=0.15) and half[2] < 0.8 * half[1]
    assert seen("iridescence = 1, iridescenceThickness = 0") == pytest.approx(bare, abs=0.01)


def test_dispersion_bends_blue_more_than_red(scene):
    def edges(dispersion):
        row = scene.render(STAGE + f"""Wall({{unlit = true}}, -4):SetPosition(2.8, 0, -4)
            Wall{{transmission = 1, roughness = 0, thickness = 1.5, dispersion = {dispersion}}}""",
                           size=(256, 256)).pixels[128]
        return (row[:, :3] > 128).argmax(axis=0)

    plain, split = edges(0), edges(15)
    assert plain.min() > 128 and np.ptp(plain) == 0 and split[0] < plain[1] == split[1] < split[2]


def test_specular_and_glossiness_are_as_their_specification_says(scene):
    gltf = Gltf()
    texture = gltf.add("textures",
                       source=gltf.add("images", bufferView=gltf.view(png([[(255, 255, 0, 204)]]))))
    own = {"diffuseFactor": [0.5, 0.1, 0.1, 1], "specularFactor": [0.1, 0.3, 0.9],
           "glossinessFactor": 0.5,
           "specularGlossinessTexture": {"index": texture}}
    material = gltf.add("materials", extensions={"KHR_materials_pbrSpecularGlossiness": own})
    gltf.node(mesh=gltf.mesh(np.array(SQUARE) * 2, mode=5, material=material))
    picture = scene.render(STAGE + SUN + "CreateModel('m.glb')", files={"m.glb": gltf.binary()})
    f0 = np.array([0.1, 0.3, 0])
    fresnel = f0 + (1 - f0) * (1 - dot(TO_EYE, HALFWAY)) ** 5
    diffuse = (1 - f0.max()) * np.array([0.5, 0.1, 0.1]) / np.pi * TO_SUN[2]
    assert_shows(picture, to_bytes(2 * (diffuse + fresnel * microfacets(1 - 0.5 * 0.8))))


@pytest.mark.parametrize("ior, roughness", [(1.2, 0), (2.4, 0), (1.5, 0.4)])
def test_glass_finds_all_that_it_bends_into_view(scene, ior, roughness):
    """Only what glass may show is drawn behind it. Unseen glass that is vast makes that all."""
    alone, beside = (scene.render(f"""
        Environment.background = "#ff00ff"
        CreateCamera():SetPosition(0, 0, 6)
        for i = 0, 99 do
          local tile = CreateCube()
          tile:SetTransform({{i % 10 - 4.5, i // 10 - 4.5, -3}}, {{0, 0, 0}}, 1)
          tile.Material.color, tile.Material.unlit = {{i % 10 / 9, 1, i // 10 / 9}}, true
        end
        local glass = CreateCube()
        glass:SetTransform({{0, 0, 0}}, {{40, 70, 0}}, 0.5)
        glass.Material.transmission, glass.Material.thickness = 1, 3
        glass.Material.ior, glass.Material.roughness = {ior}, {roughness}
        local unseen = CreateCube()
        unseen:SetPosition(0, 0, -9)
        unseen.Material.transmission, unseen.Material.thickness = {vast}, 1000
    """, size=(240, 240)).pixels for vast in (0, 1))
    assert (alone == beside).all()


def test_what_stands_before_frosted_glass_is_not_blurred_into_it(scene):
    pixels = scene.render("""
        Environment.background = "white"
        CreateCamera():SetPosition(0, 0, 4)
        local pane, block = CreateCube(), CreateCube()
        pane:SetScale(9, 9, 0.02)
        pane.Material.transmission, pane.Material.roughness = 1, 0.6
        block:SetPosition(0, 0, 1)
        block.Material.color, block.Material.unlit = "red", true
    """, size=(128, 128)).pixels.astype(int)
    redness = pixels[..., 0] - pixels[..., 1]
    assert redness.max() == 255 and not ((redness > 8) & (redness < 255)).any()
