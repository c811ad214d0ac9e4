"""The client script: when it is set up, and what becomes of its changes to the server's scene."""
import os

import numpy as np
import pytest

from harness import read_png
from network import Relay, join, serve


def listener(tag):
    return f"function OnEvent(name) print('{tag}', name) end"


def test_a_script_that_is_set_in_on_connect_arrives_before_the_start(scene):
    server = serve(scene, "function OnConnect() SetClientScript('a.lua') SendEvent('hello') end",
                   files={"a.lua": listener("a") + " ReadText('big.txt')",
                          "big.txt": os.urandom(150000).hex()})
    with Relay(server.port, delay=0.03) as relay:
        client = join(scene, relay)
        client.wait_for("^a\thello$")
        assert len(client.finish().stderr.splitlines()) == 2


def test_events_wait_for_a_script_that_is_set_changed_or_saved(scene):
    server = serve(scene, "", files={f"{tag}.lua": listener(tag) for tag in "ab"})
    with Relay(server.port, delay=0.02) as relay:
        client = join(scene, relay)
        for tag in "ab":
            server(f"SetClientScript('{tag}.lua') SendEvent('set')")
            client.wait_for(f"^{tag}\tset$")
        scene.write("b.lua", listener("c"))
        server(":reload", "SendEvent('saved')")
        client.wait_for("^c\tsaved$")
        scene.write("d.lua", listener("d") + " GetName(Find('new'))")
        scene.write("main.lua", """
            SetClientScript("d.lua")
            CreateCube("new")
            function OnConnect() SendEvent("met") end
        """)
        server(":restart")
        client.wait_for("^d\tmet$")
        assert "d.lua" not in client.finish().stderr


@pytest.mark.parametrize("command", [":restart", ":seek 5"])
def test_the_script_is_set_up_afresh_whenever_the_scene_meets_its_client_again(scene, command):
    server = serve(scene, """
        SetClientScript("player.lua")
        function OnConnect() CreateCube("avatar") SendEvent("met") end
    """, args=("--console", "--paused"), files={"player.lua": """
        local avatar = Find("avatar")
        SetParent(CreateCamera("mine"), avatar)
        print("set up", #FindAll("avatar"))
        function Update() GetPosition(avatar) end
        function OnEvent(name) met = true print(name, IsValid(avatar)) end
        function OnDestroy() print("ended", IsValid(avatar)) end
    """})
    server(":step 10")
    with Relay(server.port, delay=0.02, jitter=0.02) as relay:
        client = join(scene, relay)
        client.until("met")
        client("old = true")
        relay.loss = 0.2
        server(command)
        client.until("met and not old")
        relay.loss = 0
        assert client.value("GetName(GetParent(Render.camera)), GetEntityCount()") == "avatar\t2"
        assert [line for line in client.stdout.lines if not line.startswith(("value", "mark"))] == [
            "set up\t1", "met\ttrue", "ended\ttrue", "set up\t1", "met\ttrue"]
        assert "player.lua" not in client.finish().stderr


STAGE = """
    SetClientScript("player.lua")
    CreateCamera("theirs")
    Environment.intensity = 0.25
    box = CreateCube("box")
    box:SetPosition(1, 0, 0)
    box:SetRoughness(0.75)
    AddComponent(box, "Net")
"""
CHANGES = """
    Environment.intensity, Render.exposure = 5, 3
    local box = Find("box")
    box:SetParent(CreateCamera("mine"))
    box:SetPosition(9, 9, 9)
    box:SetRoughness(0.125)
    box:SetMetallic(1)
    AddComponent(box, "Light")
    RemoveComponent(box, "Net")
"""
STATE = ("GetName(Render.camera), Environment.intensity, Render.exposure, GetEntityCount(), "
         "GetParent(Find('box')) ~= nil, GetPosition(Find('box')), Find('box').Material.roughness, "
         "Find('box').Material.metallic, Find('box').Light ~= nil, Find('box').Net ~= nil")


@pytest.mark.parametrize("command", [":reload", "SetClientScript('other.lua')", ":restart"])
def test_what_a_script_no_longer_changes_is_the_servers_again(scene, command):
    server = serve(scene, STAGE, files={"player.lua": CHANGES, "other.lua": "is_new = true"})
    early = join(scene, server)
    assert early.value(STATE).startswith("mine\t5")
    if command.startswith(":"):
        scene.write("player.lua", "is_new = true")
    server(command)
    early.until("is_new")
    expected = join(scene, server).value(STATE)
    assert expected.startswith("theirs\t0.25")
    early.until(STATE, expected)


def test_a_save_changes_ghosts_as_a_set_up_would_and_keeps_what_was_done_since(scene):
    server = serve(scene, STAGE, files={"player.lua": ""})
    early = join(scene, server)
    server("CreateCube('late') Environment.intensity = 0.5")
    early.until("Find('late') ~= nil and Environment.intensity == 0.5")
    early("Find('late'):SetMetallic(1) Find('box').Mesh.visible = false")
    scene.write("player.lua", CHANGES + "Find('late'):SetRoughness(1) is_new = true")
    early.until("is_new")
    assert early.value(STATE) == join(scene, server).value(STATE)
    assert early.value("Find('late').Material.roughness == 1, Find('late').Material.metallic == 1, "
                       "Find('box').Mesh.visible") == "true\ttrue\tfalse"
    scene.write("player.lua", "-- Nothing.")
    early.until("Environment.intensity, Find('late').Material.roughness", "0.5\t0.5")


def test_the_servers_camera_returns_when_the_clients_own_is_destroyed(scene):
    player = "CreateCamera('mine'):SetParent(Find('box'))"
    server = serve(scene, STAGE, files={"player.lua": player})
    client = join(scene, server)
    server("CreateCamera('newer')")
    client.until("Find('newer') ~= nil")
    assert client.value("GetName(Render.camera)") == "mine"
    server("Destroy(box)")
    client.until("Render.camera == Find('newer')")


def test_a_client_destroys_only_what_is_its_own(scene):
    client = join(scene, serve(scene, "CreateCube('box') CreateCube('ball')"))
    client("CreateCone():SetParent(Find('box'))", "Find('ball'):SetParent(CreateCone())",
           "ClearScene()")
    assert client.value("GetEntityCount(), Find('ball') ~= nil") == "2\ttrue"
    client("local own = CreateCone() Find('ball'):SetParent(own) Destroy(own)",
           "Destroy(Find('box'))")
    client.wait_for_error("the entity is the server's, so a client cannot destroy it")
    assert client.value("GetEntityCount()") == "2"


def test_a_component_that_a_client_adds_outlasts_the_servers_changes_to_others(scene):
    server = serve(scene, "box = CreateCube('box')")
    client = join(scene, server)
    client("box = Find('box') AddComponent(box, 'Light')")
    for change, has_net in ("AddComponent", "true"), ("RemoveComponent", "false"):
        server(f"{change}(box, 'Net')")
        client.until("box.Net ~= nil", has_net)
        assert client.value("box.Light ~= nil") == "true"


DRAWING = ("--headless", "--console", "--size", "64x48", "--msaa", 0)


def looks_like(scene, client, expected):
    client(f":screenshot {scene.folder}/joined.png")
    return np.abs(read_png(scene.folder / "joined.png") - expected.pixels).max() <= 1


def test_with_no_camera_a_client_frames_the_scene_as_the_server_does(scene):
    moved = "CreateCube('box'):SetPosition(30, 0, 0)"
    alone = scene.render(moved, size=(64, 48))
    server = serve(scene, "CreateCube('box')")
    early = join(scene, server, args=DRAWING)
    scene.write("main.lua", moved)
    server(":reload", "CreateCube('behind the eye'):SetPosition(530, 500, 900)")
    early.until("GetPosition(Find('box')).x == 30 and GetEntityCount() == 2")
    late = join(scene, server, args=DRAWING)
    assert looks_like(scene, late, alone) and looks_like(scene, early, alone)


def test_a_client_that_sees_part_of_a_large_scene_frames_its_scope(scene):
    world = """
        CreateCube():SetPosition(-1000, 0, 0)
        local avatar = CreateCube()
        avatar:SetPosition(1000, 0, 0)
        function OnConnect(client) SetScopeObject(client, avatar, 2) end
    """
    alone = scene.render(world + "Render.focus, Render.focusRadius = { 1000, 0, 0 }, 2",
                         size=(64, 48))
    assert looks_like(scene, join(scene, serve(scene, world), args=DRAWING), alone)


def test_a_set_up_leaves_what_spins_and_what_is_animated_where_the_server_has_it(scene, shared):
    model = shared / "testdata/gltf/BoxAnimated/glTF-Binary/BoxAnimated.glb"
    server = serve(scene, """
        CreateCube("top"):SetRotationSpeed(50)
        CreateModel("box.glb", "box"):PlayAnimation(1)
    """, args=("--console", "--paused"), files={"box.glb": model.read_bytes()})
    client = join(scene, server, args=("--no-render", "--console", "--paused"))
    server(":step 30")
    height = server.value("select(2, GetBounds(Find('box'))).y")
    is_in_step = (f"math.abs(select(2, GetBounds(Find('box'))).y - {height}) < 0.01 and "
                  "math.abs(GetRotation(Find('top')).y - 25) < 0.2")
    client.until(is_in_step)
    client("Find('top'):SetRotationSpeed(0) Find('top'):SetRotation(0, 90, 0)",
           "Find('box'):PlayAnimation(1, { time = 0 })", ":restart")
    client.until(is_in_step)
