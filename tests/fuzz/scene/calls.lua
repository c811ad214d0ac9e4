-- Makes calls to the targets that fuzz.c found among the declarations.
-- luacheck: read_globals FuzzTargets FuzzTrace FuzzCount
local dice, values = require("dice"), require("values")
local one_in, pick = dice.one_in, dice.pick

local CALLS_A_FRAME = 150
local calls = {}
local targets, callbacks = {}, {}
local is_tracing = FuzzTrace()

for number, target in ipairs(FuzzTargets()) do
  target.number, target.hints = number, {}
  for word in target.example:gmatch('"([^"\n]*)"') do table.insert(target.hints, word) end
  if target.kind == "component" then values.word(target.owner) end
  table.insert(target.kind == "callback" and callbacks or targets, target)
end

local OPERATORS = {
  __add = function(a, b) return a + b end, __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end, __div = function(a, b) return a / b end,
  __mod = function(a, b) return a % b end, __pow = function(a, b) return a ^ b end,
  __idiv = function(a, b) return a // b end, __concat = function(a, b) return a .. b end,
  __eq = function(a, b) return a == b end, __lt = function(a, b) return a < b end,
  __le = function(a, b) return a <= b end, __unm = function(a) return -a end,
  __len = function(a) return #a end, __call = function(a, ...) return a(...) end,
  __tostring = tostring,
}

-- Reads a field and mostly writes it too; now and then, under a wrong key.
local function touch(holder, name, value)
  if one_in(20) then name = values.hostile() end
  if not one_in(5) then holder[name] = value end
  return holder[name], holder
end

-- How each kind of target is called.
local use = {}

use["function"] = function(target, ...)
  local first = ...
  if type(first) == "userdata" and one_in(4) then return first[target.name](...) end
  return _G[target.name](...)
end

function use.method(target, first, ...)
  local own = values.kept(target.owner)
  if type(first) == "table" and not one_in(4) then first = own end
  return (OPERATORS[target.name] or own[target.name])(first, ...)
end

function use.component(target, value)
  local holder = one_in(3) and values.kept(target.owner)
  if not holder then
    local entity = values.right({ type = "Entity" })
    holder = entity[target.owner] or AddComponent(entity, target.owner)
  end
  return touch(holder, target.name, value)
end

function use.field(target, value) return touch(values.kept(target.owner), target.name, value) end
function use.setting(target, value) return touch(_G[target.owner], target.name, value) end
function use.variable(target, value) return touch(_G, target.name, value) end

local function trace(target, args)
  local words = {}
  for i = 1, args.n do
    local is_plain = type(args[i]) ~= "table" and type(args[i]) ~= "function"
    words[i] = is_plain and ("%q"):format(tostring(args[i]):sub(1, 40)) or type(args[i])
  end
  FuzzTrace(("frame %d: %s %s %s(%s)"):format(GetFrame(), target.kind, target.owner, target.name,
    table.concat(words, ", ")))
end

-- These wipe out what the other calls have built up, so they are made less often.
local RARE = { ClearScene = true, Restart = true, Quit = true }

local function call_one()
  local target = pick(targets)
  while RARE[target.name] and not one_in(12) do target = pick(targets) end
  values.hints = target.hints
  local args = values.arguments(target.params)
  if is_tracing then trace(target, args) end
  local ok, a, b, c = pcall(use[target.kind], target, table.unpack(args, 1, args.n))
  FuzzCount(target.number, ok)
  if ok then
    for _, result in ipairs({ a, b, c }) do values.keep(result) end
  end
end

-- What no declaration lists: Lua's own library, and operators and keys that may not exist.
local library, operators = { load, pairs, rawequal, select, tonumber, tostring, xpcall }, {}
for _, functions in ipairs({ string, table, math, utf8, coroutine }) do
  for _, value in pairs(functions) do
    if type(value) == "function" then table.insert(library, value) end
  end
end
for _, operator in pairs(OPERATORS) do table.insert(operators, operator) end

local function call_undeclared()
  local a, b = values.kept(pick({ "Vec3", "Quat", "Color", "Entity" })), values.hostile()
  pcall(pick(operators), a, one_in(3) and a or b)
  pcall(touch, a, pick({ "Material", "SetColor", "color", "x" }), b)
  for _ = 1, values.may_run_away and 8 or 0 do -- Only the time limit ends some of these.
    pcall(pick(library), values.hostile(), values.hostile(), values.hostile(), values.hostile())
    pcall(pick(library), values.hostile(), values.hostile())
  end
end

-- Calls that make calls share one allowance a frame, so that it ends.
local frame, left = -1, 0

function values.act(count)
  if GetFrame() ~= frame then frame, left = GetFrame(), CALLS_A_FRAME end
  for _ = 1, count do
    if left == 0 then return end
    left = left - 1
    pcall(one_in(20) and call_undeclared or call_one) -- Making its arguments may run out of memory.
  end
end

-- Gives a file every declared callback, and Act for Send. An entity script's sometimes go wrong.
function calls.define_callbacks(globals, is_entity_script)
  local function callback(self)
    values.act(2)
    if not is_entity_script then return end
    local mischief = values.right({ type = "function" })
    if one_in(6) then values.keep(StartTask(mischief)) end
    if one_in(20) then SetParent(self.entity, nil) end
    if one_in(20) then Destroy(self.entity) end
    if one_in(20) then DetachScript(self.entity, "actor") end
    if one_in(8) then return mischief() end
  end
  globals.Act = callback
  for _, target in ipairs(callbacks) do globals[target.name] = callback end
end

return calls
