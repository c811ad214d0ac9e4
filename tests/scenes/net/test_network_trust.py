"""Neither end of a link can hurt the other, and a key keeps everyone else out."""
import contextlib
import random
import signal
import socket
import struct
from pathlib import Path

import pytest

import mock_end as mock
from mock_end import Bits, MockEnd
from network import LOOPBACK, End, Relay, join, resident_mb, serve
from optics import png

KEY = ("--key", "correct horse é")
QUIET = ("--no-render", "--console")
VERSION, MALFORMED, FLOOD = 2, 7, 8

SECRETS = {
    "main.lua": """
        SetClientScript("player.lua") -- hidden-script
        AttachScript(CreateCube("shown-name"), "hidden-rules.lua")
        require("hidden-module")
        ReadJSON("hidden-data.json")
        CreateCube().Material.shader = "shown-shader.glsl"
        AddComponent(CreateCube("hidden-entity"), "Net").scope = "never"
        function OnConnect() SendEvent("shown-event") end
        function OnEvent(name) print(name) end
    """,
    "main.scene.json": '{ "format": 1, "hidden-key": 1 }',
    "hidden-rules.lua": "-- hidden-rules",
    "hidden-module.lua": "return 'hidden-module'",
    "hidden-data.json": '["hidden-data"]',
    "hidden-unused.glsl": "// hidden-unused",
    "shown-shader.glsl": "void surface(inout Surface s) {} // shown-source",
    "player.lua": "function OnEvent() SendEvent('shown-reply') end -- shown-script",
}


@pytest.fixture(autouse=True)
def own_cache(scene):
    scene.env["XDG_CACHE_HOME"] = str(scene.folder / "cache")


def traffic_of(relay):
    return b"".join(data for _, data in relay.up + relay.down)


def refusal_of(scene, to, *args):
    return join(scene, to, args=(*QUIET, *args), wait=False).finish(1).stderr


@pytest.mark.parametrize("key", [(), KEY], ids=["open", "keyed"])
def test_the_servers_own_files_never_travel_and_with_a_key_nothing_shows(scene, key):
    server = serve(scene, files=SECRETS, args=("--console", *key))
    with Relay(server.port) as relay:
        join(scene, relay, args=(*QUIET, *key))
        server.wait_for("shown-reply")
    traffic = traffic_of(relay)
    assert b"hidden" not in traffic and bytes(scene.folder) not in traffic
    for word in "name", "event", "shader", "source", "reply", "script":
        assert (f"shown-{word}".encode() in traffic) == (not key)


def test_a_wrong_or_missing_key_is_told_so_and_sent_nothing(scene):
    server = serve(scene, "function OnConnect() print('in') end", args=("--console", *KEY))
    with Relay(server.port) as relay:
        assert "the key is wrong" in refusal_of(scene, relay, "--key", "battery staple")
        assert "the server needs a key (--key)" in refusal_of(scene, relay)
    assert max(len(data) for _, data in relay.down) < 100
    assert server() == []
    assert "the server has none" in refusal_of(scene, serve(scene), *KEY)


def test_a_replayed_session_gets_nowhere(scene):
    server = serve(scene, "function OnEvent(name) print(name) end", args=("--console", *KEY))
    with Relay(server.port) as relay:
        client = join(scene, relay, args=(*QUIET, *KEY))
        client("SendEvent('pay')")
        client.finish()
        server.wait_for_error("client 1 left")
    # ENet's own numbers would stop the datagrams, so the messages are sent on a link of their own.
    hello, sealed_join = mock.reliable_messages(data for _, data in relay.up)[:2]
    with MockEnd() as thief:
        thief.connect(server, hello)
        thief.wait_for(mock.RECEIVED)
        thief.send(sealed_join)
        server.wait_for_error("refused .*: the key is wrong")
    assert server() == ["pay"]


def test_an_altered_packet_drops_its_link_alone(scene):
    server = serve(scene, "function OnEvent(name) print(name) end", args=("--console", *KEY))
    with Relay(server.port) as relay:
        victim, other = (join(scene, to, args=(*QUIET, *KEY)) for to in (relay, server))
        relay.tamper = lambda data, _: (data[:300] + bytes([data[300] ^ 1]) + data[301:]
                                        if len(data) > 500 else data)
        victim.send("SendEvent('altered', ('x'):rep(600))")
        server.wait_for_error("client 1 left: a packet was malformed")
        victim.wait_for_error("lost the connection .*: a packet was malformed")
    other("SendEvent('whole')")
    server.wait_for("whole")
    assert server() == ["whole"]


@pytest.mark.parametrize("address", ["0.0.0.0", "192.0.2.1"])
def test_serving_beyond_loopback_is_refused_without_a_key_or_leave(scene, address):
    # There is no scene, so even a broken guard would open no socket.
    scene.command("serve", "absent", "--bind", address, status=2,
                  error="give --key TEXT, or --open")


def test_an_empty_key_is_refused(scene):
    scene.command("serve", "absent", "--key", "", error="--key needs TEXT", status=2)


def test_the_key_leaves_the_process_list(scene):
    server = serve(scene, "", args=("--console", "--key=correct horse é"))
    for end in server, join(scene, server, args=(*QUIET, *KEY)):
        listed = Path(f"/proc/{end.process.pid}/cmdline").read_bytes()
        assert b"--key" in listed and b"horse" not in listed


@pytest.mark.parametrize("ending, encoding", [
    ("", "utf-8"), ("\n", "utf-8"), ("\r\n\r\n", "utf-8-sig")])
def test_a_key_comes_from_a_file_however_that_was_saved(scene, ending, encoding):
    scene.env["ORRERY_KEY"] = "an option comes first"
    scene.write("key", (KEY[1] + ending).encode(encoding))
    join(scene, serve(scene, "", args=("--console", "--key-file", "key")), args=(*QUIET, *KEY))


def test_a_key_comes_from_the_environment(scene):
    scene.env["ORRERY_KEY"] = KEY[1]
    server = serve(scene, "")
    join(scene, server)
    scene.env["ORRERY_KEY"] = ""
    assert "the server needs a key" in refusal_of(scene, server)
    join(scene, server, args=(*QUIET, *KEY))


@pytest.mark.parametrize("contents, more, cause", [
    (None, (), "'key': No such file"), (b"\n", (), "'key': it is empty"),
    (b"x" * 4097, (), "limit of 4096 bytes"), (b"abc\0\1\2def", (), "not text"),
    ("é".encode("utf-16"), (), "UTF-16.*save it as UTF-8"), (b"caf\xe9", (), "not UTF-8"),
    (b"x", KEY, "not both")],
    ids=["absent", "empty", "large", "binary", "UTF-16", "Latin-1", "both"])
def test_a_bad_key_file_is_refused(scene, contents, more, cause):
    scene.write_all(None, contents and {"key": contents})
    scene.command("serve", "absent", "--key-file", "key", *more, error=cause, status=2)


DROPPED = {
    "texture": ("CreateCube().Material.colorMap = 'secret.png'", "secret.png", png([[9]])),
    "model": ("CreateModel('secret.obj')", "secret.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
    "shader": ("CreateCube().Material.shader = 'secret.glsl'", "secret.glsl",
               "void surface(inout Surface s) {}"),
    "template": ("Spawn('secret.template.json', 'a')", "secret.template.json", '{"format": 1}'),
}


@pytest.mark.parametrize("kind", DROPPED)
def test_an_asset_is_served_only_while_the_scene_uses_it(scene, kind):
    def is_served():
        with Relay(server.port) as relay:
            join(scene, relay).finish()
        return b"secret" in traffic_of(relay)

    lua, name, contents = DROPPED[kind]
    server = serve(scene, lua, files={name: contents})
    assert is_served()
    for source, expected in ("-- Nothing.", False), (lua, True):
        scene.write("main.lua", source)
        server.wait_for_error("^reloaded")
        assert is_served() == expected


def test_an_asset_that_is_loaded_and_dropped_between_ticks_is_never_sent(scene):
    server = serve(scene, "cube = CreateCube('a')",
                   files={"secret.png": png([[9]]), "b.png": png([[7]])})
    with Relay(server.port) as relay:
        client = join(scene, relay)
        server("cube:SetTexture('secret.png') cube:SetTexture('b.png')")
        client.until("Find('a').Material.colorMap ~= nil")
    assert b"secret" not in traffic_of(relay)


def test_a_server_cannot_tell_what_another_has_put_in_the_cache(scene):
    server = serve(scene, "CreateCube().Material.colorMap = 'a.png'", files={"a.png": png([[9]])})
    for host, cached in (LOOPBACK, 0), (LOOPBACK, 1), ("localhost", 0):
        client = End(scene, ["join", f"{host}:{server.port}", *QUIET], scene.folder)
        assert int(client.wait_for_error(r"(\d+) files from")[1]) == cached


def test_unfinished_handshakes_keep_nobody_out(scene):
    server = serve(scene, "function OnEvent(name) print(name) end", args=("--console", *KEY))
    early = join(scene, server, args=(*QUIET, *KEY))
    with contextlib.ExitStack() as stack:
        for _ in range(400):  # More than the server has places.
            stack.enter_context(MockEnd()).connect(server, hello=None)
        late = join(scene, server, args=(*QUIET, *KEY))
    for name, client in ("early", early), ("late", late):
        client(f"SendEvent('{name}')")
        server.wait_for(name)


def test_names_from_a_server_never_become_paths(scene):
    victim = scene.write("victim.lua", "untouched")
    script = f"{scene.folder}/planted.lua"
    files = {"../../x": b"1", "../planted": b"2", "..\\y": b"3", str(victim): b"4",
             script: b"CreateCube('cube') print(ReadText('victim.lua'))"}
    with MockEnd() as server:
        client = join(scene, server, wait=False)
        server.accept()
        before = set(scene.folder.parent.glob(f"{scene.folder.name}*/**/*"))
        server.serve(files, script)
        assert client(":set cube Transform.scale 2", ":save overwrite") == ["4"]
        client.wait_for_error(":save: only the server can edit")
    after = set(scene.folder.parent.glob(f"{scene.folder.name}*/**/*"))
    written = [path for path in after - before if path.is_file()]
    assert len(written) == len(files) and victim.read_text() == "untouched"
    assert all(path.parent.name == "datablocks" and len(path.name) == 64 for path in written)
    assert not (scene.folder.parent / "planted").exists()
    assert not (scene.folder.parent.parent / "x").exists()


def test_a_client_script_cannot_read_the_clients_disk(scene):
    client = join(scene, serve(scene, ""))
    own = scene.folder.with_name(scene.folder.name + "-client") / "own.lua"
    own.write_text("return 1")
    for path in "own.lua", "./own.lua", own, scene.folder / "main.lua":
        for function in "ReadText", "require", "CreateTexture", "CreateModel":
            assert "has sent no such file" in client.value(f"pcall({function}, '{path}')")


def too_large_a_file(server):
    server.offer(0, b"a", b"", size=2**29 + 1)


def too_much(server):
    for number in range(4):
        server.offer(number, b"a", b"", size=2**29)


def wrong_contents(server):
    server.offer(0, b"a", b"right")
    server.send(Bits(mock.OFFER_END).text(b""))
    server.send(Bits(mock.CHUNK).text(b"wrong"))


def no_picture(server):
    server.offer(0, b"\x1b[2Ja.png", b"text", kind=mock.TEXTURE)
    server.send(Bits(mock.OFFER_END).text(b""))
    server.send(Bits(mock.CHUNK).text(b"text"))


@pytest.mark.parametrize("misdeed, message", [
    (too_large_a_file, "a packet was malformed"), (too_much, "more than the 2048 MB"),
    (wrong_contents, "a packet was malformed"), (no_picture, "cannot be used: texture '.+a.png'")])
def test_a_client_leaves_a_server_whose_datablocks_are_bad(scene, misdeed, message):
    with MockEnd() as server:
        client = join(scene, server, wait=False)
        server.accept()
        misdeed(server)
        server.wait_for(mock.DISCONNECTED)
    client.wait_for_error(message)
    assert "\x1b" not in client.finish(1).stderr


def join_message(scene):
    with MockEnd() as server:
        client = join(scene, server, wait=False)
        message = server.accept()
        scene.kill(client)
    return message


def test_junk_and_malformed_peers_leave_other_clients_alone(scene):
    server = serve(scene, "function OnEvent(name) SendEvent(name) end")
    client = join(scene, server)
    dice, joining = random.Random(1), join_message(scene)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as junk:
        junk.bind((LOOPBACK, 0))
        for size in [0, 1, 2, 4, 48, 1200, 5000] * 50:
            junk.sendto(dice.randbytes(size), (LOOPBACK, server.port))
    for channel in range(5):
        with MockEnd() as peer:
            peer.connect(server)
            peer.send(joining)
            peer.wait_for(mock.RECEIVED)
            peer.send(b"\xff" * 40, channel)
            assert peer.wait_for(mock.DISCONNECTED) == MALFORMED
    client("function OnEvent(name) print(name) end")
    client.send("SendEvent('echo')")
    client.wait_for("^echo$")


def test_a_tiny_fragment_that_claims_a_million_others_costs_no_memory(scene):
    server = serve(scene, "function OnEvent(name) print(name) end")
    sequences = iter(range(100, 700))

    def claim(data, is_up):
        fragments = [struct.pack(">BBHHHIIIIx", 8, mock.RELIABLE, at, at, 1, 2**20, 0, 2, 0)
                     for _, at in zip(range(30 * is_up), sequences)]
        return bytes([data[0] & 0x7F, data[1]]) + b"".join(fragments) if fragments else data

    with Relay(server.port) as relay:
        client = join(scene, relay)
        before, relay.tamper = resident_mb(server), claim
        client("Every(0.01, function() SendEvent('through', 1, { delivery = 'unreliable' }) end)")
        server.wait_for("through")
        assert resident_mb(server) - before < 30
        client.finish()


def test_another_version_or_other_declarations_are_refused(scene):
    server = serve(scene, "")
    for messages in [mock.greeting(version=1)], [mock.greeting(), Bits(mock.JOIN).number(1)]:
        with MockEnd() as peer:
            peer.connect(server, messages[0])
            for message in messages[1:]:
                peer.send(message)
            assert peer.wait_for(mock.DISCONNECTED) == VERSION


def test_a_client_that_floods_is_dropped(scene):
    server = serve(scene, "", args=("--console", "--paused"))
    with MockEnd() as peer:
        peer.connect(server)
        peer.send(join_message(scene))
        peer.load()
        for _ in range(30):
            peer.send(Bits().text(b"a").bits(4, 4).text(bytes(10**6)), mock.ORDERED)
        assert peer.wait_for(mock.DISCONNECTED) == FLOOD


def test_the_257th_client_is_told_that_the_server_is_full(scene):
    server, joining = serve(scene, ""), join_message(scene)
    with contextlib.ExitStack() as stack:
        for _ in range(256):
            peer = stack.enter_context(MockEnd())
            peer.connect(server)
            peer.send(joining)
        server.wait_for_error("client 256 joined")
        assert "the server is full" in refusal_of(scene, server)


def test_a_stopped_client_holds_up_nobody_and_is_dropped_when_events_pile_up(scene):
    server = serve(scene, "cube = CreateCube('cube')")
    stopped, other = join(scene, server), join(scene, server)
    stopped.process.send_signal(signal.SIGSTOP)
    try:
        for step in range(1, 5):
            server(f"for _ = 1, 10 do SendEvent('big', ('x'):rep(10^6), {{ to = 1 }}) end "
                   f"SetPosition(cube, {step}, 0, 0)")
            other.until(f"GetPosition(Find('cube')).x == {step}")
        server.wait_for_error("client 1 left: too many events were waiting")
    finally:
        stopped.process.send_signal(signal.SIGCONT)
    stopped.wait_for_error("lost the connection .*: too many events")


def test_a_server_that_closes_is_lost_or_never_answers_gives_a_message_and_status_1(scene):
    """They share the wait for the time-outs."""
    lost, closing = serve(scene, ""), serve(scene)
    orphan, told, vanished = join(scene, lost), join(scene, closing), join(scene, closing)
    scene.kill(lost)
    scene.kill(vanished)
    with Relay(closing.port, loss=1) as nowhere:
        assert "cannot connect to the server at 127.0.0.1" in refusal_of(scene, nowhere)
    closing.wait_for_error("client 2 left: it stopped answering")
    orphan.wait_for_error("lost the connection to the server at .*: it stopped answering")
    closing.finish()
    told.wait_for_error("lost the connection to the server at .*: it closed the connection")
    for client in orphan, told:
        client.finish(1)
