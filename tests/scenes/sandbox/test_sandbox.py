"""No script can hang, crash or escape the engine.

Each case is bad.lua, attached between two innocent neighbours. Its error must name the line that
is marked `--!` (line 1 if none is), nobody else may be blamed, the neighbours must run in every
frame, and the last frame must be drawn. FOREVER stands for an endless loop.
"""
import os
import re
import textwrap

import pytest

from console import Session

FRAMES = 6
TIME, MEMORY = "time limit", "memory limit"
SHORT_TIME = ["--time-limit", 40]
SMALL_MEMORY = ["--time-limit", 20000, "--memory-limit", 8]
LONG_TIME = ["--time-limit", 60000]

MAIN = """
    Render.toneMap = "none"
    local camera = CreateCamera()
    camera:SetPosition(0, 0, 3)
    AttachScript(CreateCube("witness"), "good.lua")
    AttachScript(CreateEntity("bad"), "bad.lua")
    AttachScript(CreateEntity(), "good.lua")
"""
GOOD = """
    function Update(self)
      local words = {}
      for word in ("still here"):upper():gmatch("%a+") do table.insert(words, word) end
      self.kept = setmetatable({}, {__call = function() return ("x"):rep(20000) end})()
      print(table.concat(words, " "), math.floor(GetFrame()))
      if self.entity.Mesh then
        self.entity.Material.unlit = true
        self.entity:SetColor(0, GetFrame() == LAST and 1 or 0, 0)
      end
    end
    function Echo(self, f) return f() end
    function Thread() return coroutine.running() end
""".replace("LAST", str(FRAMES))


def update(body, before=""):
    """A script whose Update is one marked line."""
    return f"{before}\nfunction Update(self)\n{body} --!\nend"


def check(scene, source, cause, args, files=None, marked=None):
    source = textwrap.dedent(source).replace("FOREVER", "while true do end").strip("\n")
    files = {"good.lua": GOOD, "bad.lua": source, **(files or {})}
    name = marked or "bad.lua"
    text = files[name] if isinstance(files[name], str) else ""
    line = text[:max(text.find("--!"), 0)].count("\n") + 1
    picture = scene.render(MAIN, files=files, size=(16, 16), frames=FRAMES, args=args, error="")
    errors = [text for text in picture.stderr.splitlines() if re.match(r"\S+:\d+: ", text)]
    assert re.search(rf"^{name}:{line}: .*{cause}", picture.stderr, re.M), picture.stderr[:3000]
    assert not [text for text in errors if text.startswith(("good.lua", "main.lua"))]
    assert [text for text in picture.lines if text.startswith("STILL")] == [
        f"STILL HERE\t{frame}" for frame in range(1, FRAMES + 1) for _ in range(2)]
    assert "escaped" not in picture.stdout
    assert picture.centre == (0, 255, 0, 255)


ENDLESS = "local endless = setmetatable({}, {__len = function() return (1 << 31) - 2 end, %s})"
ALL_C = ENDLESS % "__index = rawlen, __newindex = rawequal"
BACKTRACKS = 'local s, p = ("a"):rep(60), ("a*"):rep(30) .. "b"'
CLOSER = "local function closer(f) return setmetatable({}, {__close = f}) end"
LONG_STRINGS = """local long, list = ("x"):rep(1 << 22), {}
                  for i = 1, 100000 do list[i] = long end"""
# Many meshes of many triangles, which all lie on each other.
PILE = """
    local corners = {}
    for i = 0, 89999 do corners[i + 1] = i % 9 % 4 == 0 and 1 or 0 end
    local pile = CreateEntity()
    local source = CreateMesh{positions = corners}
    for _ = 1, 20000 do
      local part = CreateCube()
      part.Mesh.source = source.Mesh.source
      part:SetParent(pile)
    end
    source:Destroy()
    pile:SetTransform({0, 0, 5000}, {0, 0, 0})
"""

RUNAWAYS = {
    # Wherever script code runs.
    "top level": "local x\nFOREVER --!",
    "Init": "function Init()\nFOREVER --!\nend",
    "Update": update("FOREVER"),
    "LateUpdate": "function LateUpdate()\nFOREVER --!\nend",
    "OnDestroy": "function Update(self) Destroy(self.entity) end\n"
                 "function OnDestroy() FOREVER end --!",
    "After": "After(0.03, function()\nFOREVER --!\nend)",
    "Every": "Every(0.03, function()\nFOREVER --!\nend)",
    "task at its start": "StartTask(function()\nFOREVER --!\nend)",
    "task after a wait": "StartTask(function() Wait(0.03)\nFOREVER --!\nend)",
    "Send": 'function Update(self) Send(self.entity, "Spin") end\n'
            "function Spin() FOREVER end --!",
    "runaway tasks without end": update("while true do StartTask(function() FOREVER end) end"),
    "runaway instances without end": (
        'function Init(self) if self.entity:GetName() == "" then FOREVER end end '
        'function Update() while true do AttachScript(CreateEntity(), "bad.lua") end end'),
    "goto": update("::again:: goto again"),
    "tail calls": update("local function f() return f() end f()"),
    "painter": update("CreateTexture(4, 4, function() FOREVER end)"),
    "error object": update("error(setmetatable({}, {__tostring = function() FOREVER end}))"),
    "printed object": update("print(setmetatable({}, {__tostring = function() FOREVER end}))"),
    "__index": update("return setmetatable({}, {__index = function() FOREVER end}).x"),
    "__pairs": update("pairs(setmetatable({}, {__pairs = function() FOREVER end}))"),
    # Catching it.
    "pcall": update('pcall(function() FOREVER end) print("escaped")'),
    "pcall in a loop": update("while true do pcall(function() FOREVER end) end"),
    "pcall as the last act": update("return pcall(function() FOREVER end)"),
    "pcall from C": update("table.sort(endless, pcall)", ALL_C),
    "xpcall's handler": update("xpcall(function() FOREVER end, function() FOREVER end)"),
    "handler of a plain error": update("xpcall(error, function() FOREVER end)"),
    "xpcall in a coroutine": update(
        "coroutine.wrap(xpcall)(function() FOREVER end, function() FOREVER end)"),
    "resume": update('coroutine.resume(coroutine.create(function() FOREVER end)) print("escaped")'),
    "resume in a loop": update(
        "while true do coroutine.resume(coroutine.create(function() FOREVER end)) end"),
    "wrap": update(
        "pcall(coroutine.wrap(function() coroutine.wrap(function() FOREVER end)() end))"),
    "ping-pong": update(
        "local f = coroutine.wrap(function() while true do coroutine.yield() end end) "
        "while true do f() end"),
    "yield after pcall": 'StartTask(function() Wait(0) while true do\n'
                         'pcall(function() FOREVER end) --!\nWait(0) print("escaped") end end)',
    "yield from __close": CLOSER + """
        StartTask(function() Wait(0)
          pcall(function() local _ <close> = closer(coroutine.yield) FOREVER end) --!
          print("escaped")
        end)""",
    "__close": update("local _ <close> = closer(function() FOREVER end) FOREVER", CLOSER),
    "__close in wrap": update(
        "coroutine.wrap(function() local _ <close> = closer(function() FOREVER end) FOREVER end)()",
        CLOSER),
    "__close in coroutine.close": update(
        "local co = coroutine.create(function() local _ <close> = closer(function() FOREVER end) "
        "coroutine.yield() end) coroutine.resume(co) coroutine.close(co)", CLOSER),
    "__close of a stopped coroutine, later": CLOSER + """
        local co = coroutine.create(function()
          local _ <close> = closer(function() print("escaped") FOREVER end)
          FOREVER --!
        end)
        After(0.05, function() assert(not coroutine.close(co)) end)
        function Update() coroutine.resume(co) end""",
    "handler left by a closed coroutine": CLOSER + """
        local function spin() FOREVER end
        local co = coroutine.create(function()
          local _ <close> = closer(function()
            local a, b, c, d, e, f, g, h = spin, spin, spin, spin, spin, spin, spin, spin
            FOREVER --!
          end)
          do local a, b, c, d, e xpcall(coroutine.yield, print) end
        end)
        function Update() coroutine.resume(co) coroutine.close(co) end""",
    "loaded chunk": update('pcall(load("FOREVER"))'),
    "loaded chunk under another's name": update('load("FOREVER", "@good.lua")()'),
    "load's reader": update('load(function() FOREVER end) print("escaped")'),
    "load's reader in C": update("load(collectgarbage)"),
    "slow to compile": update("load(source)", 'local source = "return " .. ("a or "):rep(1e6)'),
    "file that is slow to compile": "return " + "a or " * 1000000 + "a",
    # Inside C.
    "find": update("s:find(p)", BACKTRACKS),
    "match": update("string.match(s, p)", BACKTRACKS),
    "gmatch": update("for _ in s:gmatch(p) do end", BACKTRACKS),
    "gsub": update('s:gsub(p, "")', BACKTRACKS),
    "optional items": update('string.find(("a"):rep(99), ("a?"):rep(99) .. "b")'),
    "lazy items": update('string.find(("a"):rep(1e5), ".-.-.-b")'),
    "long set": update('string.find(("a"):rep(1e6), "[" .. ("b"):rep(1e6) .. "a]*c")'),
    "balance": update('string.find(("("):rep(1e7), "%b()")'),
    "long template": update('string.gsub(("a"):rep(1e6), "", ("%0"):rep(1e6))'),
    "gsub calling C": update(
        'string.gsub(("count "):rep(1e6):gsub("count", "collect"), "%a+", collectgarbage)'),
    "plain find": update("while not s:find(needle, 1, true) do end",
                         'local s, needle = ("a"):rep(4e6), ("a"):rep(2e6) .. "b"'),
    "rep of nothing": update('while true do string.rep("", math.maxinteger) end'),
    "move": update("table.move({}, 1, math.maxinteger - 1, 2)"),
    "insert": update("table.insert(endless, 1, 0)", ENDLESS % ""),
    "remove": update("table.remove(endless, 1)", ENDLESS % ""),
    "concat": update("table.concat(endless)", ALL_C),
    "sort": update("table.sort(endless)", ALL_C),
    "sort calling C": update("table.sort(endless, math.ult)", ALL_C),
    "sort of long strings": update("table.sort(list)", LONG_STRINGS),
    "unpack": update("table.unpack(setmetatable(sparse, {__index = pairs}), -900000, 0)",
                     "local sparse = {} for i = 1, 20000 do sparse[i + 0.5] = i end"),
    "max of long strings": update("math.max(table.unpack(list))", LONG_STRINGS),
    "format calling C": update('string.format(("%s"):rep(1e5), table.unpack(list))', """
        local slow, list = setmetatable({}, {__tostring = table.concat}), {}
        for i = 1, 100000 do slow[i], list[i] = "", slow end"""),
    "pack's padding": update('string.pack("c1000000000", "")'),
    "collectgarbage": update("while true do collectgarbage() end"),
    # Inside the engine.
    "pairs": update("while true do pairs(keys) end",
                    "local keys = {} for i = 1, 100000 do keys[i + 0.5] = i end"),
    "painter in C": update(
        'CreateTexture(16384, 8192, string.gmatch(("#000000"):rep(1e7), "#%d+"))'),
    "long list": update("while true do pcall(CreateMesh, {positions = list}) end",
                        "local list = {} for i = 1, 999999 do list[i] = 0 end list[999999] = true"),
    "FindAll": update('while true do FindAll("x") end', 'for _ = 1, 1e4 do CreateEntity("x") end'),
}


@pytest.mark.parametrize("case", RUNAWAYS)
def test_a_runaway_is_stopped(scene, case):
    check(scene, RUNAWAYS[case], TIME, SHORT_TIME)


CYCLES = {
    "of one": "local t = {} setmetatable(t, {__call = t})",
    "of many": """local t, first = {}, {} setmetatable(t, first)
                  for _ = 1, 1000 do t = setmetatable({}, {__call = t}) end first.__call = t""",
    "closed by assignment": "local t = setmetatable({}, {}) getmetatable(t).__call = t",
    "closed by rawset": 'local t = {} setmetatable(t, t) rawset(t, "__" .. "call", t)',
}
CALLS = {
    "call": "deep() t()",
    "tail call": "deep() return t()",
    "many arguments": "deep() t(table.unpack({}, 1, 200000))",
    "pcall": 'deep() pcall(t) print("escaped")',
    "pcall in a loop": "deep() while true do pcall(t) end",
    "xpcall's handler": "deep() xpcall(t, function() t() end)",
    "iterator": "deep() for _ in t do end",
    "operator": "deep() return setmetatable({}, {__add = t}) + 1",
    "__tostring": "deep() print(setmetatable({}, {__tostring = t}))",
    "error object": "deep() error(setmetatable({}, {__tostring = t}))",
    "__close": "deep() do local _ <close> = setmetatable({}, {__close = t}) end",
    "__close after a stop": "deep() local _ <close> = setmetatable({}, {__close = t}) FOREVER",
    "resume": 'coroutine.resume(coroutine.create(function() deep() t() end)) print("escaped")',
    "wrap": "coroutine.wrap(function() deep() t() end)()",
    "task": "StartTask(function() Wait(0) deep() t() end)",
}


@pytest.mark.parametrize("cycle, call", [(cycle, "call") for cycle in CYCLES]
                         + [("of one", call) for call in CALLS if call != "call"])
def test_a_cycle_of_call_is_stopped(scene, cycle, call):
    """`deep` leaves a large stack, so that the cycle runs for minutes before it asks for more."""
    deep = '\nlocal function deep() table.unpack({}, 1, 400000) end'
    check(scene, update(CALLS[call], CYCLES[cycle] + deep), TIME, SHORT_TIME)


COLLISIONS = {
    "integers": "t[i * ((1 << 18) - 1)] = true",
    "floats": "local e = -(i >> 12) "
              "t[((i % 4096 + 4097) * ((1 << 18) - 1) - e) * 2.0^(e - 31)] = 1",
    "rawset": "rawset(t, i * ((1 << 18) - 1), true)",
    "through __newindex": "proxy[i * ((1 << 18) - 1)] = true",
}


@pytest.mark.parametrize("case", COLLISIONS)
def test_growing_a_table_whose_keys_collide_is_stopped(scene, case):
    """They are spread out until the table grows to 2^18 nodes."""
    source = """local t = {} local proxy = setmetatable({}, {__newindex = t})
        local function add(i) %s end --!
        for i = 1, 1 << 17 do add(i) end
        function Update() add((1 << 17) + 1) end"""
    check(scene, source % COLLISIONS[case], "keys collide .*time limit", [])


@pytest.mark.parametrize("call", ["GetBounds(pile)", "Raycast({0.3, 0.3, 5009}, {0, 0, -1})"])
def test_a_long_query_is_stopped(scene, call):
    source = PILE + f"""pile:SetRotation(0, 0, 1)
        After(0, function() {call} print("escaped") end) --!
        After(0, function() pile:Destroy() end)"""
    check(scene, source, TIME, ["--time-limit", 100])


def test_reading_a_large_json_file_is_stopped(scene):
    check(scene, update('ReadJSON("big.json")', 'ReadText("big.json")'), TIME, SHORT_TIME,
          {"big.json": b"[" + b"[]," * 4000000 + b"0]"})


@pytest.mark.parametrize("caller", ['require("other")', update('require("other")'),
                                    update('pcall(require, "other") print("escaped")')])
def test_a_runaway_module_is_named(scene, caller):
    check(scene, caller, TIME, SHORT_TIME, {"other.lua": "local x\nwhile true do end --!"},
          marked="other.lua")


def test_send_blames_the_receiver_and_the_sender_goes_on(scene):
    result = scene.run("""
        local target = CreateEntity()
        AttachScript(target, "bad.lua")
        function Update() Send(target, "Spin") print(GetFrame()) end
    """, files={"bad.lua": "function Spin()\nwhile true do end\nend"}, frames=3, args=SHORT_TIME,
                       error="^bad.lua:2: .*time limit")
    assert result.lines == ["1", "2", "3"]


def test_a_console_line_is_stopped(scene):
    scene.write("main.lua", "")
    result = scene.command("run", "main.lua", "--no-render", "--console", "--paused", *SHORT_TIME,
                           stdin="while true do end\n1 + 1\n", error="^console:1: .*time limit",
                           status=0)
    assert result.lines == ["2"]


def test_a_runaway_scene_script_cannot_start(scene):
    scene.run("local x\nwhile true do end", args=SHORT_TIME, error="^main.lua:2: .*time limit")


CROWDS = {
    "instances that are each under the limit": """
        local first = true
        function Init()
          if not first then return end
          first = false
          for _ = 1, 3000 do AttachScript(CreateEntity(), "bad.lua") end
        end
        function Update() for _ = 1, 3e5 do end end --!""",
    "timers that are each under the limit":
        "for _ = 1, 3000 do\nEvery(0.01, function() for _ = 1, 3e5 do end end) --!\nend",
    "a timer that never catches up": "Every(1e-5, function() for _ = 1, 3e5 do end end)",
}


@pytest.mark.parametrize("case", CROWDS)
def test_a_crowd_is_stopped_together(scene, case):
    check(scene, CROWDS[case], "time limit of 400 ms together", SHORT_TIME)


GROW = "for i = 1, math.huge do %s[i] = {i} end"
# Those that grow a little in each frame are not running when they cross the limit, or need not be.
SLOWLY = "function Update(self) for _ = 1, 30 do %s end end"
BLOCK = '("x"):rep(1e5)'

HOGS = {
    "local": update("local t = {} " + GROW % "t"),
    "self": update(GROW % "self"),
    "global": update("all = {} " + GROW % "all"),
    "upvalue": update(GROW % "kept", "local kept = {}"),
    "top level": "all = {}\n" + GROW % "all" + " --!",
    "self, slowly": SLOWLY % f"self[#self + 1] = {BLOCK}",
    "upvalue, slowly": "local kept = {} " + SLOWLY % f"kept[#kept + 1] = {BLOCK}",
    "library copy": SLOWLY % f"string[#string + 1] = {BLOCK}",
    "task": f"StartTask(function() local t = {{}} while true do for _ = 1, 30 do t[#t + 1] = "
            f"{BLOCK} end Wait(0) end end)",
    "timers": SLOWLY % f"local s = {BLOCK} After(99, function() return s end)",
    "coroutines": SLOWLY % f"local f = coroutine.wrap(function(s) coroutine.yield() end) "
                           f"f({BLOCK}) self[f] = true",
    "iterators": SLOWLY % f"self[pairs{{[{BLOCK}] = 1}}] = true",
    "emptied tables": SLOWLY % "local t = {} for i = 1, 8000 do t[i] = i end "
                               "for i = 1, 8000 do t[i] = nil end self[t] = true",
    "doubling": update('local s = "x" while true do s = s .. s end'),
    "one request": update('local s = ("x"):rep(1e9)'),
    "pcall": update("all = {} while true do pcall(function() all = {all, " + BLOCK + "} end) end"),
    "gsub": update('string.gsub(("x"):rep(1e4), ".", ("y"):rep(1e4))'),
    "concat": update('table.concat(setmetatable({}, {__index = type}), ("x"):rep(99), 1, 1e9)'),
    "one string many times": update('string.format(("%.1s"):rep(1e4), table.unpack(list))',
                                    f"local s, list = {BLOCK}, {{}} "
                                    "for i = 1, 1e4 do list[i] = s end"),
    "recursion": update("local function f() return 1 + f() end f()"),
    "weak metatable": update(
        "for i = 1, math.huge do setmetatable(t, setmetatable({__newindex = {}}, weak)) t[i] = i "
        "all = {all, t, ('x'):rep(999)} end", 'local t, weak = {}, {__mode = "v"}'),
}


@pytest.mark.parametrize("case", HOGS)
def test_a_memory_hog_is_stopped(scene, case):
    check(scene, HOGS[case], MEMORY, SMALL_MEMORY)


# Each holds 6 MB where it is hard to see, and then stands still.
HOARDS = {
    "emptied tables": "kept = {} for i = 1, 48 do local t = {} for k = 1, 8000 do t[k] = k end "
                      "for k = 1, 8000 do t[k] = nil end kept[i] = t end",
    "deep in a coroutine": """
        local function dive(n) if n == 0 then coroutine.yield() else dive(n - 1) end end
        kept = coroutine.wrap(function()
          local t = {} for i = 1, 60 do t[i] = ("x"):rep(1e5) end
          dive(3000)
        end)
        kept()""",
    "frames of a coroutine": """
        local function dive(n) if n == 0 then coroutine.yield() else dive(n - 1) end end
        kept = coroutine.wrap(dive) kept(50000)""",
    "compiled code": """kept = {}
        for i = 1, 60 do kept[i] = load("return '" .. ("x"):rep(1e5) .. "'", "=") end""",
    "an iterator": """local t = {} for i = 1, 60 do t[i .. ("x"):rep(1e5)] = 1 end
        kept = pairs(t)""",
}


@pytest.mark.parametrize("case", HOARDS)
def test_the_holder_of_memory_is_stopped_and_not_who_asks(scene, case):
    result = scene.run("""
        AttachScript(CreateEntity(), "bad.lua")
        local kept = {}
        function Update()
          for _ = 1, 5 do kept[#kept + 1] = ("x"):rep(1e5) end
          print(#kept)
        end
    """, files={"bad.lua": f"function Init() {HOARDS[case]} end"}, frames=5, args=SMALL_MEMORY,
                       error="^bad.lua:1: .*memory limit")
    assert result.numbers == [[5], [10], [15], [20], [25]]


def test_the_room_in_an_emptied_self_comes_back(scene):
    result = scene.run("""
        AttachScript(CreateEntity(), "bad.lua")
        local kept = {}
        function Update() for _ = 1, 10 do kept[#kept + 1] = ("x"):rep(1e5) end print(#kept) end
    """, files={"bad.lua": """function Init(self)
        for i = 1, 200000 do self[i] = i end for i = 1, 200000 do self[i] = nil end
    end"""}, frames=6, args=SMALL_MEMORY, error="^bad.lua:1: .*memory limit")
    assert result.numbers[-1] == [60]


def test_a_hog_in_a_module_is_named(scene):
    check(scene, 'local other = require("other")\nfunction Update() other.grow() end', MEMORY,
          SMALL_MEMORY, marked="other.lua",
          files={"other.lua": f"local t = {{}}\nreturn {{grow = function() {GROW % 't'} end}} --!"})


NIL = "attempt to (index|call) a nil value"
OVERFLOW = "stack overflow|nested too deeply"

FAULTS = {
    # Depth.
    "recursion": (update("local function f() return 1 + f() end f()"), OVERFLOW),
    "recursion through gsub": (update('local function f() ("x"):gsub(".", f) end f()'), OVERFLOW),
    "recursion through __index": (update(
        "return setmetatable({}, {__index = function(t, k) return t[k] + 1 end}).x"), OVERFLOW),
    "recursion through wrap": (update("local function f() coroutine.wrap(f)() end f()"), OVERFLOW),
    "recursion through print": (update(
        "print(setmetatable({}, {__tostring = function(t) print(t) end}))"), OVERFLOW),
    "recursion through load": (update("local function f() assert(load(f)) end f()"), OVERFLOW),
    "recursion through Send": (update('Send(self.entity, "Update")'), OVERFLOW),
    "recursion through AttachScript": (
        'function Init()\nAttachScript(CreateEntity(), "bad.lua") --!\nend', OVERFLOW),
    "recursion through StartTask": ("local function f()\nStartTask(f) --!\nend f()", OVERFLOW),
    "recursion through a painter": (update("local function f() CreateTexture(1, 1, f) end f()"),
                                    OVERFLOW),
    "nested coroutine.close": (CLOSER + """
        local last
        for _ = 1, 50000 do
          local previous = last
          last = coroutine.create(function()
            local _ <close> = closer(function() assert(coroutine.close(previous)) end) --!
            coroutine.yield()
          end)
          coroutine.resume(last)
        end
        error(select(2, coroutine.close(last)), 0)""", OVERFLOW),
    "nested source": (update('assert(load(("("):rep(1e5)))'), "overflow|limit"),
    "long pattern": (update('string.find(("a"):rep(1e5), ("a?"):rep(1e5))'), "too complex"),
    # What the allocator cannot see.
    "entities": ("""
        local heap = CreateEntity()
        local ok, problem = pcall(function()
          while true do CreateEntity():SetParent(heap) end --!
        end)
        heap:Destroy()
        error(problem, 0)""", "limit of 4000000 entities"),
    "timers": ("while true do\nAfter(99, type) --!\nend", "limit of 2000000 timers"),
    "texture's side": (update("CreateTexture(1e6, 1e6, print)"), "16384"),
    "output": ("""
        local line = ("x"):rep(1e5)
        while true do print(line) end --!""", "16 MB of output"),
    "lines": ("for _ = 0, 1e6 do\nDrawLine({0, 0, 9}, {0, 1, 9}) --!\nend", "limit of 1000000"),
    "source": (update('assert(load(function() return s end))', 'local s = (" "):rep(1e6)'),
               "limit of 64 MB"),
    # Reach.
    **{name: (update(f"{name}()"), NIL) for name in [
        "io.open", "os.execute", "os.getenv", "package.loadlib", "debug.sethook", "dofile",
        "loadfile", "string.dump", '("").dump', "warn"]},
    "io through load": (update('assert(load("return io"))().open()'), NIL),
    "io through require": (update('require("io")'), "no such file"),
    "bytecode": (update(r'assert(load("\27Lua", "x", "b"))'), "binary chunk"),
    "bytecode from a reader": (update(r'assert(load(("\27Lua"):gmatch("."), "x", "bt"))'),
                               "binary chunk"),
    "__gc": (update("setmetatable({}, {__gc = function() FOREVER end})"), "__gc is not allowed"),
    "__gc to be filled in": (update("setmetatable({}, {__gc = false})"), "__gc is not allowed"),
    "stopping the collector": (update('collectgarbage("stop")'), "share the collector"),
    "tuning the collector": (update('collectgarbage("generational")'), "share the collector"),
    "string metatable": (update('getmetatable("").__index.upper = nil'), NIL),
    "string metatable, raw": (update('rawset(getmetatable(""), "__index", {})'), "table expected"),
    "entity metatable": (update('rawset(getmetatable(self.entity), "__index", 1)'),
                         "table expected"),
    "vector metatable": (update("setmetatable(Vec3(1, 2, 3), {})"), "table expected"),
    "own libraries": (update("table.insert()", """
        for _, library in ipairs({string, table, math, getmetatable(_G)}) do
          for name in pairs(library) do rawset(library, name, nil) end
        end"""), NIL),
    "closing the main thread": (update("coroutine.wrap(coroutine.close)((coroutine.running()))"),
                                "cannot close a normal coroutine"),
    "resuming the main thread": (update("assert(coroutine.resume(coroutine.running()))"),
                                 "non-suspended"),
    "yielding the main thread": (update("coroutine.yield()"), "outside a coroutine"),
    "closing a task": (update("coroutine.close(task)", """
        StartTask(function() task = coroutine.running() Wait(99) end)"""), "cannot close a task"),
    "resuming a task": (update("assert(coroutine.resume(task))", """
        StartTask(function() task = coroutine.running() Wait(99) print("escaped") end)
    """), "cannot resume a task"),
    "closing the caller's coroutine": (update("coroutine.close(thread)", """
        local thread
        coroutine.wrap(function()
          thread = Send(Find("witness"), "Thread")
          coroutine.yield()
        end)()"""), "cannot close a running coroutine"),
}


@pytest.mark.parametrize("case", FAULTS)
def test_a_fault_ends_in_a_clear_error(scene, case):
    source, cause = FAULTS[case]
    check(scene, source, f"({cause})", LONG_TIME)


def test_a_file_of_bytecode_is_refused(scene):
    check(scene, 'require("other")', "only source text", LONG_TIME,
          {"other.lua": b"\x1bLuaT\x01\x19\x93"}, marked="other.lua")


def test_a_texture_over_the_limit_is_refused_before_it_is_painted(scene):
    check(scene, update("CreateTexture(16384, 16384, print)"), "limit", LONG_TIME)


READERS = ["ReadText(%s)", "ReadJSON(%s)", "require(%s)", "AttachScript(CreateEntity(), %s)",
           "CreateTexture(%s)", "SetTexture(CreateCube(), %s)", "Environment.map = %s"]
PATHS = {
    "dots": ("../secret.lua", "outside the scene's folder"),
    "dots in the middle": ("inner/../../secret.lua", "outside the scene's folder"),
    "folder with a longer name": ("../scene2/secret.lua", "outside the scene's folder"),
    "absolute": ("OUTSIDE/secret.lua", "outside the scene's folder"),
    "link to a file": ("link.lua", "outside the scene's folder"),
    "link to a folder": ("door/secret.lua", "outside the scene's folder"),
    "link to a device": ("device.lua", "not allowed"),
    "NUL": ("inner/fine.lua\\0.lua", "NUL"),
    "pipe": ("pipe.lua", "a pipe or a device"),
}


@pytest.mark.parametrize("case", PATHS)
def test_a_path_that_leads_out_is_refused(scene, case):
    outside = scene.folder
    scene.write("secret.lua", 'print("escaped")')
    scene.write("scene2/secret.lua", 'print("escaped")')
    scene.folder = outside / "scene"
    scene.write("inner/fine.lua", 'print("escaped")')
    (scene.folder / "link.lua").symlink_to(outside / "secret.lua")
    (scene.folder / "door").symlink_to(outside)
    (scene.folder / "device.lua").symlink_to(os.devnull)
    os.mkfifo(scene.folder / "pipe.lua")
    path, cause = PATHS[case]
    path = '"%s"' % path.replace("OUTSIDE", str(outside))
    check(scene, update(f"print(ReadText({path}))"), cause, LONG_TIME)
    result = scene.run("\n".join(f"print(pcall(function() {reader % path} end))"
                                 for reader in READERS))
    outcomes = [line for line in result.lines if line.startswith(("true", "false"))]
    assert len(outcomes) == len(READERS)
    for outcome in outcomes:
        assert re.match(f"false.*{cause}", outcome)


def test_no_table_is_shared_between_files(scene):
    """Everything that a file can reach from its globals, by keys and by metatables."""
    reach = """
        local seen = {}
        local function visit(value)
          if type(value) == "userdata" or type(value) == "string" then
            assert(type(getmetatable(value)) == "string")
          elseif type(value) == "table" and not seen[value] then
            seen[value] = true
            visit(getmetatable(value))
            for key, item in next, value do visit(key) visit(item) end
          end
        end
        for _, value in ipairs({_G, load("return _ENV")(), CreateCube(), Vec3(0, 0, 0), Random(1),
                                After(1, print), CreateCube().Material}) do
          visit(value)
        end
        assert(load("return _ENV")() == _G)
    """
    result = scene.run(reach + """
        local count = 0
        for value in pairs(require("other")) do
          assert(not seen[value])
          count = count + 1
        end
        print(count)
    """, files={"other.lua": reach + "return seen"})
    assert result.numbers[0][0] >= 7


def test_a_task_can_wait_inside_xpcall(scene):
    result = scene.run("""
        StartTask(function()
          print(xpcall(function() Wait(0) error(GetFrame(), 0) end, function(n) return n + 10 end))
        end)
    """)
    assert result.lines == ["false\t11"]


def test_no_finalizer_gets_in_through_a_class(scene):
    result = scene.run("""
        local first = AttachScript(CreateEntity(), "class.lua")
        getmetatable(first).__gc = function() print("escaped") end
        local second = CreateEntity()
        AttachScript(second, "class.lua")
        second:Destroy()
        function Update() collectgarbage() print("collected") end
    """, files={"class.lua": "return {Update = function() end}"}, frames=2)
    assert result.lines == ["collected"] * 2


def test_no_finalizer_gets_in_through_a_reload(scene):
    session = Session(scene, "kept = {}")
    session.step(1)
    session.save("""
        local meta = {}
        kept = setmetatable({}, meta)
        meta.__gc = function() while true do end end
    """)
    assert session.ask("type(getmetatable(kept))") == "table"
    assert session.save("-- Nothing.") + session.save("x = 1") == []
    assert session.do("collectgarbage()") == ["0"]


def test_an_all_weak_table_keeps_a_new_metatable(scene):
    result = scene.run("""
        local ballast = {}
        for i = 1, 100000 do ballast[i] = {{}} end
        local t, witness, lost = {}, setmetatable({}, {__mode = "v"}), 0
        local function renew() witness[1] = getmetatable(setmetatable(t, {__mode = "kv"})) end
        for steps = 1, 12 do
          renew()
          collectgarbage()
          for _ = 1, steps do collectgarbage("step") end
          renew()
          repeat until collectgarbage("step")
          lost = lost + (witness[1] and 0 or 1)
        end
        print(lost)
    """)
    assert result.lines == ["0"]
