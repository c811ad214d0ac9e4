"""What a server sends so that a client needs no files of its own, and the load sequence."""
import base64
import io
import json
import random
import re

import numpy as np
import pytest
from PIL import Image

from harness import PROGRAM, ROOT, read_png
from network import Relay, join, resident_mb, serve


def png(colour, size=2):
    out = io.BytesIO()
    Image.new("RGB", (size, size), colour).save(out, "PNG")
    return out.getvalue()


def template(**components):
    return json.dumps({"format": 1, "components": components})


def triangle(width):
    return f"mtllib tôle.mtl\nv 0 0 0\nv {width} 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"


def use_own_cache(scene):
    scene.env["XDG_CACHE_HOME"] = str(scene.folder / "cache")
    return scene.folder / "cache/orrery/datablocks"


def fetched(client):
    """The bytes that it was sent, and the number of files that it had already."""
    found = re.search(r"(\d+) bytes received, (\d+) files from", "\n".join(client.stderr.lines))
    return int(found[1]), int(found[2])


def arm_with_side_files():
    model = json.loads((ROOT / "assets/models/arm.gltf").read_text())
    data = base64.b64decode(model["buffers"][0]["uri"].split(",")[1])
    model["buffers"][0]["uri"] = "data/arm%20bytes.bin"
    return {"bras é/arm.gltf": json.dumps(model), "bras é/data/arm bytes.bin": data}


EVERY_KIND = {
    **arm_with_side_files(),
    "été rouge.png": png("red"),
    "models/wedge.obj": triangle(1),
    "models/tôle.mtl": "newmtl a\nmap_Kd ../maps/GREEN.png\n",
    "maps/green.png": png("lime"),
    "sky.hdr": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([40, 70, 128, 128]) * 8,
    "shaders/tint.glsl": """
        #include "lib/gain.glsl"
        uniform vec3 tint;
        void surface(inout Surface s) { s.emissive = tint * gain; }
    """,
    "shaders/lib/gain.glsl": "uniform float gain = 0.5;",
    "main.lua": """
        Environment.map = "sky.hdr"
        local camera = CreateCamera()
        SetPosition(camera, 0, 0, 6)
        local things = {
          CreateModel("bras é/arm.gltf", "arm"), CreateModel("models/wedge.obj"),
          CreateCube("filed"), CreateCube("painted"), CreateCube("shaded"), CreateCube("reshaped"),
          CreateMesh({ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, indices = { 1, 2, 3 },
                       colors = { "#ff0000", "#00ff00", "#0000ff" } }, "computed") }
        for i, thing in ipairs(things) do
          SetPosition(thing, (i - 1) % 4 * 1.5 - 2.5, (i - 1) // 4 * 2 - 1.5, 0)
        end
        SetTexture(things[3], "été rouge.png")
        SetTexture(things[4], CreateTexture(8, 8, function(x, y) return x / 8, y / 8, 0 end))
        things[5].Material.shader = "shaders/tint.glsl"
        SetUniform(things[5], "tint", 1, 0, 1)
        things[6].Mesh.source = "models/wedge.obj"
    """,
}
NAMES = ["Environment.map", "Find('filed').Material.colorMap", "Find('painted').Material.colorMap",
         "Find('shaded').Material.shader", "Find('reshaped').Mesh.source",
         "Find('computed').Mesh.source", "Find('arm/skin').Mesh.source"]


def test_every_kind_of_datablock_keeps_its_name_and_gives_the_same_picture(scene):
    alone = scene.render(files=EVERY_KIND, size=(128, 96))
    server = serve(scene)
    client = join(scene, server, args=("--headless", "--console", "--size", "128x96", "--msaa", 0))
    names = server(*NAMES)
    assert len(set(names)) == len(NAMES) and "été rouge.png" in names[1]
    assert client(*NAMES) == names
    client(f":screenshot {scene.folder}/joined.png")
    assert np.abs(read_png(scene.folder / "joined.png") - alone.pixels).max() <= 1
    assert len(client.finish().stderr.splitlines()) == 2


def test_a_client_script_gets_all_that_it_names_wherever_that_is(scene):
    outside = scene.write("common/far.png", png("blue", 3)).parent
    scene.write("common/far.lua", "return CreateTexture('far.png')")
    scene.write("game/real/near.png", png("red", 5))
    (scene.folder / "game/link.png").symlink_to("real/near.png")
    files = {
        "game/main.lua": """
            SetClientScript("ui/joueur é.lua")
            SetTexture(CreateCube("far"), "../common/far.png")
        """,
        "game/far.png": png("blue", 7),
        "game/ui/joueur é.lua": """
            local hat = Spawn("hat")
            hat.Material.shader = "glow.glsl"
            SetUniform(hat, "gain", 2)
            AttachScript(hat, "bob")
            print(require("lib.sums").two, ReadJSON("words.json").hello, hat.Material.colorMap,
                  #GetChildren(Spawn("templates/lamp")))
            print(require("../../common/far.lua").width, CreateTexture("../link.png").width,
                  CreateTexture("../../common/far.png").width, CreateTexture("far.png").width)
        """,
        "game/ui/hat.template.json": json.dumps({"extends": "../base.template.json",
                                                 "scripts": {"nod.lua": {}}}),
        "game/base.template.json": template(Mesh={}, Material={"colorMap": "felt.png"}),
        "game/felt.png": png("grey"),
        "game/ui/nod.lua": "function Init() print('nod') end",
        "game/ui/glow.glsl": '#include "gain.glsl"\nvoid surface(inout Surface s) {}',
        "game/ui/gain.glsl": "uniform float gain;",
        "game/lib/sums.lua": "return { two = 1 + 1 }",
        "game/words.json": '{ "hello": "salut" }',
    }
    server = serve(scene, files=files, path="game", args=("--console", "--allow-read", outside))
    client = join(scene, server)
    lines = client()
    assert len(client.stderr.lines) == 2, client.stderr.lines
    assert "nod" in lines and "3\t5\t3\t7" in lines
    assert any(re.fullmatch(r"2\tsalut\t.*felt.png.*\t2", line) for line in lines)
    assert client("Find('far').Material.colorMap") == server("Find('far').Material.colorMap")


def test_a_second_join_fetches_nothing_and_a_damaged_cache_file_is_fetched_again(scene):
    cache = use_own_cache(scene)
    noise = io.BytesIO()
    Image.frombytes("RGB", (300, 300), random.Random(1).randbytes(270000)).save(noise, "PNG")
    big, small = noise.getvalue(), png("red")
    server = serve(scene, """
        for _, name in ipairs({ "big", "twin", "small" }) do
          SetTexture(CreateCube(name), name .. ".png")
        end
    """, files={"big.png": big, "twin.png": big, "small.png": small})
    assert fetched(join(scene, server)) == (len(big) + len(small), 0)
    with Relay(server.port) as relay:
        assert fetched(join(scene, relay)) == (0, 2)
        assert relay.bytes_in(relay.down) < len(big) / 20

    damaged, = (path for path in cache.iterdir() if path.stat().st_size == len(big))
    damaged.write_bytes(big[:-1] + b"!")
    client = join(scene, server)
    assert fetched(client) == (len(big), 1) and damaged.read_bytes() == big
    assert client.value("Find('twin').Material.colorMap.width") == "300"


def test_a_client_with_nowhere_to_cache_still_joins(scene):
    scene.env["XDG_CACHE_HOME"] = str(scene.write("a file", ""))
    server = serve(scene, "SetTexture(CreateCube('a'), 'a.png')", files={"a.png": png("red")})
    assert join(scene, server).value("Find('a').Material.colorMap.width") == "2"


def test_saved_textures_models_and_templates_reach_early_and_late_joiners(scene):
    server = serve(scene, """
        SetClientScript("player.lua")
        SetTexture(CreateCube("cube"), "a.png")
        CreateModel("wedge.obj", "wedge")
        Spawn("hat", "theirs")
    """, files={"a.png": png("red"), "wedge.obj": triangle(1), "b.png": png("red", 3),
                "tôle.mtl": "newmtl a\nmap_Kd b.png\n", "player.lua": "Spawn('hat', 'mine')",
                "hat.template.json": template(Light={"range": 1})})
    early = join(scene, server)
    for name, contents in {"a.png": png("red", 4), "wedge.obj": triangle(5), "b.png": png("red", 6),
                           "hat.template.json": template(Light={"range": 7})}.items():
        scene.write(name, contents)
    server(":reload")
    for client in early, join(scene, server):
        client.until("Find('cube').Material.colorMap.width", 4)
        client.until("select(2, GetBounds(Find('wedge'))).x == 5")
        client.until("GetChildren(Find('wedge'))[1].Material.colorMap.width", 6)
        client.until("Find('theirs').Light.range == 7 and Find('mine').Light.range == 7")


def test_a_broken_client_script_recovers_on_a_good_save(scene):
    server = serve(scene, """
        SetClientScript("player.lua")
        local cube = CreateCube("cube")
        function OnConnect() SendEvent("you", cube) end
        function OnEvent(name) print(name) end
    """, files={"player.lua": "version = = 1"})
    client = join(scene, server)
    assert any("player.lua:1:" in line for line in client.stderr.lines)
    server.wait_for_error(r"player.lua:1: .* \(in what clients run\)")
    assert client.value("Find('cube') ~= nil") == "true"

    scene.write("player.lua", "SendEvent('unheard') error('not yet')")
    client.wait_for_error("player.lua:1: not yet")
    scene.write("player.lua", """
        function version() return 2 end
        function OnEvent(name, entity) SendEvent(name .. " " .. GetName(entity)) end
        CreateCube("mine")
    """)
    server.wait_for("you cube")
    assert server() == ["you cube"]
    scene.write("player.lua", "function version() return 3 end error('oops')")
    client.wait_for_error("player.lua:1: oops")
    assert client.value("version(), GetEntityCount()") == "2\t2"
    scene.write("player.lua", "function version() return 4 end")
    client.until("version(), GetEntityCount()", "4\t1")


def test_a_client_script_may_be_set_changed_and_unset_late(scene):
    files = {f"{name}.lua": f"who = '{name}' CreateCube(who)" for name in "ab"}
    server = serve(scene, "CreateCube('cube')", files=files)
    client = join(scene, server)
    for script, expected in ("'a.lua'", "a\t2"), ("'b.lua'", "b\t2"), ("nil", "nil\t1"):
        server(f"SetClientScript({script})")
        client.until("who, GetEntityCount()", expected)
        assert client.value("Find('cube') ~= nil") == "true"

    scene.write("c.lua", "error('not yet')")
    server("SetClientScript('a.lua')")
    client.until("who", "a")
    server("SetClientScript('c.lua')")
    client.wait_for_error("c.lua:1: not yet")
    assert client.value("who") == "a"
    scene.write("c.lua", "who = 'c'")
    client.until("who, GetEntityCount()", "c\t1")


CHURN = """
    cube, made = CreateCube("cube"), 0
    function Update()
      made = made + 1
      SetTexture(cube, CreateTexture(made, 1, function() return 1, 0, 0 end))
    end
"""


def test_a_texture_that_is_replaced_every_frame_keeps_changing_on_a_client(scene):
    server = serve(scene, CHURN)
    with Relay(server.port, delay=0.03) as relay:
        client = join(scene, relay)
        for _ in range(3):
            width = client.value("Find('cube').Material.colorMap.width")
            client.until(f"Find('cube').Material.colorMap.width > {width}")
        server(":pause")
        client.until("Find('cube').Material.colorMap.width", server.value("made"))
        client.finish()


@pytest.mark.skipif("sanitize" in str(PROGRAM), reason="a sanitizer holds on to freed memory")
def test_textures_that_are_made_and_dropped_leave_memory_flat_at_both_ends(scene):
    use_own_cache(scene)
    server = serve(scene, """
        local cube, made = CreateCube("cube"), 0
        local function paint() return made / 255, 0, 0 end
        function OnEvent(_, width)
          made = made + 1
          SetTexture(cube, CreateTexture(width, 512, paint))
        end
    """, args=("--frames", 10**6))  # It keeps no past, which has a budget of its own.
    client = join(scene, server)
    client("function Update() local map = Find('cube').Material.colorMap "
           "if map and map.width == asked then asked = asked + 1 "
           "if asked <= goal then SendEvent('more', asked) end end end")
    sizes = []
    for goal in 530, 580:  # Each is over 1 MB.
        client(f"asked, goal = asked or 512, {goal} SendEvent('more', asked)")
        client.until("asked > goal")
        sizes.append([resident_mb(server), resident_mb(client)])
    assert np.diff(sizes, axis=0).max() < 20
