"""Skins, morph targets, second UVs, lines and points, as they are drawn."""
import numpy as np

from gltf_builder import SQUARE, Gltf, data_uri, limb
from optics import STAGE, assert_shows, png, reflected, to_bytes, wall_points

POINTS = wall_points()
X, Y = POINTS[..., 0], POINTS[..., 1]


def draw(scene, gltf, lua="", **more):
    return scene.render(STAGE + "model = CreateModel('m.gltf')\n" + lua,
                        files={"m.gltf": gltf.text()}, **more)


def test_a_mesh_is_morphed_then_skinned_and_culled_where_that_puts_it(scene):
    picture = draw(scene, limb(), """
        Find("skin").Material.unlit = true
        Find("skin"):SetMorphWeight("wide", 0.25)
        Find("hip"):SetTransform({0.5, -1, 0}, {0, 0, 0}, {-1, 1, 1})
        Find("knee"):SetPosition(0, 0.5, 0)""")
    assert ((picture.pixels[..., 0] > 0) == ((abs(X + 0.25) < 0.75) & (abs(Y + 0.25) < 0.75))).all()


def test_targets_and_joints_turn_normals(scene):
    gltf = Gltf()
    each = {"NORMAL": gltf.accessor([[0, 0, 1]] * 4),
            "JOINTS_0": gltf.accessor([[0] * 4] * 4, "u1"),
            "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 4)}
    targets = [{"POSITION": gltf.accessor(np.zeros((4, 3))), "NORMAL": gltf.accessor([turn] * 4)}
               for turn in ([0, 5, 0], [1, 0, 0])]
    mesh = gltf.mesh(np.array(SQUARE) * 2, each, mode=5, targets=targets)
    gltf.node(name="skin", mesh=mesh, skin=0)
    gltf.add("skins", joints=[gltf.node(name="joint")])
    picture = draw(scene, gltf, """
        Light("directional", {intensity = 2}, {1, 2, 3})
        Set(Find("skin").Material, {metallic = 0, roughness = 0.5})
        Find("skin"):SetMorphWeight(2, 0.5)
        Find("joint"):SetRotation(0, 0, 90)""")
    assert_shows(picture, to_bytes(2 * reflected(POINTS, (1, 2, 3), normal=(0, 0.5, 1))))


def test_a_crowd_is_one_draw_and_each_has_its_own_pose(scene):
    picture = draw(scene, limb(), """
        for i = 2, 500 do CreateModel("m.gltf") end
        for _, skin in ipairs(FindAll("skin")) do skin.Material.unlit = true end
        FindAll("hip")[250]:SetPosition(-1, -2, 0)
        FindAll("hip")[400]:SetPosition(100, 0, 0)""")
    assert (picture.stats["draw_calls"], picture.stats["triangles"]) == (1, 2 * 499)
    assert ((picture.pixels[..., 0] > 0) == ((abs(X) < 1) & (X * Y > 0))).all()


def test_a_map_may_use_the_second_uvs(scene):
    gltf = Gltf()
    image = gltf.add("images", uri=data_uri(png([[[200, 0, 0], [0, 100, 0]]])))
    material = gltf.add("materials", extensions={"KHR_materials_unlit": {}}, pbrMetallicRoughness={
        "baseColorTexture": {"index": gltf.add("textures", source=image), "texCoord": 1}})
    uvs = {f"TEXCOORD_{i}": gltf.accessor([[u, 0.5]] * 4) for i, u in enumerate([0.25, 0.75])}
    gltf.node(mesh=gltf.mesh(SQUARE, uvs, mode=5, material=material))
    assert draw(scene, gltf).centre == (0, 100, 0, 255)


def test_lines_and_points_are_one_pixel_wide(scene):
    gltf = Gltf()
    material = gltf.add("materials", extensions={"KHR_materials_unlit": {}})
    gltf.node(mesh=gltf.mesh([POINTS[10, 20]], mode=0, material=material))
    gltf.node(mesh=gltf.mesh([POINTS[40, 0] - [1, 0, 0], POINTS[40, 63] + [1, 0, 0]], mode=1,
                             material=material))
    expected = np.zeros((64, 64, 1))
    expected[10, 20] = expected[40] = 255
    assert_shows(draw(scene, gltf), expected, 0)
