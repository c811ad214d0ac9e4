"""A small flaw spoils only its own part, and gives one warning."""
import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from gltf_builder import SQUARE, TRIANGLE, Gltf, animated, changed, limb, triangle
from optics import STAGE

BOX = """local model = CreateModel("m.glb")
    local a, b = model:GetBounds() print(a.x, a.y, a.z, b.x, b.y, b.z)"""
PRIMITIVE = ("meshes", 0, "primitives", 0)
UNIT, LIMB = [0, 0, 0, 1, 1, 0], [0, 0, 0, 1, 2, 0]


def one_warning(cause):
    return {"error": rf"\Aorrery: warning: [^\n]*{cause}[^\n]*\n\Z", "status": 0}


def attribute(name, values):
    return changed(*PRIMITIVE, "attributes", name, value=lambda g: g.accessor(values))


def with_primitive(make):
    gltf = triangle()
    gltf.json["meshes"][0]["primitives"].append(make(gltf))
    return gltf.binary()


def listed_child(also_parent):
    gltf = triangle(translation=[0, 3, 0])
    parent = gltf.add("nodes", children=[0], translation=[5, 0, 0])
    gltf.json["scenes"][0]["nodes"] += [parent] * also_parent
    return gltf.binary()


FLAWS = {
    "already a child of nodes.0.": (changed("nodes", value=[{"children": [1, 1]}, {"mesh": 0}]),
                                    UNIT),
    "lists nodes.0., which is a child": (listed_child(False), [0, 3, 0, 1, 4, 0]),
    "lists nodes.0., which is a child of": (listed_child(True), [5, 3, 0, 6, 4, 0]),
    "names meshes.7., but there are only 1": (changed("nodes", value=[
        {"mesh": 7, "children": [1]}, {"mesh": 0}]), UNIT),
    "'mesh' must be a whole number": (changed("nodes", value=[
        {"mesh": -1, "children": [1]}, {"mesh": 0}]), UNIT),
    "'scale' must have 3 numbers": (changed("nodes", 0, "scale", value=[1]), UNIT),
    "'translation' holds something": (changed("nodes", 0, "translation", value=[5, None, 0]), UNIT),
    "'children' names nodes.9.": (changed("nodes", 0, "children", value=[9]), UNIT),
    "'primitives' is missing": (changed("meshes", value=lambda g: [*g.json["meshes"], {}]), UNIT),
    "the matrix of joint 0 is zero": (changed("skins", 0, "inverseBindMatrices", base=limb, value=(
        lambda g: g.accessor([[0] * 16, np.identity(4).flatten()]))), None),
    "'NORMAL' has 2 elements": (attribute("NORMAL", SQUARE[:2]), UNIT),
    "'TEXCOORD_0' needs elements of 2": (attribute("TEXCOORD_0", TRIANGLE), UNIT),
    "must come together": (attribute("WEIGHTS_0", [[1, 0, 0, 0]] * 3), UNIT),
    "a position is not a finite number": (
        attribute("POSITION", TRIANGLE + [[9, 9, 9], [np.inf, 0, 0], [8, 8, 8]]), UNIT),
    "an index names no vertex": (
        changed(*PRIMITIVE, "indices", value=lambda g: g.accessor([0, 1, 2, 0, 1, 3], "u2")), UNIT),
    "9 is not a primitive's 'mode'": (with_primitive(lambda g: g.primitive(SQUARE, mode=9)), UNIT),
    "names materials.3.": (changed(*PRIMITIVE, "material", value=3), UNIT),
    "'doubleSided' must be": (changed("materials", value=[{"doubleSided": 1}]), UNIT),
    "names textures.0.": (changed("materials", value=[{"normalTexture": {"index": 0}}]), UNIT),
    "'znear' is missing": (changed("cameras", value=[{"type": "perspective", "perspective": {}}]),
                           UNIT),
    "it has 1 joints, and a mesh names joint 1": (changed("skins", 0, "joints", value=[1],
                                                          base=limb), LIMB),
    "3 joints and only 2 matrices": (changed("skins", 0, "joints", value=[1, 2, 0], base=limb),
                                     LIMB),
    "'joints' names nodes.9.": (changed("skins", 0, "joints", value=[9], base=limb),
                                [50, 0, 0, 51, 2, 0]),
    "go back at key 1": (animated([1, 0], TRIANGLE[:2]), UNIT),
    "3 keys need 9 values": (animated([0, 1, 2], TRIANGLE, "CUBICSPLINE"), UNIT),
    "not a finite number; that channel": (animated([0, 1], [[np.nan] * 3] * 2), UNIT),
    "not valid Unicode": (triangle().binary().replace(b"part", b"p\xe4rt"), UNIT),
    "its text is not valid": (changed("extras", value={"a\0": "\ud800"}), UNIT),
    "without 'KHR_materials_diffuse_transmission'": (
        changed("extensionsRequired", value=["KHR_materials_diffuse_transmission"]), UNIT),
    "without 'ACME_fur'": (changed("materials", value=[{"extensions": {"ACME_fur": {}}}]), UNIT),
}


@pytest.mark.parametrize("cause", FLAWS)
def test_a_flawed_model_shows_the_rest(scene, cause):
    data, box = FLAWS[cause]
    found = scene.run(BOX, files={"m.glb": data}, **one_warning(cause)).numbers[0]
    assert found == approx(box) if box else found[3] - found[0] == approx(1)


def test_a_nul_ends_a_name(scene):
    assert scene.run("CreateModel('m.glb') print(Find('lid') ~= nil)", files={
        "m.glb": changed("nodes", 0, "name", value="lid\0\0")}).lines == ["true"]


GOOD = {"NORMAL": [0, 0, 1], "TANGENT": [1, 0, 0, 1], "TEXCOORD_0": [0, 0], "COLOR_0": [1, 1, 1]}


def lit_square(scene, changes, **expect):
    gltf = Gltf()
    values = {name: changes.get(name, [value] * 4) for name, value in GOOD.items()}
    gltf.node(mesh=gltf.mesh(SQUARE, {name: gltf.accessor(each) for name, each in values.items()},
                             mode=5,
                             material=gltf.add("materials",
                                               pbrMetallicRoughness={"metallicFactor": 0})))
    return scene.render(STAGE +
                        "Light('directional', {intensity = 2}, {1, 2, 3}) CreateModel('m.glb')",
                        files={"m.glb": gltf.binary()}, **expect).pixels


@pytest.mark.parametrize("name", GOOD)
def test_an_attribute_that_is_no_number_is_made_good(scene, name):
    bad = [[np.nan] * len(GOOD[name])] + [GOOD[name]] * 3
    assert (lit_square(scene, {name: bad}, **one_warning("not finite")) == lit_square(scene,
                                                                                      {})).all()


@pytest.mark.parametrize("normals", [[[0, 0, 0]] * 4, [[0, 0, 0], [0, 0, 9], [0, 0, 1e-9],
                                                       [0, 0, 1]]])
def test_normals_of_no_length_or_any_other_are_made_good(scene, normals):
    assert (lit_square(scene, {"NORMAL": normals}) == lit_square(scene, {})).all()


def test_joints_that_the_scene_does_not_list_are_animated(scene):
    gltf = limb()
    gltf.json["scenes"][0]["nodes"] = [0]
    gltf.json["nodes"][1]["mesh"] = gltf.mesh(np.array(TRIANGLE) * 99)
    gltf.animation("rise", (1, "translation", [0, 1], [[0, 0, 0], [0, 4, 0]]))
    assert scene.run("""local model = CreateModel("m.glb") model:PlayAnimation(1)
        function LateUpdate() local a, b = model:GetBounds() print(a.y, b.y) end""", frames=30,
                     files={"m.glb": gltf.binary()}).numbers[-1] == approx([2, 4], abs=1e-4)


@pytest.mark.parametrize("more, cause", [
    ("v nan 5 5\nf 1 2 4\n", ":5: a position is not a finite number"),
    ("vt 0 0\nf 1/1 2/2 3/1\n", ":6: there is no texture coordinate 2")])
def test_a_flawed_obj_shows_the_rest(scene, more, cause):
    files = {"m.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" + more}
    assert scene.run(BOX.replace("glb", "obj"), files=files, **one_warning(cause)).numbers == [UNIT]


def saved(form):
    out = io.BytesIO()
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (24, 24, 3), "u1")).save(out, form)
    return out.getvalue()


def with_bad_text(png):
    chunk = b"tEXtTitle\0mine"
    return png[:33] + struct.pack(">I", len(chunk) -
                                  4) + chunk + struct.pack(">I", zlib.crc32(chunk) ^ 1) + png[33:]


@pytest.mark.parametrize("form, spoil, cause", [
    ("PNG", with_bad_text, "wrong checksum"), ("PNG", lambda data: data[:-12], "no end marker"),
    ("JPEG", lambda data: data[:-2], "no end marker"),
    ("JPEG", lambda data: data[:-2] + b"\1" * 20 + b"\xff\0" + b"\1" * 9 + data[-2:],
     "stray bytes")])
def test_an_image_with_all_its_pixels_shows(scene, form, spoil, cause):
    lua = STAGE + "Wall{ unlit = true, colorMap = 'a.img' }"
    whole = scene.render(lua, files={"a.img": saved(form)}).pixels
    assert whole.std() > 10
    assert (scene.render(lua, files={"a.img": spoil(saved(form))},
                         **one_warning(cause)).pixels == whole).all()
