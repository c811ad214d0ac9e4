"""CreateModel, on glTF files that are made here for each feature and each fault."""
import ctypes
import ctypes.util
import io
import json

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from console import Console, Session
from gltf_builder import SQUARE, TRIANGLE, Gltf, changed, data_uri, limb, triangle
from harness import read_png

BOX = """
function box(entity)
  local a, b = entity:GetBounds()
  print(a.x, a.y, a.z, b.x, b.y, b.z)
end
"""
LOAD = BOX + 'model = CreateModel("m.glb")\n'
FRONT = """
Render.toneMap = "none"
local camera = CreateCamera()
camera:SetPosition(0, 0, 1)
camera.Camera.fov = 90
"""
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}


def load(scene, gltf, lua="box(model)", **expect):
    return scene.run(LOAD + lua, files={"m.glb": gltf.binary()}, **expect)


def png(*rows):
    out = io.BytesIO()
    Image.fromarray(np.array(rows, "u1")).save(out, "PNG")
    return out.getvalue()


def painted(uri, **texture):
    """A square that fills the FRONT view with an image, unlit."""
    gltf = Gltf()
    gltf.add("textures", source=gltf.add("images", uri=uri),
             sampler=gltf.add("samplers", magFilter=9728))
    gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": 0, **texture}},
             **UNLIT)
    uvs = {"TEXCOORD_0": gltf.accessor([[0, 1], [1, 1], [0, 0], [1, 0]]),
           "TEXCOORD_1": gltf.accessor([[1, 1], [0, 1], [1, 0], [0, 0]])}
    gltf.node(mesh=gltf.mesh(SQUARE, uvs, mode=5, material=0))
    return gltf


def test_every_way_of_saving_gives_the_same_model(scene):
    gltf = triangle()
    files = {"a.glb": gltf.binary(), "b.gltf": gltf.text(), "B.GLB": gltf.binary(),
             "bom.gltf": b"\xef\xbb\xbf" + gltf.text().replace(b", ", b",\r\n"),
             "é ♻/c.gltf": gltf.text("d%C3%A9j%C3%A0%20vu.bin"), "é ♻/déjà vu.bin": gltf.data,
             "raw.gltf": gltf.text("100%25 ü.bin"), "100%25 ü.bin": gltf.data}
    models = [name for name in files if not name.endswith(".bin")]
    lua = BOX + "".join(f'box(CreateModel("{name}"))\n' for name in models)
    assert scene.run(lua, files=files).numbers == [[0, 0, 0, 1, 1, 0]] * len(models)


def test_nodes_become_entities_with_their_names_and_transforms(scene):
    gltf = Gltf()
    top = gltf.node(name="left/arm", translation=[1, 2, 3])
    two = gltf.add("meshes", primitives=[gltf.primitive(), gltf.primitive(SQUARE, mode=5)])
    gltf.node(top, name="hand", mesh=two, matrix=[0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 5, 1])
    gltf.node(top, name="é" * 600)
    gltf.add("nodes", name="in no scene", mesh=two)
    assert load(scene, gltf, """
        local hand = Find("left_arm/hand")
        print(GetEntityCount(), #hand:GetChildren(), hand.Mesh and 1 or 0)
        print(utf8.len(Find("left_arm"):GetChildren()[2]:GetName()))
        box(hand:GetChildren()[1])
    """).numbers == [[6, 2, 0], [512], approx([-1, 2, 8, 1, 4, 8])]


@pytest.mark.parametrize("has_scene", [True, False])
def test_a_sheared_matrix_is_kept_exactly(scene, has_scene):
    matrices = np.random.default_rng(1).uniform(-2, 2, (12, 4, 4))  # By columns.
    matrices[0] = [[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    matrices[1, 2] = 0
    matrices[:, :, 3] = [0, 0, 0, 1]
    gltf, corners = Gltf(), np.eye(3)
    mesh = gltf.mesh(corners)
    for i, matrix in enumerate(matrices):
        gltf.node(gltf.node(matrix=matrix.ravel().tolist()), name=f"n{i}", mesh=mesh)
    if not has_scene:
        del gltf.json["scenes"]
    boxes = load(scene, gltf, 'for i = 0, 11 do box(Find("n" .. i)) end').numbers
    points = corners @ matrices[:, :3, :3] + matrices[:, 3:, :3]
    assert np.array(boxes) == approx(np.hstack([points.min(1), points.max(1)]), abs=1e-4)


def test_accessors_may_be_interleaved_quantised_and_sparse(scene):
    gltf = Gltf()
    rows = np.array([[9, 9, 9, *corner] for corner in TRIANGLE], "<f4")
    interleaved = gltf.add("accessors", bufferView=gltf.view(rows.tobytes(), byteStride=24),
                           byteOffset=12, count=3, componentType=5126, type="VEC3")
    signed = gltf.accessor([[-128, 0, 0], [127, 0, 0], [0, -127, 0]], "i1", normalized=True)
    whole = gltf.accessor([[-300, 0, 0], [5, 0, 0], [0, 7, 0]], "i2")
    patch = {"count": 1, "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
             "values": {"bufferView": gltf.view(np.array([0, 4, 6], "<f4").tobytes())}}
    sparse = gltf.accessor(TRIANGLE, sparse=patch)
    bare = gltf.add("accessors", count=3, componentType=5126, type="VEC3", sparse=patch)
    for positions in interleaved, signed, whole, sparse, bare:
        gltf.node(mesh=gltf.mesh(positions))
    gltf.node(mesh=gltf.mesh([[9, 9, 9], *TRIANGLE], indices=gltf.accessor([3, 1, 2], "u4")))
    lua = "for _, part in ipairs(model:GetChildren()) do box(part) end"
    assert load(scene, gltf, lua).numbers == [
        [0, 0, 0, 1, 1, 0], [-1, -1, 0, 1, 0, 0], [-300, 0, 0, 5, 7, 0], [0, 0, 0, 1, 4, 6],
        [0, 0, 0, 0, 4, 6], [0, 0, 0, 1, 1, 0]]


def test_strips_and_fans_face_one_way_and_rays_pass_lines_and_points(scene):
    gltf = Gltf()
    ring = [SQUARE[i] for i in (0, 1, 3, 2)]
    gltf.node(mesh=gltf.mesh(SQUARE, mode=5))
    gltf.node(mesh=gltf.mesh(ring, mode=6), translation=[10, 0, 0])
    for mode in range(4):
        gltf.node(mesh=gltf.mesh(ring + ring[:2], mode=mode), translation=[0, 0, 1])
    assert load(scene, gltf, """
        for _, at in ipairs{{-0.5, -0.6}, {0.5, 0.6}, {10.5, -0.5}, {9.5, 0.5}} do
          local hit = Raycast({at[1], at[2], 5}, {0, 0, -1})
          print(hit.distance, hit.normal.z)
        end
    """).numbers == [[5, 1]] * 4


def test_missing_normals_are_flat(scene):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh([[0, 0, 0], [0, 0, 1], [1, 0, 0], [-1, -1, 0]],
                             indices=gltf.accessor([0, 1, 2, 1, 0, 3], "u1")))
    assert load(scene, gltf, "local n = Raycast({0.01, 5, 0.1}, {0, -1, 0}).normal\n"
                             "print(n.x, n.y, n.z)").numbers == [[0, 1, 0]]


def meshopt_encode(function, array, *counts):
    library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
    out, size = ctypes.create_string_buffer(4096), ctypes.c_size_t
    if function == "IndexBuffer":
        library.meshopt_encodeIndexVersion(1)
    encode = getattr(library, "meshopt_encode" + function)
    return out[:encode(out, size(len(out)), array.tobytes(), *map(size, counts))]


def compressed(indices="IndexBuffer", mode="TRIANGLES", **change):
    """A square of side 3, whose coordinates are a mantissa of 3 and an exponent of -1."""
    gltf = Gltf()
    gltf.json["buffers"] = [{"byteLength": 60}]
    corners = (np.array(SQUARE) * 3 & 0xFFFFFF | 0xFF000000).astype("<u4")
    streams = [(meshopt_encode("VertexBuffer", corners, 4, 12), 5126, "VEC3",
                {"count": 4, "byteStride": 12, "mode": "ATTRIBUTES", "filter": "EXPONENTIAL",
                 **change}),
               (meshopt_encode(indices, np.array([0, 1, 2, 2, 1, 3], "<u4"), 6), 5123, "SCALAR",
                {"count": 6, "byteStride": 2, "mode": mode})]
    for data, component, kind, how in streams:
        view = gltf.view(data)
        gltf.json["bufferViews"][view] = {
            "buffer": 1, "byteLength": how["count"] * how["byteStride"],
            "extensions": {"EXT_meshopt_compression": {**gltf.json["bufferViews"][view], **how}}}
        gltf.add("accessors", bufferView=view, count=how["count"], componentType=component,
                 type=kind)
    gltf.node(mesh=gltf.mesh(0, indices=1))
    gltf.json["extensionsRequired"] = ["EXT_meshopt_compression"]
    return gltf


@pytest.mark.parametrize("indices", [("IndexBuffer", "TRIANGLES"), ("IndexSequence", "INDICES")])
def test_meshopt_streams_are_decoded(scene, indices):
    assert load(scene, compressed(*indices)).numbers == [[-1.5, -1.5, 0, 1.5, 1.5, 0]]


def test_instances_are_children_of_their_node(scene):
    gltf = Gltf()
    attributes = {"TRANSLATION": gltf.accessor([[0, 0, 0], [4, 0, 0]]),
                  "ROTATION": gltf.accessor([[0, 0, 0, 32767], [0, 0, 32767, 0]], "i2",
                                            normalized=True)}
    gltf.node(mesh=gltf.mesh(), scale=[2, 2, 2],
              extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    assert load(scene, gltf, "box(model) print(GetEntityCount())").numbers == [
        approx([0, -2, 0, 8, 2, 0], abs=1e-6), [4]]


def test_materials_lights_and_cameras_become_components(scene):
    gltf = triangle()
    gltf.add("materials", alphaMode="MASK", alphaCutoff=0.25, doubleSided=True,
             pbrMetallicRoughness={"baseColorFactor": [0.2140411, 1, 0, 0.5],
                                   "metallicFactor": 0.5},
             extensions={"KHR_materials_ior": {"ior": 1.25},
                         "KHR_materials_emissive_strength": {"emissiveStrength": 8},
                         "KHR_materials_specular": {"specularColorFactor": [4, 0, 0]},
                         "KHR_materials_clearcoat": {"clearcoatFactor": 0.75},
                         "KHR_materials_sheen": {"sheenRoughnessFactor": 0.125},
                         "KHR_materials_transmission": {"transmissionFactor": 1},
                         "KHR_materials_volume": {"thicknessFactor": 3}})
    gltf.node(name="fancy", mesh=gltf.mesh(material=0))
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [
        {"type": "spot", "intensity": 40, "range": 9, "spot": {"outerConeAngle": np.pi / 6}}]}}
    gltf.add("cameras", type="perspective", perspective={"yfov": np.pi / 4, "znear": 2, "zfar": 30})
    gltf.node(name="eye", camera=0, extensions={"KHR_lights_punctual": {"light": 0}})
    assert load(scene, gltf, """
        local plain, m, eye = Find("part").Material, Find("fancy").Material, Find("eye")
        assert(m.alphaMode == "mask" and m.doubleSided and eye.Light.type == "spot")
        assert(Render.camera == nil)
        print(plain.metallic, plain.roughness, plain.color.r)
        print(m.color.r, m.color.a, m.metallic, m.alphaCutoff, m.ior, m.emissiveStrength)
        print(m.specularColorStrength, m.clearcoat, m.sheenRoughness, m.transmission, m.thickness)
        print(eye.Light.intensity, eye.Light.range, eye.Light.outerAngle)
        print(eye.Camera.fov, eye.Camera.near, eye.Camera.far)
    """).numbers == [[1, 1, 1], approx([0.5, 0.5, 0.5, 0.25, 1.25, 8]), [4, 0.75, 0.125, 1, 3],
                     approx([40, 9, 30]), approx([45, 2, 30])]


def test_an_orthographic_camera_shows_near_and_far_alike(scene):
    gltf = painted(data_uri(png([[255, 0, 0]])))
    gltf.add("cameras", type="orthographic",
             orthographic={"xmag": 4, "ymag": 4, "znear": 0, "zfar": 50})
    gltf.node(name="eye", camera=0)
    for distance, pixels in (0.5, 16 * 16), (40, 16 * 16), (-0.5, 0), (51, 0):
        picture = scene.render(LOAD + f"""
            Render.toneMap = "none"
            SetActiveCamera(Find("eye"))
            Find("eye"):SetPosition(0, 0, {distance})
        """, files={"m.glb": gltf.binary()})
        assert (picture.pixels == (255, 0, 0, 255)).all(2).sum() == pixels


@pytest.mark.parametrize("texture, left", [
    ({}, (255, 0, 0, 255)),
    ({"texCoord": 1}, (0, 0, 255, 255)),
    ({"extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}}, (0, 0, 255, 255)),
    ({"texCoord": 1, "extensions": {"KHR_texture_transform": {"texCoord": 0}}}, (255, 0, 0, 255)),
])
def test_a_map_has_its_uv_set_transform_and_filter(scene, texture, left):
    picture = scene.render(LOAD + FRONT, files={"m.glb": painted("a%20b.png", **texture).binary(),
                                                "a b.png": png([[255, 0, 0], [0, 0, 255]])})
    assert picture.at(30, 32) == left


@pytest.mark.parametrize("files", [{}, {"a.png": b"text"}, {"a.png": png([[9, 9, 9]] * 9)[:-25]}],
                         ids=["missing", "no image", "cut off"])
def test_a_model_shows_without_a_lost_image_which_is_an_error(scene, files):
    gltf = painted("a.png")
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0, 1, 0, 1]
    error = r"model 'm.glb' is shown without images\[0\]: 'a.png': "
    picture = scene.render(LOAD + FRONT, files={"m.glb": gltf.binary(), **files}, error=error)
    assert picture.status == 1 and len(picture.stderr.splitlines()) == 1
    assert picture.centre == (0, 255, 0, 255)
    scene.command("check", "main.lua", error=error)


@pytest.mark.parametrize("lua", [LOAD, 'function Update() m = m or CreateModel("m.glb") end'],
                         ids=["in set-up", "late"])
def test_a_lost_image_appears_when_it_is_saved_and_outlives_a_bad_save(scene, lua):
    s = Session(scene, FRONT + lua, files={"m.glb": painted("a.png").binary()},
                args=["--headless", "--size", "200x200", "--msaa", "0"])

    def shown(command):
        errors = s.try_lines(command, ":screenshot s.png")[1]
        return tuple(read_png(scene.folder / "s.png")[190, 190, :3]), errors

    assert shown(":step 1")[0] == (255, 255, 255)
    scene.write("a.png", png([[255, 0, 0]]))
    s.live.wait_for_error("reloaded")
    assert shown(":step 1") == ((255, 0, 0), "")
    scene.write("a.png", b"half")
    color, errors = shown(":reload")
    assert color == (255, 0, 0) and "model 'm.glb': images[0]: 'a.png': " in errors


def test_copies_are_drawn_together(scene):
    files = {"m.glb": painted(data_uri(png([[255, 0, 0]]))).binary()}
    one, many = [scene.render(FRONT + 'CreateModel("m.glb")\n' * count, files=files)
                 for count in (1, 30)]
    assert one.centre == many.centre == (255, 0, 0, 255)
    assert many.stats["draw_calls"] == one.stats["draw_calls"]


def test_a_mesh_source_may_be_a_whole_model(scene):
    gltf = limb()
    gltf.json["nodes"][2]["translation"] = [0, 3, 0]
    gltf.node(mesh=gltf.mesh(), scale=[-4, 1, 1])
    assert scene.run(BOX + """
        local cube = CreateCube()
        cube.Mesh.source = "m.glb"
        assert(cube.Mesh.source == "m.glb")
        box(cube)
        print(Raycast({-1, 0.1, 5}, {0, 0, -1}).normal.z, GetEntityCount())
    """, files={"m.glb": gltf.binary()}).numbers == [[-4, 0, 0, 1, 4, 0], [1, 1]]


def test_a_model_given_as_the_scene_is_framed_and_plays(scene):
    gltf = painted(data_uri(png([[0, 255, 0]])))
    gltf.json["nodes"][0].update(translation=[500, 0, 0], scale=[90, 90, 90])
    gltf.animation(None, (0, "scale", [0, 0.1, 9], [[90] * 3, [0] * 3, [0] * 3]))
    files = {'a "b" é.glb': gltf.binary()}
    first, later = [scene.render(path='a "b" é.glb', files=files, frames=n) for n in (1, 9)]
    assert first.centre == (0, 255, 0, 255) != later.centre
    assert first.at(0, 0) != first.centre
    scene.command("check", 'a "b" é.glb')


def test_a_large_model_given_as_the_scene_is_read_once(scene):
    gltf = painted(data_uri(png(*np.zeros((2048, 2048)))))
    lost = gltf.add("textures", source=gltf.add("images", uri="gone.png"))
    gltf.add("materials", normalTexture={"index": lost})
    result = scene.run(path="m.glb", files={"m.glb": gltf.binary()}, error="gone.png")
    assert result.stderr.count("gone.png") == 1


def test_the_view_of_a_model_holds_all_of_its_animation(scene):
    gltf = painted(data_uri(png([[0, 255, 0]])))
    gltf.animation(None, (0, "translation", [0, 1], [[0, 0, 0], [8, 0, 0]]))
    picture = scene.render(path="m.glb", files={"m.glb": gltf.binary()}, args=["--dt", 0.99])
    rows, columns = (picture.pixels == (0, 255, 0, 255)).all(2).nonzero()
    assert len(rows) > 20 and 0 < rows.min() < rows.max() < 63 and 32 < columns.max() < 63


def test_check_reads_models_that_set_up_does_not(scene):
    scene.write("main.lua", 'function Update()\n  CreateModel("m.glb")\nend')
    scene.write("m.glb", triangle().binary()[:-1])
    scene.command("check", "main.lua", error=r"main.lua:2: model 'm.glb': the file is cut off")


def instanced(count, primitives):
    gltf = triangle()
    zeros = gltf.add("accessors", count=count, componentType=5126, type="VEC3")
    gltf.json["nodes"][0]["extensions"] = {
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros}}}
    gltf.json["meshes"][0]["primitives"] *= primitives
    return gltf.binary()


def with_huge_images(count):
    """Each is a PNG of 256 MB."""
    out = io.BytesIO()
    Image.new("1", (8192, 8192)).save(out, "PNG")
    gltf = triangle()
    view = gltf.view(out.getvalue())
    for _ in range(count):
        texture = gltf.add("textures", source=gltf.add("images", bufferView=view))
        gltf.add("materials", emissiveTexture={"index": texture})
    return gltf.binary()


PRIMITIVE = ("meshes", 0, "primitives", 0)
FAULTS = {
    "the file is empty": b"",
    "it is not glTF": b"solid teapot",
    "cut off in its header": b"glTF\2\0",
    "cut off: it has 100 of its": triangle().binary()[:100],
    "line 1: the file is cut off": triangle().text()[:-20],
    "runs past the end": triangle().binary()[:12] + b"\xff" * 4 + triangle().binary()[16:],
    "needs version 1.0": changed("asset", "version", value="1.0"),
    "extension ACME_mesh_packing, which is not":
        changed("extensionsRequired", value=["ACME_mesh_packing"]),
    "'nodes' must be an array": changed("nodes", value={}),
    "nodes[0]: its ancestors form a cycle": changed("nodes", 0, "children", value=[0]),
    "ancestors form a cycle": changed("nodes", value=[{}, {"children": [2]}, {"children": [1]}]),
    "accessors[0]: its 4000000000 elements end at":
        changed("accessors", 0, "count", value=4 * 10**9),
    "elements end at byte 40 of": changed("accessors", 0, "byteOffset", value=4),
    "bufferViews[0]: it ends at byte 37": changed("bufferViews", 0, "byteOffset", value=1),
    "its view's stride is 4": changed("bufferViews", 0, "byteStride", value=4),
    "'POSITION' needs elements of 3": changed("accessors", 0, "type", value="VEC2"),
    "'componentType' is missing or": changed("accessors", 0, "componentType", value=5124),
    "meshes[0]: an index names no vertex":
        changed(*PRIMITIVE, "indices", value=lambda g: g.accessor([0, 1, 3], "u2")),
    "is not a finite number": changed(*PRIMITIVE, "attributes", "POSITION",
                                      value=lambda g: g.accessor([[np.nan] * 3] * 3)),
    "9 is not a primitive's 'mode'": changed(*PRIMITIVE, "mode", value=9),
    "257 morph targets": changed(*PRIMITIVE, "targets", value=[{}] * 257),
    "sparse indices must increase, and stay below 3": changed(
        "accessors", 0, "sparse", value=lambda g: {
            "count": 1, "indices": {"bufferView": g.view(b"\3"), "componentType": 5121},
            "values": {"bufferView": 0}}),
    "times the size of its files":
        changed("accessors", 0, value={"count": 3 * 10**7, "componentType": 5126, "type": "VEC3"}),
    "2000000000 instances": instanced(2 * 10**9, 1),
    "instances are over the limit": instanced(10**4, 200),
    "compressed data is damaged": compressed(byteLength=9).binary(),
    "of its compression do not agree": compressed(filter="QUATERNION").binary(),
    "buffers[0]: 'gone.bin': no such file": triangle().text("gone.bin"),
    "'short.bin' is cut off: it has 5 of its 36": triangle().text("short.bin"),
    "'../outside.bin': not allowed": triangle().text("%2E%2E/outside.bin"),
    "may name only files and data URIs": triangle().text("file:///outside.bin"),
    "not valid base64": triangle().text("data:;base64,*"),
    "images[7]: it is too large": with_huge_images(20),
    "images[0]: '../outside.bin': not allowed": painted("../outside.bin").binary(),
}


def test_a_bad_file_is_refused_with_its_name_and_cause_and_leaves_nothing(scene):
    files = {f"in/{i}.glb": data for i, data in enumerate(FAULTS.values())}
    scene.write("in/main.lua", f"""
        for i = 0, {len(FAULTS) - 1} do
          print(select(2, pcall(CreateModel, i .. ".glb")))
        end
        print(GetEntityCount())
    """)
    *errors, count = scene.run(path="in/main.lua", files={
        **files, "in/short.bin": b"short", "outside.bin": triangle().data}).lines
    assert count == "0" and len(errors) == len(FAULTS)
    for i, (cause, error) in enumerate(zip(FAULTS, errors)):
        assert f"model '{i}.glb': " in error and cause in error, cause


def test_a_saved_model_changes_only_what_was_edited_and_a_bad_save_nothing(scene):
    console = Console(scene, LOAD + 'part = Find("part")', files={"m.glb": triangle().binary()})
    console("part:SetPosition(10, 0, 0)")
    edited = triangle(scale=[2, 2, 2])
    edited.node(name="new")
    console.rewrite(edited.binary(), "m.glb")
    state = ["box(part)", "GetEntityCount(), part == Find('part')"]
    assert console(*state) == ["10.0\t0.0\t0.0\t12.0\t2.0\t0.0", "3\ttrue"]
    before = console(*state)
    console.rewrite(edited.binary()[:-9], "m.glb")
    console.live.wait_for_error("model 'm.glb': the file is cut off")
    assert console(*state) == before


def test_a_file_that_a_model_names_is_watched_even_for_late_copies(scene):
    gltf = triangle()
    live = scene.start(BOX + """
        function Update()
          model = model or CreateModel("m.gltf")
          local _, max = model:GetBounds()
          if max.x ~= last then print("wide", max.x) end
          last = max.x
        end
    """, files={"m.gltf": gltf.text("m.bin"), "m.bin": gltf.data})
    live.wait_for(r"wide\s1")
    scene.write("m.bin", (np.array(TRIANGLE, "<f4") * 7).tobytes())
    live.wait_for(r"wide\s7")


def test_sweeping_keeps_what_is_in_use_and_a_rewind_brings_back_the_rest(scene):
    files = {f"{i}.gltf": json.dumps(triangle(scale=[i, 1, 1]).document(uri="m.bin"))
             for i in range(1, 201)}
    console = Console(scene, BOX + """
        kept, latest = CreateModel("1.gltf"), CreateModel("2.gltf")
        function Update()
          for i = 3, GetFrame() == 9 and 200 or 0 do
            latest:Destroy()
            latest = CreateModel(i .. ".gltf")
          end
        end
    """, files={**files, "m.bin": triangle().data})
    wide = "0.0\t0.0\t0.0\t{}.0\t1.0\t0.0".format
    assert console(":step 10", "box(kept)", "box(latest)") == [wide(1), wide(200)]
    assert console(":seek 5", "box(latest)") == [wide(2)]
