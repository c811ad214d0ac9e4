"""A server and its clients as real processes. The unit tests try ghosts in depth."""
import json

import pytest

from network import Relay, join, serve

PAUSED = ("--console", "--paused")
PAUSED_CLIENT = ("--no-render", *PAUSED)
BAD_NETWORK = {"loss": 0.2, "delay": 0.1, "jitter": 0.03, "duplicates": 0.05}

GAME = """
    avatars = {}
    CreateCube("far"):SetPosition(100, 0, 0)
    function OnConnect(client)
      print("connect", client)
      avatars[client] = CreateSphere("avatar" .. client)
      SetScopeObject(client, avatars[client], 10)
    end
    function OnDisconnect(client)
      print("disconnect", client)
      Destroy(avatars[client])
    end
"""


def sees(client, **names):
    client.until(" and ".join(f"Find('{name}') {'~=' if is_seen else '=='} nil"
                              for name, is_seen in names.items()))


def near(expression, number, tolerance=0.002):
    return f"math.abs({expression} - {number}) <= {tolerance}"


def test_scripts_hear_of_clients_coming_and_going(scene):
    server = serve(scene, GAME)
    first, second = join(scene, server), join(scene, server)
    assert second.value("Find('avatar1') ~= nil, Find('avatar2') ~= nil, Find('far')") == \
        "true\ttrue\tnil"
    first.finish()
    server.wait_for("^disconnect\t1$")
    sees(second, avatar1=False, avatar2=True)
    assert server() == ["connect\t1", "connect\t2", "disconnect\t1"]


def test_scope_follows_distance_the_query_and_the_component(scene):
    server = serve(scene, GAME + """
    function OnScopeQuery(client) return client == 1 and { chosen } or nil end
    CreateCube("part"):SetParent(Find("far"))
    """)
    first, second = join(scene, server), join(scene, server)
    server("chosen = Find('part')")
    sees(first, far=True, part=True)
    assert second.value("Find('far')") == "nil"
    server("chosen = nil")
    sees(first, far=False, part=False)
    server("AddComponent(Find('far'), 'Net').scope = 'always'")
    sees(second, far=True, part=True)
    server("AddComponent(Find('part'), 'Net').scope = 'never'")
    sees(second, far=True, part=False)
    server("Find('far').Net.scope = 'distance'", "avatars[2]:SetPosition(95, 0, 0)")
    sees(first, far=False, avatar2=False)
    sees(second, far=True, avatar1=False)
    server("SetScopeObject(1, nil)")
    sees(first, far=True, avatar2=True, part=False)


def test_a_new_entity_has_none_of_the_slack_of_one_that_was_destroyed(scene):
    server = serve(scene, GAME + "old = CreateCube('old')")
    client = join(scene, server)
    server("Destroy(old) CreateCube('new'):SetPosition(11, 0, 0) CreateCube('near')")
    sees(client, old=False, near=True, new=False)


def test_clients_follow_a_save_and_an_edit_and_keep_their_scope(scene):
    server = serve(scene, GAME + "CreateCube('box'):SetPosition(1, 0, 0)")
    client = join(scene, server)
    client("box = Find('box')")
    scene.write("main.lua", GAME + "CreateCube('box'):SetPosition(2, 0, 0) CreateCone('cone')")
    client.until(near("box:GetPosition().x", 2))
    sees(client, cone=True, avatar1=True, far=False)
    server(":set box Material.roughness 0.125")
    client.until("box.Material.roughness", 0.125)
    sees(client, avatar1=True, far=False)
    assert server.stdout.lines.count("connect\t1") == 1


def test_clients_follow_a_cleared_and_a_restarted_scene(scene):
    server = serve(scene, GAME)
    client = join(scene, server)
    for line in ":restart", "Restart()":
        server("ClearScene()")
        client.until("GetEntityCount()", 0)
        server("CreateCube('extra')")
        sees(client, extra=True)
        server(line)
        sees(client, extra=False, avatar1=True, far=False)
    assert server.stdout.lines.count("connect\t1") == 3


def test_a_restart_from_a_network_callback_loses_no_client(scene):
    server = serve(scene, GAME + """
    function OnScopeQuery() if doomed then ClearScene() Restart() end end
    """)
    clients = [join(scene, server), join(scene, server)]
    server("CreateCube('extra')")
    for client in clients:
        sees(client, extra=True)
    server("doomed = true")
    for client in clients:
        sees(client, extra=False, avatar1=True, avatar2=True, far=False)


MOVING = """
    CreateCube("top"):SetRotationSpeed(50)
    local box = CreateCube("box")
    total = 0
    function Update()
      box:SetPosition(GetFrame() / 10, total, 0)
      if GetFrame() == 20 then CreateCone("late") end
    end
    function OnEvent(_, amount) total = total + amount * math.random() end
"""


def is_at_frame(client, frame):
    client.until(near("Find('box'):GetPosition().x", frame / 10) + " and " +
                 near("Find('top'):GetRotation().y", frame / 60 * 50, 0.2))
    sees(client, late=frame >= 20)


def test_paused_ends_can_be_stepped_rewound_and_compared(scene):
    server = serve(scene, MOVING, args=PAUSED)
    early = join(scene, server, args=PAUSED_CLIENT)
    server(":step 30")
    is_at_frame(early, 30)
    late = join(scene, server, args=PAUSED_CLIENT)
    assert late.value(near("Find('top'):GetRotation().y", 25, 0.2)) == "true"
    early(":step 45")
    assert early.value("GetFrame(), " + near("Find('top'):GetRotation().y", 25, 0.2)) == "45\ttrue"
    for frame in 10, 25:
        server(f":seek {frame}")
        is_at_frame(early, frame)
        is_at_frame(late, frame)


def test_a_seek_replays_the_events_that_came(scene):
    server = serve(scene, MOVING, args=PAUSED)
    client = join(scene, server)
    for _ in range(3):
        before = server.value("total")
        client("SendEvent('add', 5)")
        server.until(f"tostring(total) ~= '{before}'")
        server(":step 10")
    assert server(":hash") == server(":seek 5", ":seek 30", ":hash")


def test_a_client_is_met_again_after_a_rewind_to_before_it_joined(scene):
    server = serve(scene, GAME, args=PAUSED)
    server(":step 10")
    client = join(scene, server)
    server("CreateCube('extra')", ":step 10")
    sees(client, extra=True)
    server(":seek 5")
    sees(client, extra=False, avatar1=True, far=False)
    server(":seek 20")
    sees(client, extra=True, avatar1=True, far=False)
    assert server.value("#FindAll('avatar1')") == "1"


HISTORY = """
    n, step, heard = 0, 1, 0
    function Update() n = n + step end
    function OnConnect(client) n = n + 10000 SendEvent("you", client, { to = client }) end
    function OnDisconnect() n = n - 5000 end
    function OnEvent() heard = heard + 1 end
    function OnScopeQuery() queries = (queries or 0) + 1 end
"""


def ask_scope(scene, server, client):
    server.until(f"(queries or 0) > {server.value('queries or 0')}")


def send_an_event(scene, server, client):
    client("SendEvent('hello')")
    server.until("heard", 1)


def come_and_go(scene, server, client):
    join(scene, server).finish()
    server.wait_for_error("client 2 left")


@pytest.mark.parametrize("frame", [5, 15], ids=["before joining", "after joining"])
@pytest.mark.parametrize("happening", [ask_scope, send_an_event, come_and_go])
def test_what_clients_do_while_the_server_is_in_the_past_changes_no_history(scene, happening,
                                                                            frame):
    server = serve(scene, HISTORY, args=PAUSED)
    server(":step 10")
    client = join(scene, server)
    server(":step 10")
    scene.write("main.lua", HISTORY.replace("0, 1, 0", "0, 100, 0"))
    assert server(":reload", ":step 10", "n", f":seek {frame}") == ["11020"]
    happening(scene, server, client)
    assert server(":seek 25", "n", ":seek 30", "n") == ["10520", "11020"]
    assert server(":step 1", "heard") == [str(int(happening is send_an_event))]  # It is not lost.
    server("CreateCube('still served')")
    client.until("Find('still served') ~= nil")


def test_playing_on_from_the_past_keeps_what_clients_did_there(scene):
    server = serve(scene, HISTORY, args=PAUSED)
    client = join(scene, server)
    server(":step 30", ":seek 10")
    send_an_event(scene, server, client)
    assert server(":step 5", ":seek 2", "heard", ":seek 12", "heard") == ["0", "1"]


def test_a_clients_frames_count_from_the_end_of_loading(scene):
    server = serve(scene, "SetClientScript('client.lua') CreateCube('box')", files={
        "client.lua": "function Update() print(GetFrame(), Find('box') ~= nil) end"})
    client = join(scene, server, args=("--no-render", "--frames", 3, "--stats", "stats.json"))
    assert client.finish().lines == ["1\ttrue", "2\ttrue", "3\ttrue"]
    stats = scene.folder.with_name(scene.folder.name + "-client") / "stats.json"
    assert json.loads(stats.read_text())["entities"] == 1


def test_a_server_that_has_run_its_frames_says_its_last_words_and_leaves(scene):
    server = serve(scene, """
        SetClientScript("client.lua")
        function Update() if GetFrame() == 5 then SendEvent("bye", ("x"):rep(3000)) end end
    """, args=(*PAUSED, "--frames", 5, "--rate", 16),
        files={"client.lua": "function OnEvent(name, data) print(name, #data) end"})
    client = join(scene, server)
    server("SendEvent('hello', '')")
    client.wait_for("^hello\t0$")
    server.send(":play")
    client.wait_for("^bye\t3000$")
    client.wait_for_error("lost the connection to the server")
    server.finish()
    client.finish(status=1)


def test_ordered_events_and_the_state_get_through_a_bad_network(scene):
    talk = """
        heard, sent = {}, 0
        function OnEvent(_, number) heard[#heard + 1] = number end
        function Update()
          for _ = 1, talking and math.min(5, 300 - sent) or 0 do
            sent = sent + 1
            SendEvent("count", sent)
            if box then box:SetPosition(sent, 0, 0) end
          end
        end
    """
    server = serve(scene, talk + "box = CreateCube('box') SetClientScript('client.lua')",
                   files={"client.lua": talk})
    with Relay(server.port) as relay:
        client = join(scene, relay)
        vars(relay).update(BAD_NETWORK)
        for end in server, client:
            end("talking = true")
        for end in server, client:
            end.until("#heard >= 300")
        client.until(near("Find('box'):GetPosition().x", 300))
        for end in server, client:
            assert end.value("table.concat(heard, ' ')") == " ".join(map(str, range(1, 301)))
        relay.loss = 0
        client.finish()
