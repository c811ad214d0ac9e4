"""Events carry plain data both ways, and none that was promised is lost at either end of a life."""
import pytest

from network import Relay, join, serve

ECHO = "function OnEvent(name, data, client) SendEvent(name, data, { to = client }) end"
SAME = """
    local function same(a, b)
      if type(a) ~= "table" or type(b) ~= "table" then
        return math.type(a) == math.type(b) and (a == b or (a ~= a and b ~= b))
      end
      for key, value in pairs(a) do if not same(value, b[key]) then return false end end
      for key in pairs(b) do if a[key] == nil then return false end end
      return true
    end
    local cube, deep, long = Find("cube"), {}, {}
    for _ = 2, 64 do deep = { deep } end
    for i = 1, 199999 do long[i] = i % 7 end
    local values = {
      true, false, 0, -1, math.maxinteger, math.mininteger, 1.0, 0.1, 1e308, math.huge, 0 / 0, "",
      "é\\0\\255", ("x"):rep(10^6), Vec3(0.1, -2, 3e30), Quat(0, 0.6, 0, 0.8), Color("#10203040"),
      cube, {}, { 1, nil, 3 }, { a = { cube }, [cube] = 1, [true] = 2, [0.5] = 3, [-1] = 4 }, deep,
      long, nil }
    right, wrong = 0, {}
    for i = 1, 24 do SendEvent(tostring(i), values[i]) end
    function OnEvent(name, data)
      if same(data, values[tonumber(name)]) then right = right + 1 else wrong[#wrong + 1] = name end
    end
"""


def test_every_type_goes_there_and_back_unchanged(scene):
    server = serve(scene, f"SetClientScript('player.lua') CreateCube('cube') {ECHO}",
                   files={"player.lua": SAME})
    client = join(scene, server)
    client.until("right + #wrong", 24)
    assert client.value("table.concat(wrong, ' ')") == ""


def test_an_entity_that_the_other_end_cannot_see_is_nil(scene):
    server = serve(scene, """
        hidden = CreateCube()
        AddComponent(hidden, "Net").scope = "never"
        function OnEvent(name, data) got = data end
    """)
    client = join(scene, server)
    client("function OnEvent(name, data) got = data end",
           "local own = CreateCube() SendEvent('a', { own, 2, [own] = 3 })")
    server("SendEvent('a', { hidden, 2, [hidden] = 3 })")
    for end in server, client:
        end.until("got and next(got)", 2)
        assert end.value("got[1], next(got, 2)") == "nil\tnil"


def test_an_entity_that_has_left_scope_is_nil(scene):
    server = serve(scene, "box = CreateCube('box')")
    client = join(scene, server)
    client("function OnEvent(name, data) print(name, data.box, next(data.keys)) end")
    server("AddComponent(box, 'Net').scope = 'never'")
    client.until("Find('box')", "nil")
    server("SendEvent('gone', { box = box, keys = { [box] = 1 } })")
    assert client.wait_for("^gone\t(.*)")[1] == "nil\tnil"


@pytest.mark.parametrize("command, lua", [
    (":restart", "SendEvent('leak') error('refused')"),
    (":reload", "SendEvent('leak') error('refused')"),
    (":reload", "function OnReload() SendEvent('leak') error('refused') end"),
])
def test_a_set_up_or_a_save_that_fails_sends_nothing(scene, command, lua):
    server = serve(scene, "function OnDestroy() SendEvent('leak') end")
    client = join(scene, server)
    client("function OnEvent(name) print(name) end")
    scene.write("main.lua", lua)
    server(command, "SendEvent('after')")
    server.wait_for_error("refused")
    client.wait_for("^after$")
    assert client() == ["after"]


COUNT = """
    got = { ordered = {}, reliable = {}, unreliable = {} }
    function OnEvent(name, number) table.insert(got[name], number) end
    function burst()
      for i = 1, 100 do
        for name in pairs(got) do SendEvent(name, i, { delivery = name }) end
        if i % 5 == 0 then Wait() end
      end
    end
"""


def test_each_delivery_keeps_its_promise_both_ways_on_a_bad_network(scene):
    server = serve(scene, "SetClientScript('player.lua')" + COUNT, files={"player.lua": COUNT})
    with Relay(server.port) as relay:
        client = join(scene, relay)
        relay.loss, relay.delay, relay.jitter, relay.duplicates = 0.2, 0.02, 0.02, 0.2
        for end in server, client:
            end("StartTask(burst)")
        for end in server, client:
            end.until("#got.ordered, #got.reliable", "100\t100")
            ordered, reliable, unreliable = (
                [int(word) for word in end.value(f"table.concat(got.{name}, ' ')").split()]
                for name in ("ordered", "reliable", "unreliable"))
            assert ordered == sorted(reliable) == list(range(1, 101))
            assert 0 < len(unreliable) == len(set(unreliable))


def test_events_go_from_set_up_from_on_connect_and_just_before_quit(scene):
    server = serve(scene, """
        SetClientScript("player.lua")
        SendEvent("to nobody")
        function OnConnect(client) SendEvent("welcome", client, { to = client }) end
        function OnEvent(name, data, client) print(name, client) end
    """, files={"player.lua": """
        SendEvent("top")
        function Init() SendEvent("init") end
        function OnDestroy() SendEvent("destroyed") end
        function OnEvent(name, data)
          print(name, data)
          if name == "end" then Quit() end
        end
    """})
    first, second = join(scene, server), join(scene, server)
    first.wait_for("welcome")
    first.send("SendEvent('bye') Quit()")
    assert first.finish().lines == ["welcome\t1"]
    server.wait_for_error("client 1 left")
    assert [line for line in server() if line.endswith("1")] == [
        "top\t1", "init\t1", "bye\t1", "destroyed\t1"]
    second.wait_for("welcome")
    server.send("SendEvent('end', 7) Quit()")
    second.wait_for("end")
    assert second.finish().lines == ["welcome\t2", "end\t7"]


def test_a_burst_beyond_the_servers_limit_is_spread_out_and_not_lost(scene):
    server = serve(scene, "count = 0 function OnEvent(_, i) count = i == count + 1 and i end")
    join(scene, server)("for i = 1, 26000 do SendEvent('n', i) end")
    server.until("count", 26000)


def test_a_client_that_quits_sends_what_it_has_time_for_and_counts_the_rest(scene):
    server = serve(scene, "count = 0 function OnEvent(_, i) count = i == count + 1 and i end")
    client = join(scene, server)
    client.send("for i = 1, 40000 do SendEvent('n', i) end Quit()")
    lost = int(client.wait_for_error(r"(\d+) events were still waiting to be sent")[1])
    client.finish()
    server.until("count > 12500")  # More than the 2.5 seconds' worth that goes at once.
    assert 0 < lost <= 40000 - int(server.value("count"))


@pytest.mark.parametrize("arguments, message", [
    ("'a', print", "only plain data can be saved or sent, not a function"),
    ("'a', { Random(1) }", "only plain data can be saved or sent, not "),
    ("'a', { [{}] = 1 }", "a key must be a string, a number, a boolean or an entity"),
    ("'a', loop", "nested more than 64 deep, or contain themselves"),
    ("'a', ('x'):rep(2^20)", "over the limit of 1 MB"),
    ("'a', many", "over the limit of 200000 keys and values"),
    ("('a'):rep(256)", "the name is over the limit of 255 bytes"),
    ("'a', 1, { delivery = 'orderd' }", "did you mean .ordered."),
])
def test_what_cannot_be_sent_is_refused_with_the_reason(scene, arguments, message):
    scene.run(f"""
        local loop, many = {{}}, {{}}
        loop[1] = loop
        for i = 1, 200000 do many[i] = i end
        SendEvent({arguments})
    """, error=f"main.lua:4: SendEvent: .*{message}")
