"""A link that is repointed or replaced is a save, whatever kind of file it leads to."""
import io
import json
import shutil
import struct
import time

import pytest
from PIL import Image

from console import Session
from harness import DEADLINE_S, read_png
from network import join, serve


def png(width):
    out = io.BytesIO()
    Image.new("RGB", (width, 1)).save(out, "PNG")
    return out.getvalue()


def light(value):
    return {"components": {"Light": {"range": value}}}


def triangle(width):
    return struct.pack("<9f", 0, 0, 0, width, 0, 0, 0, 1, 0)


GLTF = json.dumps({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "a.bin", "byteLength": 36}]})
OBJ = "mtllib a.mtl\nv 0 0 0\nv {} 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
SURFACE = "void surface(inout Surface s) {}\n"
WIDTH = "select(2, GetBounds(e)).x"
UNIFORM = "pcall(SetUniform, e, 'u1', 1) and 1 or pcall(SetUniform, e, 'u2', 1) and 2 or 3"

# The linked file; its contents for a number; other files; the set-up; what then gives the number.
KINDS = {
    "module": ("a.lua", "return {}".format, {}, "n = require('@a.lua')", "n"),
    "module of a module": ("b.lua", "return {}".format, {"a.lua": "return (require('b'))"},
                           "n = require('@a.lua')", "n"),
    "entity script": ("a.lua", "function Get() return {} end".format, {},
                      "e = CreateCube() AttachScript(e, '@a.lua')", "Send(e, 'Get')"),
    "data": ("a.txt", str, {}, "", "ReadText('@a.txt')"),
    "template": ("a.template.json", lambda n: json.dumps({"format": 1, **light(n)}), {},
                 "e = Spawn('@a')", "e.Light.range"),
    "base template": ("b.template.json", lambda n: json.dumps({"format": 1, **light(n)}),
                      {"a.template.json": '{"extends": "b.template.json"}'},
                      "e = Spawn('@a')", "e.Light.range"),
    "texture": ("a.png", png, {}, "e = CreateCube() SetTexture(e, '@a.png')",
                "e.Material.colorMap.width"),
    "model": ("a.obj", OBJ.format, {"a.mtl": "newmtl a"}, "e = CreateModel('@a.obj')", WIDTH),
    "mesh": ("a.obj", OBJ.format, {"a.mtl": "newmtl a"},
             "e = CreateCube() e.Mesh.source = '@a.obj'", WIDTH),
    "buffer": ("a.bin", triangle, {"a.gltf": GLTF}, "e = CreateModel('@a.gltf')", WIDTH),
    "model's map": ("a.png", png, {"a.obj": OBJ.format(1), "a.mtl": "newmtl a\nmap_Kd a.png"},
                    "e = CreateModel('@a.obj')", "GetChildren(e)[1].Material.colorMap.width"),
    "shader": ("a.glsl", lambda n: f"uniform float u{n};\n{SURFACE}", {},
               "e = CreateCube() e.Material.shader = '@a.glsl'", UNIFORM),
    "include": ("b.glsl", "uniform float u{};".format, {"a.glsl": f'#include "b.glsl"\n{SURFACE}'},
                "e = CreateCube() e.Material.shader = '@a.glsl'", UNIFORM),
}


def point(link, target):
    partial = link.with_name("partial")
    partial.symlink_to(target)
    partial.replace(link)


def repoint_file(folder, name, version):
    point(folder / name, f"v{version}/{name}")


def replace_with_file(folder, name, version):
    shutil.copy(folder / f"v{version}" / name, folder / "partial")
    (folder / "partial").replace(folder / name)


def repoint_second_link(folder, name, version):
    point(folder / "current", f"v{version}")


def repoint_folder(folder, name, version):
    (folder / "current").unlink()
    (folder / "current").symlink_to(f"v{version}")


def replace_with_folder(folder, name, version):
    shutil.copytree(folder / f"v{version}", folder / "partial")
    (folder / "current").unlink()
    (folder / "partial").rename(folder / "current")


def until(session, expression, expected):
    deadline = time.monotonic() + DEADLINE_S / 8
    while (found := session(expression)) != [str(expected)]:
        assert time.monotonic() < deadline, "\n".join([*found, *session.live.stderr.lines[-5:]])
        time.sleep(0.02)


@pytest.mark.parametrize("change", [repoint_file, replace_with_file, repoint_second_link,
                                    repoint_folder, replace_with_folder])
@pytest.mark.parametrize("kind", KINDS)
def test_a_changed_link_arrives_and_so_does_the_next_save(scene, kind, change):
    name, contents, others, set_up, probe = KINDS[kind]
    for version in 1, 2:
        scene.write_all(None, {f"v{version}/{file}": text for file, text in
                               {name: contents(version), **others}.items()})
    scene.write_all(None, others)
    (scene.folder / "current").symlink_to("v1")
    (scene.folder / name).symlink_to(
        f"current/{name}" if change is repoint_second_link else f"v1/{name}")
    prefix = "current/" if change in (repoint_folder, replace_with_folder) else ""
    s = Session(scene, f"frames = 0 function Update() frames = frames + 1 end {set_up}\n"
                       f"function Probe() return math.floor({probe}) end".replace("@", prefix))
    assert s.do(":step 5", "Probe()") == ["1"]
    change(scene.folder, name, 2)
    until(s, "Probe()", 2)
    scene.write((scene.folder / prefix / name).resolve(), contents(3))
    until(s, "Probe()", 3)
    assert s.ask("frames") == "5"


def test_a_repointed_environment_is_drawn(scene):
    for name, texel in ("red", [128, 0, 0, 128]), ("blue", [0, 0, 128, 128]):
        scene.write(f"{name}.hdr",
                    b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes(texel) * 8)
    (scene.folder / "sky.hdr").symlink_to("red.hdr")
    s = Session(scene, "Environment.map = 'sky.hdr' CreateSphere()",
                args=["--headless", "--size", "16x16", "--msaa", 0])

    def brightest_channel():
        s.do(":screenshot shot.png")
        return read_png(scene.folder / "shot.png")[8, 8, :3].argmax()

    assert brightest_channel() == 0
    point(scene.folder / "sky.hdr", "blue.hdr")
    s.live.wait_for_error("reloaded")
    assert brightest_channel() == 2


@pytest.mark.parametrize("link, targets", [
    ("game", ["v1", "v2"]), ("game/main.lua", ["../v1/main.lua", "../v2/main.lua"])])
def test_a_link_to_the_scene_itself_is_followed(scene, link, targets):
    for version in 1, 2:
        scene.write_all(None, {
            f"v{version}/main.lua": f"own = {version} part = require('part') typed = 0",
            f"v{version}/part.lua": f"return {version}",
            f"v{version}/main.scene.json":
                json.dumps({"format": 1, "entities": [{"name": "a", **light(version)}]})})
    (scene.folder / link).parent.mkdir(exist_ok=True)
    (scene.folder / link).symlink_to(targets[0])
    live = scene.start(path="game", args=("--no-render", "--console", "--paused"))
    live.converse("typed = 7")
    point(scene.folder / link, targets[1])
    live.wait_for_error("reloaded")
    assert live.converse("own, part, Find('a').Light.range, typed") == ["2\t2\t2.0\t7"]


@pytest.mark.parametrize("change", [repoint_file, replace_with_file])
def test_a_linked_scene_file_is_followed(scene, change):
    for version in 1, 2:
        scene.write(f"v{version}/main.scene.json",
                    json.dumps({"format": 1, "entities": [{"name": "a", **light(version)}]}))
    (scene.folder / "main.scene.json").symlink_to("v1/main.scene.json")
    s = Session(scene, "")
    change(scene.folder, "main.scene.json", 2)
    until(s, "Find('a').Light.range", 2.0)


def test_only_the_name_that_was_repointed_changes(scene):
    scene.write_all(None, {"one.png": png(1), "two.png": png(2)})
    (scene.folder / "link.png").symlink_to("one.png")
    s = Session(scene, "SetTexture(CreateCube('a'), 'one.png') "
                       "SetTexture(CreateCube('b'), 'link.png')")
    point(scene.folder / "link.png", "two.png")
    until(s, "Find('a').Material.colorMap.width, Find('b').Material.colorMap.width", "1\t2")


@pytest.mark.parametrize("target, message", [
    ("absent.lua", "no such file"), ("a.lua", "a.lua"), ("../outside.lua", "not allowed")])
def test_a_link_that_leads_nowhere_or_out_is_refused_until_it_is_mended(scene, target, message):
    scene.write_all(None, {"outside.lua": "return 9", "game/one.lua": "return 1",
                           "game/two.lua": "return 2", "game/main.lua": "print((require('a')))"})
    link = scene.folder / "game/a.lua"
    link.symlink_to("one.lua")
    live = scene.start(path="game")
    live.wait_for("1")
    point(link, target)
    live.wait_for_error(message)
    point(link, "two.lua")
    live.wait_for("2")
    assert live.stop().lines == ["1", "2"]


def test_a_seek_across_a_repointed_link_replays_what_was_read_then(scene):
    scene.write_all(None, {"one.txt": "1", "ten.txt": "10"})
    (scene.folder / "a.txt").symlink_to("one.txt")
    s = Session(scene, "n = 0 function Update() n = n + ReadText('a.txt') end")
    s.step(10)
    point(scene.folder / "a.txt", "ten.txt")
    assert s.do(":reload", ":step 10", "n", ":seek 5", "n", ":seek 15", "n") == ["110", "5", "60"]


def test_clients_follow_a_repointed_script_and_texture(scene):
    for version in 1, 2:
        scene.write_all(None, {f"v{version}/player.lua": f"version = {version}",
                               f"v{version}/a.png": png(version)})
    (scene.folder / "current").symlink_to("v1")
    client = join(scene, serve(scene, "SetClientScript('current/player.lua') "
                                      "SetTexture(CreateCube('a'), 'current/a.png')"))
    point(scene.folder / "current", "v2")
    client.until("version, Find('a').Material.colorMap.width", "2\t2")


def test_a_renamed_scene_folder_is_named_as_the_cause(scene):
    scene.write_all(None, {"game/main.lua": "n = require('a')", "game/a.lua": "return 1"})
    live = scene.start(path="game", args=("--no-render", "--console", "--paused"))
    live.converse()
    (scene.folder / "game").rename(scene.folder / "moved")
    live.converse(":reload", "ReadText('other.txt')")
    live.wait_for_error("orrery: the scene's folder '.*game' is missing")
    live.wait_for_error("other.txt.*the scene's folder '.*game' is missing")
    scene.write("moved/a.lua", "return 2")
    (scene.folder / "moved").rename(scene.folder / "game")
    live.wait_for_error("reloaded")
    assert live.converse("n") == ["2"] and "--allow-read" not in live.stop().stderr
