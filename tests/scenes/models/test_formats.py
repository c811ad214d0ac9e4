"""Draco, WebP, OpenEXR, STL, PLY, and what assimp converts."""
import ctypes
import io
import json
import os
import re
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from fuzz.models.bare_seeds import draco_stream, exr, ply_seeds, stl_seeds
from gltf_builder import SQUARE, Gltf, triangle
from network import join, serve
from optics import STAGE, to_bytes

RED = [255, 0, 0]


def box(scene, name, data, **expect):
    return scene.run(f"local a, b = CreateModel('{name}'):GetBounds() "
                     "print(a.x, a.y, a.z, b.x, b.y, b.z)",
                     files={name: data}, **expect).numbers[0]


def image(form, color=RED, **options):
    out = io.BytesIO()
    Image.new("RGBA", (4, 4), tuple(color)).save(out, form, **options)
    return out.getvalue()


def compressed(stream=None):
    """A square from 0 to 1, whose corner at (1, 0) is red."""
    gltf = Gltf()
    counts = {"POSITION": gltf.add("accessors", count=4, componentType=5126, type="VEC3"),
              "COLOR_0": gltf.add("accessors", count=4, componentType=5121, type="VEC3",
                                  normalized=True)}
    own = {"bufferView": gltf.view(stream or draco_stream("-cl", "0")), "attributes": counts}
    material = gltf.add("materials", extensions={"KHR_materials_unlit": {}})
    gltf.node(mesh=gltf.add("meshes", primitives=[
        {"attributes": counts, "material": material,
         "extensions": {"KHR_draco_mesh_compression": own}}]))
    gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    return gltf


def test_draco_gives_positions_and_colors(scene):
    assert box(scene, "m.glb", compressed().binary()) == approx([0, 0, 0, 1, 1, 0], abs=0.002)
    pixels = scene.render(STAGE + "CreateModel('m.glb')").pixels
    assert pixels[31, 48, 0] > 235 and pixels[31, 48, 1] < 20 and pixels[15, 32, 0] < 70


def test_a_draco_mesh_has_its_morph_targets(scene):
    gltf = compressed()
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([[0, 0,
                                                                                       2]] * 4)}]
    gltf.json["meshes"][0]["weights"] = [0.5]
    assert box(scene, "m.glb", gltf.binary()) == approx([0, 0, 1, 1, 1, 1], abs=0.002)


def test_a_draco_skin_moves_as_the_plain_one(scene, shared):
    paths = [(shared / "testdata" / each).resolve() for each in
             ("extensions/CesiumMan/glTF-Draco/CesiumMan.gltf",
              "gltf/CesiumMan/glTF/CesiumMan.gltf")]
    packed, plain = (scene.run(f"""local model = CreateModel("{path}") model:PlayAnimation(1)
        function LateUpdate() local a, b = model:GetBounds() print(a.x, a.y, a.z, b.x, b.y,
          b.z) end""",
                               frames=40, args=["--allow-read", path.parent, "--time-limit",
                                                10000]).numbers for path in paths)
    assert np.ptp(plain, axis=0).max() > 0.1 and np.array(packed) == approx(np.array(plain),
                                                                            abs=0.01)


@pytest.mark.parametrize("spoil", [lambda data: data[:len(data) // 2],
                                   lambda data: data[:11] + b"\xff" * 99])
def test_a_damaged_draco_stream_is_an_error(scene, spoil):
    scene.run("CreateModel('m.glb')", files={"m.glb": compressed(spoil(draco_stream())).binary()},
              error="model 'm.glb': meshes.0.: its compressed data is damaged")


def test_a_damaged_draco_stream_spoils_no_other(scene):
    gltf = compressed()
    bad = json.loads(json.dumps(gltf.json["meshes"][0]["primitives"][0]))
    bad["extensions"]["KHR_draco_mesh_compression"]["bufferView"] = gltf.view(draco_stream()[:40])
    gltf.json["meshes"][0]["primitives"].append(bad)
    assert box(scene, "m.glb", gltf.binary(), error="warning: .*that primitive is left out",
               status=0) == box(scene, "m.glb", compressed().binary())


def textured(**images):
    """By an extension's name, or "source" for the texture's own image."""
    gltf = Gltf()
    sources = {name: {"source": gltf.add("images", bufferView=gltf.view(data))} for name,
               data in images.items()}
    texture = gltf.add("textures", **sources.pop("source", {}), extensions=sources)
    material = gltf.add("materials", extensions={"KHR_materials_unlit": {}},
                        pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    gltf.node(mesh=gltf.mesh(SQUARE, mode=5, material=material))
    gltf.json["extensionsRequired"] = gltf.json["extensionsUsed"] = list(sources)
    return {"m.glb": gltf.binary()}


KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80)
DAMAGED_WEBP = image("WEBP", lossless=True)[:25].ljust(len(image("WEBP", lossless=True)), b"\xff")


@pytest.mark.parametrize("files, color, error", [
    (textured(EXT_texture_webp=image("WEBP", lossless=True)), RED, None),
    (textured(source=image("WEBP", lossless=True)), RED, None),
    (textured(EXT_texture_webp=b"RIFF", source=image("PNG")), RED,
     r"\Aorrery: warning: .*the texture's other image is used\n\Z"),
    (textured(EXT_texture_webp=DAMAGED_WEBP, source=image("PNG")), RED,
     r"\Aorrery: warning: .*cannot be decoded; the texture's other image is used\n\Z"),
    (textured(KHR_texture_basisu=KTX2, source=image("PNG")), RED, None),
    (textured(KHR_texture_basisu=KTX2), [255] * 3,
     r"\Aorrery: warning: .*\(KTX2\), which is not supported.*\n\Z"),
], ids=["extension", "plain", "unreadable", "damaged", "fallback", "none"])
def test_a_texture_has_the_image_that_can_be_read(scene, files, color, error):
    assert list(scene.render(STAGE + "CreateModel('m.glb')", files=files, error=error,
                             status=0).pixels[32, 32, :3]) == color


@pytest.mark.parametrize("lossless", [True, False])
def test_webp_is_a_texture_with_its_alpha(scene, lossless):
    pixels = scene.render(STAGE + "Wall{ unlit = true, colorMap = 'A.WebP', alphaMode = 'add' }",
                          files={"A.WebP": image("WEBP", (0, 255, 0, 128),
                                                 lossless=lossless)}).pixels
    assert list(pixels[32, 32, :3]) == approx([0, to_bytes(0.5), 0], abs=4)


def surroundings(scene, name, data, **expect):
    return scene.render(STAGE + f"Environment.map = '{name}' Wall{{ metallic = 1, roughness = 0 }}",
                        files={name: data}, **expect).pixels[32, 32, :3]


@pytest.mark.parametrize("channels, compression, is_half, light", [
    ("R G B", 0, False, [0.75, 0.5, 0.25]), ("R G B A", 2, True, [1, 0.75, 0.5]),
    ("view.R view.G view.B", 2, False, [0.75, 0.5, 0.25]), ("Y", 0, True, [0.25] * 3)])
def test_openexr_lights_a_scene(scene, channels, compression, is_half, light):
    assert surroundings(scene, "a.EXR", exr(channels, compression,
                                            is_half)) == approx(to_bytes(light), abs=2)


@pytest.mark.parametrize("spoil, cause", [
    (lambda data: data[:-30], "decode-exr cannot read it"), (lambda data: data[:60], "cut off"),
    (lambda data: data.replace(struct.pack("<2i", 7, 3), struct.pack("<2i", 10**6, 10**6)),
     "too large")])
def test_a_bad_openexr_file_is_refused(scene, spoil, cause):
    scene.run("Environment.map = 'a.exr'", files={"a.exr": spoil(exr("R G B", 0, True))},
              error=f"'a.exr': .*{cause}")


def test_a_radiance_file_is_divided_by_its_exposures(scene):
    data = b"#?RADIANCE\nEXPOSURE=2\nEXPOSURE= 4e0\n\n-Y 2 +X 4\n" + b"\x80\x80\x80\x82" * 8
    assert surroundings(scene, "a.hdr", data) == approx([to_bytes(0.25)] * 3, abs=2)


@pytest.mark.parametrize("kind, most", [("text", [1, 1.5, 0]), ("solids", [1, 1.5, 0]),
                                        ("binary", [1, 1, 1]),
                                        ("piped", [1, 1, 1]), ("longer", [1, 1, 1])])
def test_stl_is_read(scene, kind, most):
    assert box(scene, "M.STL", stl_seeds()[kind]) == [0, 0, 0, *most]


@pytest.mark.parametrize("kind, most", [("text", [1, 1, 1]), ("little", [1, 1, 1]),
                                        ("big", [1, 1, 1]),
                                        ("painted", [1, 1, 0]), ("splats", [1, 1, 1]), ("strips",
                                                                                        [1, 1, 1])])
def test_ply_is_read(scene, kind, most):
    scene.write("a.png", image("PNG"))
    assert box(scene, "m.Ply", ply_seeds()[kind]) == [0, 0, 0, *most]


def ply(colors, faces, kind="uchar"):
    rows = [f"{x} {y} {z} {colors}" for x, y, z in SQUARE] + faces
    return ("ply\r\nformat ascii 1.0\r\nelement vertex 4\r\n" + "".join(
        f"property {each}\r\n" for each in ["float x", "float y", "float z", f"{kind} red",
                                            f"{kind} green", f"{kind} blue"]) +
            f"element face {len(faces)}\r\nproperty list uchar int vertex_index\r\n"
            "end_header\r\n" + "\r\n".join(rows)).encode()


@pytest.mark.parametrize("colors, kind", [("255 128 0", "uchar"), ("1 0.502 0", "float"),
                                          ("65535 32896 0", "ushort"), ("255 128 0", "float")])
def test_ply_has_its_colors_as_a_mesh_and_as_points(scene, colors, kind):
    lua = STAGE + "CreateModel('m.ply'):GetChildren()[1].Material.unlit = true"
    mesh = scene.render(lua, files={"m.ply": ply(colors, ["4 0 1 3 2"], kind)}).pixels
    cloud = scene.render(lua, files={"m.ply": ply(colors, [], kind)}).pixels
    assert list(mesh[32, 32, :3]) == approx([255, 128, 0], abs=1)
    assert not cloud[32, 32, :3].any() and 4 <= (cloud[..., 0] > 0).sum() <= 36
    assert list(cloud.max(axis=(0, 1))[:3]) == approx([255, 128, 0], abs=1)


def test_a_ply_cube_with_no_normals_has_flat_sides(scene):
    head = ply("", [])[:ply("", []).index(b"property uchar red")].replace(b"vertex 4",
                                                                          b"vertex 8").decode()
    corners = "".join(f"{i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8))
    sides = "".join(f"4 {' '.join(side)}\n" for side in "0231 4576 0154 2673 0462 1375".split())
    scene.write("m.ply", f"{head}element face 6\nproperty list uchar int vertex_index\n"
                f"end_header\n{corners}{sides}".encode())
    pixels = scene.render(STAGE + "Light('directional', {}, {1, 2, 3}) "
                          "CreateModel('m.ply'):SetRoughness(1)").pixels
    assert pixels[14:30, 34:50, 0].min() > 40 and np.ptp(pixels[14:30, 34:50, 0]) <= 3


@pytest.mark.parametrize("name, data, cause", [
    ("a.stl", b"", "the file is empty"), ("a.stl", b"just words", "it has no facets"),
    ("a.stl", stl_seeds()["text"][:-30], "a.stl:6: the file is cut off"),
    ("a.stl", stl_seeds()["text"].replace(b"1e0", b"one"), "a.stl:5: a vertex needs 3 numbers"),
    ("a.stl", stl_seeds()["binary"][:-1], "cut off, or is not STL: it has 1 of its 2 triangles"),
    ("a.stl", bytes(80) + b"\xff" * 4, "it has 0 of its 4294967295 triangles"),
    ("a.ply", b"solid", "it is not PLY"), ("a.ply", ply_seeds()["text"][:60],
                                           "cut off in its header"),
    ("a.ply", ply_seeds()["little"][:-1], "the file is cut off"),
    ("a.ply", ply_seeds()["text"].replace(b"vertex 5", b"vertex 4000000000"),
     "too short for what its header lists"),
    ("a.ply", ply_seeds()["text"].replace(b"double", b"real"), "a.ply:6: 'real' is not a type"),
    ("a.ply", ply_seeds()["text"].replace(b"0.4", b"x"), "a.ply:18: 'x' is not a number"),
], ids=range(12))
def test_a_bad_stl_or_ply_file_is_refused(scene, name, data, cause):
    scene.run(f"CreateModel('{name}')", files={name: data}, error=f"model '{name}': .*{cause}")


@pytest.mark.parametrize("name", ["a.usdz", "a.txt", "a"])
def test_a_file_of_no_known_kind_is_never_run(scene, name):
    assert not scene.run(path=name, files={name: "print('ran')"},
                         error=r"cannot open .*\.lua.*\.gltf").lines


def foreign(scene, form, gltf):
    scene.write("source.glb", gltf.binary())
    subprocess.run(["assimp", "export", "source.glb", f"made.{form}",
                    {"dae": "-fcollada",
                     "fbx": "-ffbxa"}[form]], cwd=scene.folder, check=True, capture_output=True)
    return (scene.folder / f"made.{form}").read_bytes()


def painted(uri):
    gltf = Gltf()
    texture = gltf.add("textures", source=gltf.add("images", uri=uri))
    material = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    gltf.node(mesh=gltf.mesh(attributes={"TEXCOORD_0": gltf.accessor([[0, 0]] * 3)},
                             material=material), name="part")
    return gltf


@pytest.mark.parametrize("form, scale", [("dae", 1), ("fbx", 0.01)])  # That FBX is in centimetres.
def test_assimp_converts_a_model_once(scene, form, scale):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh([[0, 0, 0], [2, 0, 0], [0, 3, 0]]))
    data = foreign(scene, form, gltf)
    wanted = approx([0, 0, 0, 2 * scale, 3 * scale, 0], abs=1e-5)
    assert box(scene, f"m.{form.upper()}", data) == wanted
    scene.env["PATH"] = "/nowhere"
    assert box(scene, f"other.{form}", data) == wanted
    scene.run(f"CreateModel('m.{form}')", files={f"m.{form}": data + b"\n"},
              error="needs the program 'assimp'.*assimp-utils")


def test_an_fbx_file_with_z_up_stands_upright(scene):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh([[0, 0, 0], [200, 0, 0], [0, 0, 300]]))
    data = foreign(scene, "fbx", gltf)
    for name, value in (b"UpAxis", b"2"), (b"FrontAxis", b"1"), (b"FrontAxisSign", b"-1"):
        data = re.sub(rb'("%s", "int", "Integer", ""), ?\d' % name, rb"\1," + value, data)
    assert box(scene, "m.fbx", data) == approx([0, 0, 0, 2, 3, 0], abs=1e-5)


def test_a_collada_animation_may_have_its_nodes_name(scene):
    def source(name, kind, values):
        return (f'<source id="{name}"><float_array id="{name}s" count="2">{values}</float_array>'
                f'<technique_common><accessor source="#{name}s" count="2">'
                f'<param name="{kind}" type="float"/></accessor></technique_common></source>')

    text = foreign(scene, "dae", triangle()).decode()
    node = re.search(r'<node id="([^"]*)"[^>]*>', text)
    text = text.replace(node[0], node[0] + '<translate sid="at">0 0 0</translate>').replace(
        "<library_visual_scenes>", f"""<library_animations><animation id="a" name="part">
        {source("time", "TIME", "0 1")}{source("x", "X", "0 2")}<sampler id="both">
        <input semantic="INPUT" source="#time"/><input semantic="OUTPUT" source="#x"/></sampler>
        <channel source="#both" target="{node[1]}/at.X"/></animation></library_animations>
        <library_visual_scenes>""")
    assert scene.run("print(#CreateModel('m.dae'):GetAnimations())",
                     files={"m.dae": text.encode()}).lines == ["1"]


def test_a_far_off_ply_file_keeps_its_detail(scene):
    data = (b"ply\nformat ascii 1.0\nelement vertex 2\nproperty double x\nproperty double y\n"
            b"property double z\nend_header\n500000.05 5400000.05 0\n500000.1 5400000.15 0\n")
    assert box(scene, "m.ply", data, error=r"\(500000, 5400000, 0\) is taken as its origin",
               status=0) == approx([0.05, 0.05, 0, 0.1, 0.15, 0], abs=1e-6)


def test_undeclared_values_in_a_ply_file_shift_nothing(scene):
    assert box(scene, "m.ply", ply("9 9 9 77", ["4 0 1 3 2 5"]), error="more values", status=0) == [
        -1, -1, 0, 1, 1, 0]


def test_a_text_stl_file_with_no_end_is_warned_of(scene):
    data = b"solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\n"
    assert box(scene, "m.stl", data, error="may be cut off", status=0) == box(
        scene, "m.stl", data + b"endsolid facet")


def test_a_converted_model_finds_its_textures_only_inside_the_sandbox(scene):
    secret = scene.write("secret/skin.png", image("PNG"))
    scene.write("in/m.dae", foreign(scene, "dae", painted(str(secret))))
    scene.write("in/main.lua", "CreateModel('m.dae') print(Find('part').Material.colorMap.width)")
    assert scene.run(path="in", error="warning: .*skin.png': not allowed",
                     status=0).numbers == [[1]]
    assert scene.run(path="in", files={"in/textures/skin.png": image("PNG")}).numbers == [[4]]


def stand_in(scene, script):
    path = scene.write("bin/assimp", f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    scene.env["PATH"] = f"{path.parent}{os.pathsep}{scene.env['PATH']}"


def test_a_converter_that_crashes_is_only_an_error(scene):
    stand_in(scene, "kill -SEGV $$")
    assert scene.run("print(select(2, pcall(CreateModel, 'm.fbx')))",
                     files={"m.fbx": "x"}).lines == [
        "main.lua:1: CreateModel: model 'm.fbx': assimp cannot read it: "
        "it is damaged, or too large; or export the model as glTF"]


def has_landlock():
    return ctypes.CDLL(None).syscall(444, None, 0, 1) > 0


@pytest.mark.skipif(not has_landlock(), reason="the kernel has no Landlock")
def test_a_converter_can_read_no_file_of_the_users(scene):
    secret = scene.write("secret.glb", triangle().binary())
    stand_in(scene, f'cat "$2" >"$3" || exit; cat {secret} >"$3" || echo ERROR: refused; exit 1')
    scene.run("CreateModel('m.fbx')", files={"m.fbx": "x"}, error="cannot read it: refused")


def test_a_client_gets_every_format_and_needs_no_converter(scene):
    files = {"a.glb": compressed().binary(), "b.stl": stl_seeds()["text"],
             "c.ply": ply("9 9 9", []),
             "d.dae": foreign(scene, "dae", triangle(scale=[2, 3, 4])),
             "e.webp": image("WEBP"), "f.exr": exr("Y", 2, True)}
    server = serve(scene, """for _, name in ipairs{ "a.glb", "b.stl", "c.ply",
                                                   "d.dae" } do CreateModel(name, name) end
        CreateCube("cube"):SetTexture("e.webp") Environment.map = "f.exr" """, files=files)
    scene.env.update(PATH="/nowhere", XDG_CACHE_HOME=str(scene.folder / "other-cache"))
    client = join(scene, server)
    for name, top in {"a.glb": 1, "b.stl": 1.5, "c.ply": 1, "d.dae": 3}.items():
        client.until(f"math.abs(select(2, GetBounds(Find('{name}'))).y - {top}) < 0.01")
    client.until("Find('cube').Material.colorMap.width == 4 and Environment.map == 'f.exr'")
