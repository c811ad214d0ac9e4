"""Whatever the sandbox replaces behaves as in the stock interpreter.

Each test runs one seeded program in both, and compares all that it prints, errors included.
"""
import re
import shutil
import subprocess
import textwrap

import pytest

# Cases come from a generator of the program's own, since math.random is under test too.
PRELUDE = r"""
local state = SEED
local function roll(n)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % n + 1
end
local function pick(list) return list[roll(list.n or #list)] end
local function join(list, most)
  local text = ""
  for _ = 2, roll(most + 1) do text = text .. pick(list) end
  return text
end
local function show(...)
  local line = ""
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    local kind = type(value)
    local is_plain = kind == "string" or kind == "number" or kind == "boolean"
    line = line .. " " .. (is_plain and ("%q"):format(value) or kind)
  end
  print((line:gsub("[\128-\255]", function(c) return "\\" .. c:byte() end)))
end
local function try(f, ...) show(pcall(f, ...)) end
local ODD = table.pack(nil, true, false, 0, 1, -1, 2, 3, -3, 7, 100, -100, 1.5, 2.0, "2", "x", "",
                       {}, math.mininteger, math.maxinteger)
"""

PROGRAMS = {}

PROGRAMS["patterns"] = r"""
    local letters = {"a", "a", "b", "b", "c", "A", "1", " ", "(", ")", "\0", "]", "-", "%", "^",
                     "\200", "\n", "$", "."}
    local parts = {"a", "b", "a", "b", ".", ".", "%a", "%d", "%s", "%w", "%A", "%S", "%p", "%l",
                   "%u", "%c", "%x", "%g", "%z", "%Z", "%.", "%\1", "*", "+", "-", "?", "*", "+",
                   "-", "?", "(", ")", "()", "(.)", "(a*)", "(.-)", "^", "$", "[ab]", "[^a]",
                   "[a-c]", "[%a-]", "[]]", "[^]]", "[a-]", "[b-a]", "[%]]", "[\0-a]", "[", "]",
                   "%", "%b()", "%baa", "%b", "%b\0a", "%f[%w]", "%f[%W]", "%f[\0]", "%f", "%1",
                   "%2", "%0", "\0", "\200", "%\200", "[a-%]]"}
    local answers = {
      function(a, b) return b or a end, function() end, function() return {} end,
      function(...) return select("#", ...) end, function(a) return a == "a" and 1.5 end,
      {a = "X", b = false, [1] = "one", [""] = 0, c = true}, string.upper, 42,
      setmetatable({}, {__index = function(_, key) return key .. key end}),
    }
    local templates = {"x", "%0", "%1", "%2", "%%", "%", "%a", "\0", "-"}
    for _ = 1, 6000 do
      local s, p, init = join(letters, 10), join(parts, 5), roll(3) == 1 and roll(25) - 13 or nil
      show(s, p, init)
      try(string.find, s, p, init)
      try(string.match, s, p, init)
      try(string.gsub, s, p, join(templates, 3), roll(4) == 1 and roll(5) - 2 or nil)
      try(string.gsub, s, p, pick(answers))
      try(function() for a, b in s:gmatch(p, init) do show(a, b) end end)
      try(string.find, s, join(letters, 2), init, true)
    end
    for _ = 1, 500 do
      try(string.find, join({"a", "a", "a", "b"}, 200), join({"a", "a", "a", "a", "b"}, 24))
    end
    for _, part in ipairs({"a?", "(a)", "()", "a-", "a*a", "a+b?", "b*", "(a?)"}) do
      for _, count in ipairs({31, 32, 33, 66, 67, 199, 200, 201}) do
        try(string.find, ("ab"):rep(count), "^" .. (part .. "b"):rep(count))
      end
    end
    for byte = 0, 255 do
      local all = ""
      for c = 0, 255 do all = all .. string.char(c) end
      try(string.gsub, all, "%" .. string.char(byte), "")
      try(string.gsub, all, "[%" .. string.char(byte) .. "]", "")
    end
    local step = ("abc"):gmatch(".")
    for _ = 1, 5 do try(step) end
"""

PROGRAMS["arguments"] = r"""
    local names = {
      string = {"find", "match", "gmatch", "gsub", "char", "format", "pack"},
      table = {"concat", "insert", "remove", "sort", "unpack"}, math = {"min", "max"},
      utf8 = {"char"}, coroutine = {"resume", "close", "wrap", "yield"},
      _G = {"setmetatable", "xpcall"},
    }
    for _, library in ipairs({"string", "table", "math", "utf8", "coroutine", "_G"}) do
      for _, name in ipairs(names[library]) do
        for _ = 1, 400 do
          local args = {n = roll(5) - 1}
          for i = 1, args.n do args[i] = pick(ODD) end
          if library == "table" and roll(4) > 1 then args[1] = {"a", 2, 3.5, "b"} end
          if library == "_G" and roll(2) > 1 then args[1] = {} end
          try(_G[library][name], table.unpack(args, 1, args.n))
        end
      end
    end
    for _ = 1, 2000 do try(string.rep, pick({"", "a", "abc", 12, {}}), roll(40) - 3, pick(ODD)) end
    for _ = 1, 300 do try(string.rep, "ab", pick(ODD)) end
    try(string.rep, "a", 1 << 31)
    try(string.rep, "a", 1 << 30, "b")
    try(tostring)
    for _ = 1, 50 do try(table.move, pick(ODD), roll(3), roll(3), pick(ODD), pick(ODD)) end
    try(table.move, {}, 0, math.maxinteger, 1)
    try(table.move, {}, 1, 2, math.maxinteger)
    try(table.move, {}, math.maxinteger - 1, math.maxinteger, 1)
"""

PROGRAMS["format"] = r"""
    local named = setmetatable({}, {__tostring = function() return "named" end})
    local wrong = setmetatable({}, {__tostring = function() return {} end})
    local specs = {"%s", "%5s", "%-5s", "%.2s", "%d", "%5.1f", "%q", "%%", " up",
                   "%", "%x", "%10.3"}
    for _ = 1, 3000 do
      try(string.format, join(specs, 4), pick({1, "a\0", named, 2.5, true, wrong}),
          pick({named, 7, "text"}), 3)
    end
    try(string.format, ("%s"):rep(12), 1, 2.5, named, nil, true, "a", named, 1, 2, 3, 4, 5)
    try(string.format, "%p %10p %-8p|", 1, nil, true)
    try(string.format, "%.3p", {})
    for _, value in ipairs({{}, print, type, show, coroutine.create(show),
                            setmetatable({}, {__name = "Thing"}),
                            setmetatable({}, {__name = 1})}) do
      show(tostring(value):match("^(%a+): 0x%x+$"), tostring(value) == ("%s"):format(value),
           tostring(value):match("0x.*") == ("%p"):format(value), #("%30p"):format(value))
    end
    show(tostring({}) ~= tostring({}), tostring(type) ~= tostring(next))
    try(tostring, named)
    try(tostring, wrong)
"""

PROGRAMS["tables"] = r"""
    -- Records every access, so that their order is compared too.
    local function watched(length)
      local items, log = {}, {}
      for i = 1, length do items[i] = roll(9) end
      local claimed = roll(4) == 1 and pick({length + 2, -1, 0, 2.0, 1.5, "2"}) or length
      return setmetatable({}, {
        __index = function(_, i) log[#log + 1] = "r" .. i return items[i] end,
        __newindex = function(_, i, v) log[#log + 1] = i .. "=" .. tostring(v) items[i] = v end,
        __len = function() log[#log + 1] = "#" return claimed end,
        __eq = function() log[#log + 1] = "eq" return length % 2 == 0 end,
      }), log
    end
    local function place() return roll(12) - 3 end
    local calls = {
      function(t) return table.insert(t, "v") end,
      function(t) return table.insert(t, place(), "v") end,
      function(t) return table.remove(t) end,
      function(t) return table.remove(t, place()) end,
      function(t) return table.move(t, place(), place(), place()) == t end,
      function(t) return table.move(t, place(), place(), place(), t) == t end,
      function(t) return rawequal(table.move(t, place(), place(), place(), (watched(3))), t) end,
      function(t) return table.concat(t, ", ") end,
      function(t) return table.concat(t, "", place(), place()) end,
      function(t) return table.unpack(t) end,
      function(t) return table.unpack(t, place(), place()) end,
      function(t) return table.sort(t) end,
      function(t) return table.sort(t, function(a, b) return a >= b end) end,
    }
    for _ = 1, 6000 do
      local t, log = watched(roll(9) - 1)
      try(pick(calls), t)
      show(table.concat(log, " "))
    end
    local top = math.maxinteger
    try(table.concat, {[top] = "z", [top - 1] = "y"}, "-", top - 1, top)
    try(table.unpack, {[top] = "z"}, top - 1, top)
    try(table.insert, setmetatable({}, {__len = function() return top end}), "v")
    try(table.sort, setmetatable({}, {__len = function() return top end}))
"""

# The stock sort asks the clock only after a split of over 128 to 1, with a pivot that is one of
# the few least or greatest items. Among a few distinct keys, many are equal to any pivot.
PROGRAMS["sort"] = r"""
    for round = 1, 400 do
      local items, count = {}, round % 20 == 0 and roll(3000) or roll(250)
      local keys = count > 250 and roll(6) or pick({1, 2, 5, 50, 1000})
      for i = 1, count do items[i] = {key = roll(keys), id = i} end
      local trace = 0
      table.sort(items, function(a, b)
        trace = trace * 31 + a.id * 7 + b.id
        return a.key < b.key
      end)
      local order = 0
      for _, item in ipairs(items) do order = order * 31 + item.id end
      show(count, trace, order)
    end
    for _ = 1, 1000 do
      local items = {}
      for i = 1, roll(20) do items[i] = roll(30) end
      try(table.sort, items, function() return roll(2) == 1 end)
      show(table.unpack(items))
    end
    local pipe = {} -- Lopsided at every split, but all of its items differ.
    for i = 1, 5000 do pipe[i], pipe[10001 - i] = 2 * i, 2 * i + 1 end
    table.sort(pipe)
    show(table.concat(pipe, " "))
"""

PROGRAMS["random"] = r"""
    for _ = 1, 100 do
      show(math.randomseed(roll(1 << 30) - (1 << 29), roll(2) == 1 and roll(1000) or nil))
      for _ = 1, 10 do
        show(math.random(), math.random(0), math.random(roll(1000)), math.random(-5, roll(1 << 30)),
             math.random(math.mininteger, math.maxinteger))
        try(math.random, pick(ODD))
        try(math.random, pick(ODD), pick(ODD))
      end
    end
    try(math.random, 1, 2, 3)
    try(math.randomseed, 1.5)
"""

PROGRAMS["coroutines"] = r"""
    for _ = 1, 400 do
      local threads, wrapped, fuel, body = {}, {}, 40
      local function closer(id)
        return setmetatable({}, {__close = function(_, problem)
          show("close", id, problem)
          if id % 5 == 0 then error("in close " .. id) end
        end})
      end
      local steps = {
        function() threads[#threads + 1] = coroutine.create(body) end,
        function() wrapped[#wrapped + 1] = coroutine.wrap(body) end,
        function() show(coroutine.resume(pick(threads), roll(9), nil)) end,
        function() show(coroutine.resume(pick(threads))) end,
        function() show(pick(wrapped)(roll(9))) end,
        function() show(coroutine.yield(roll(9), nil, "y")) end,
        function() show(coroutine.yield()) end,
        function() try(coroutine.close, pick(threads)) end,
        function() show(coroutine.status(pick(threads)), coroutine.isyieldable()) end,
        function() show(select(2, coroutine.running()), coroutine.running() == threads[1]) end,
        function() try(coroutine.close, (coroutine.running())) end,
        function() show(coroutine.resume(coroutine.running())) end,
        function() error(pick({"text", {}, 7})) end,
        function() try(body) end,
        function() local _ <close> = closer(roll(20)) body() end,
      }
      function body(...)
        show("start", ...)
        for _ = 1, roll(5) do
          fuel = fuel - 1
          if fuel > 0 then pick(steps)() end
        end
        return "done", nil
      end
      steps[1]()
      steps[2]()
      while fuel > 0 do try(body) end
    end
"""

PROGRAMS["math"] = r"""
    local function number()
      if roll(3) == 1 then return pick(ODD) end
      return pick({roll(99) - 50, (roll(1 << 30) - (1 << 29)) / roll(1000), -0.0, 1 / 0, 1e300})
    end
    for _, name in ipairs({"sin", "cos", "sqrt", "deg", "rad", "min", "max"}) do
      try(function() return math[name]() end)
      for _ = 1, 500 do
        local list = table.pack(number(), number(), number())
        try(function() return math[name](table.unpack(list, 1, roll(3))) end)
      end
    end
"""

PROGRAMS["xpcall"] = r"""
    local function note(problem, ...) return "handled " .. tostring(problem) .. select("#", ...) end
    show(xpcall(function(...) return ... end, note, 1, nil, 3, nil))
    show(xpcall(error, note, "plain"))
    show(xpcall(error, note))
    show(xpcall(nil, note))
    show(xpcall(function() error("here") end, function() end))
    show(xpcall(function() error({}) end, function(problem) return problem, 2 end))
    local tries = 0
    show(xpcall(error, function(problem)
      tries = tries + 1
      return tries < 3 and error("again" .. tries, 0) or problem
    end, "first"))
    local step = coroutine.wrap(function()
      show(xpcall(function(a) return coroutine.yield(a, nil) end, note, "a"))
      show(xpcall(function() error(coroutine.yield()) end, note))
      show(xpcall(table.sort, note, {1, 2, 3}, coroutine.yield))
      show(coroutine.yield(table.unpack({}, 1, 300)))
      return "end"
    end)
    for i = 1, 5 do try(step, i, "two") end
    local locked = setmetatable({}, {__metatable = false})
    try(setmetatable, locked, {})
    local t, a, b = {}, {}, {}
    for _, meta in ipairs({a, b, b, false, a}) do
      show(setmetatable(t, meta or nil) == t, getmetatable(t) == a, getmetatable(t) == b)
    end
    show(collectgarbage(), collectgarbage("isrunning"), math.type(collectgarbage("count")),
         type(collectgarbage("step")))
"""

PROGRAMS["load"] = r"""
    local words = {"return ", "x", "1", "+", " ", "..", "'a'", "(", ")", "\n", "...", ",", "=",
                   "error('e')", "--[[", "]]", (" "):rep(250), "\0"}
    x = 5
    local function run(chunk, problem)
      if chunk then try(chunk, "arg") else show((problem:gsub("\nstack traceback.*", ""))) end
    end
    for _ = 1, 3000 do
      local source = (roll(2) == 1 and "return " or "") .. join(words, 5)
      local name, at = pick(table.pack(nil, "=name", "@file.lua", "plain")), 1
      run(load(source, name))
      run(load(source, name, pick({"t", "bt"}), {x = 7}))
      run(load(function()
        local from = at
        at = at + roll(300)
        return source:sub(from, at - 1)
      end, name))
    end
    run(load("return x", "=n", "t", nil))
    run(load(function() return {} end))
    run(load(function() error("in reader") end))
    run(load(function() end))
    run(load(12))
    try(function() load({}) end)
    try(function() load("", {}) end)
"""


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("subject", PROGRAMS)
def test_replaced_functions_behave_as_stock(scene, subject, seed):
    stock = shutil.which("lua5.4")
    assert stock, "lua5.4 is missing: use ./dev test"
    program = PRELUDE.replace("SEED", str(seed)) + textwrap.dedent(PROGRAMS[subject])
    ours = scene.run(program, args=["--time-limit", 10000]).stdout
    done = subprocess.run([stock, "-E", "main.lua"], cwd=scene.folder, capture_output=True)
    assert done.returncode == 0, done.stderr
    # Lua 5.4.4 blames the wrong argument.
    expected = re.sub(r"#1( to '(table\.)?remove' \(position)", r"#2\1",
                      done.stdout.decode(errors="replace")).split("\n")
    assert len(expected) > 10
    for number, (line, wanted) in enumerate(zip(ours.split("\n"), expected)):
        assert line == wanted, f"line {number + 1}, after {expected[max(number - 7, 0):number]}"
    assert len(ours.split("\n")) == len(expected)


def test_what_stock_lua_leaves_to_chance_is_the_same_in_every_run(scene):
    program = """
        print({}, print, next, function() end, coroutine.create(print))
        print(("%s %p %p %p %p"):format({}, {}, "text", type, Vec3(1, 2, 3)))
        local pipe = {}
        for i = 1, 5000 do pipe[i], pipe[10001 - i] = {i, "up"}, {i, "down"} end
        table.sort(pipe, function(a, b) return a[1] < b[1] end)
        for _, item in ipairs(pipe) do print(item[2]) end
        math.randomseed()
        print(math.random(0))
    """
    first = scene.run(program)
    assert first.stdout == scene.run(program).stdout
    assert re.fullmatch(r"(\w+: 0x[0-9a-f]{1,6}\t?){5}", first.lines[0])
