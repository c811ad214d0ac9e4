-- Makes arguments: right ones for a declaration, and hostile ones for any.
local dice = require("dice")
local below, one_in, pick = dice.below, dice.one_in, dice.pick

-- `hints` are the strings of the example of what is being called. calls.lua sets `act`.
local values = { hints = {}, act = nil, may_run_away = false }

-- Rounds differ in temper: one in so many numbers is extreme, and one in so many functions.
local EXTREME_ODDS, EXCESS_ODDS = pick({ 3, 12, 12 }), pick({ 15, 150, 150 })

local NUMBERS = {
  0 / 0, math.huge, -math.huge, 0, -0.0, 1, -1, 2, 255, 360, 0.5, 1e-7, 1e-20, 1e-38, 1e-45, 5e-324,
  1e10, 1e19, -1e19, 1e30, 3.4e38, -3.4e38, 3.5e38, 1.7e308, -1.7e308, 1 << 23, (1 << 31) - 1,
  1 << 31, -(1 << 31), 1 << 32, 1 << 53, math.maxinteger, math.mininteger,
}
local WORDS = {
  "actor", "actor.lua", "actor.lua", "typed.lua", "typed", "fails.lua", "main.lua", "dice",
  "bob.lua", "orbit.lua", "follow.lua", "fly_camera.lua", "data.json", "dot.png", "Act", "Init",
  "Update", "OnDestroy", "a", "b", "a/b", "a/a/a", "cube", "sphere", "none", "default",
  "thing", "thing.template.json", "lamp.template.json",
}
local ODD_STRINGS = {
  "", "\0", "a\0b", "actor.lua\0", "/", "//", ".", "..", "a/", "/a", "%s%n%d", "\27[2J", "\xff\xfe",
  "\u{10FFFF}\u{301}é\n\t", "\xed\xa0\x80", "#", "#12", "#ff00ff", "#ff00ff80", "1", "0x10", "nan",
  "__index", "__gc", "entity", "x:1: y\nstack traceback:", ("x"):rep(1024), ("é"):rep(600),
  ("a/"):rep(2047), ("x"):rep(4092), ("w "):rep(35000),
}

-- What calls have returned, by type. Nothing leaves for being destroyed, ended or removed.
local kept, kinds = {}, {}

function values.keep(value)
  local kind = type(value)
  if kind == "userdata" then
    kind = tostring(value):match("^%w+")
  elseif kind ~= "table" then
    return
  end
  if not kept[kind] then
    kept[kind] = {}
    kinds[#kinds + 1] = kind
  end
  local list = kept[kind]
  list[#list < 12 and #list + 1 or below(12) + 1] = value
end

function values.kept(kind) return pick(kept[kind] or {}) end
function values.word(word) WORDS[#WORDS + 1] = word end

local right = {}

function values.right(field) return (right[field.type] or values.kept)(field.type, field) end

local function fail() error(values.hostile()) end
local function act() values.act(2) end

local BEHAVIOURS = {
  function() end, fail, act, act, act,
  function() return values.hostile(), values.hostile(), values.hostile() end,
  function() return dice.unit(), dice.unit(), dice.unit() end,
  function() return "#ff8800" end,
  function() coroutine.yield(values.hostile()) end,
  function() for _ = 1, 3 do Wait(dice.unit() / 20) act() end end,
  function() Destroy(values.kept("Entity")) end,
  function() values.kept("Timer"):Cancel() end,
  function() collectgarbage("step") act() end,
  function() coroutine.wrap(act)() end,
  function()
    local _ <close> = setmetatable({}, { __close = act })
    Wait(0)
    fail()
  end,
  function() values.last_thread = coroutine.running() Wait(0) act() end,
  function() coroutine.resume(values.last_thread) end,
  function() coroutine.close(values.last_thread) end,
}

-- Goes down through `step` until that is refused, and makes calls on the way back up.
local function dive(step)
  local left = 3
  local function deeper()
    pcall(step, deeper)
    left = left - 1
    if left >= 0 then act() end
  end
  deeper()
end

local hoard = {}

-- These take long, or may end the round's calls early, so they are rare.
local EXCESSES = {
  function() dive(StartTask) end,
  function() dive(pcall) end,
  function() dive(function(deeper) coroutine.wrap(deeper)() end) end,
  function() dive(function(deeper) CreateTexture(1, 1, deeper) end) end,
  function() dive(function(deeper) print(setmetatable({}, { __tostring = deeper })) end) end,
  function() collectgarbage() act() end,
  function() -- Enough to have those that nothing holds swept away.
    for _ = 1, 200 do CreateTexture(1, 1, function() return dice.unit(), dice.unit(), 0 end) end
  end,
  function()
    local holder = one_in(2) and hoard or values.kept("table")
    for _ = 1, 100 do holder[#holder + 1] = ("x"):rep(1 << 20) end
  end,
  function()
    local mine = {}
    for _ = 1, 100 do mine[#mine + 1] = ("x"):rep(1 << 20) act() end
  end,
}

local function run_away()
  while true do pcall(act) end
end

-- It gives up after a while, so that a round ends without the time limit, and replays alike.
right["function"] = function()
  local behaviour, left = pick(BEHAVIOURS), 70
  if one_in(EXCESS_ODDS) then behaviour, left = pick(EXCESSES), 2 end
  if values.may_run_away and one_in(30) then behaviour = run_away end
  return function()
    left = left - 1
    return (left > 0 and behaviour or error)()
  end
end

local function number(field)
  local low, high = field and field.min or -math.huge, field and field.max or math.huge
  if one_in(EXTREME_ODDS) then return one_in(4) and 0 or pick(NUMBERS) end
  if one_in(16) then return one_in(2) and low or high end
  local x = one_in(2) and dice.unit() or dice.unit() * 20 - 10
  return math.max(low, math.min(high, x))
end

function right.number(_, field) return number(field) end
function right.boolean() return one_in(2) end
function right.enum(_, field) return pick(field.choices) end
function right.flags(_, field) return { pick(field.choices), pick(field.choices) } end
function right.any() return values.hostile() end

function right.integer(_, field)
  if one_in(12) then return number(field) end
  return math.tointeger(math.max(field.min or 0, math.min(field.max or 3, below(4))))
end

function right.string()
  return one_in(8) and pick(ODD_STRINGS) or one_in(3) and pick(values.hints) or pick(WORDS)
end

function right.Entity()
  local entity = values.kept("Entity")
  if not (entity and (IsValid(entity) or one_in(6))) then
    entity = one_in(2) and CreateCube(pick({ "a", "b" })) or CreateEntity()
    values.keep(entity)
  end
  return entity
end

function right.Vec3()
  if one_in(16) then return values.kept("Quat") end
  local x, y, z = number(), number(), number()
  return pick({ { x, y, z }, { x = x, y = y, z = z }, { x, x, x }, values.kept("Vec3") })
end

function right.Quat()
  return one_in(4) and { number(), number(), number(), number() } or values.kept("Quat")
end

function right.Color()
  local r, g, b = dice.unit(), dice.unit(), dice.unit()
  return pick({ { r, g, b }, { r = r, g = g, b = b, a = number() }, "#20a0ff",
    values.kept("Color") })
end

function right.Texture() return one_in(2) and values.kept("Texture") or "dot.png" end

local function mostly_right(field, odds)
  if one_in(odds) then return values.hostile() end
  return values.right(field)
end

function right.list(_, field)
  local list, item = {}, field.parts[1]
  for i = 1, item and pick({ 3, 3, 3, 3, 6, 6, 0, 1, 9 }) or 0 do
    list[i] = mostly_right(item, 60)
  end
  return list
end

function right.record(_, field)
  local record = {}
  for _, part in ipairs(field.parts) do
    if not part.optional or one_in(3) then record[part.name] = mostly_right(part, 30) end
  end
  return record
end

local KEYS = { "height", "speed", "target", "tint", "entity", "type", "default", "min", "max",
  "choices", "x", "y", "z", "r", 1, 2, 3, 1 << 40, 0.5, true }

function right.table()
  local made = {}
  for _ = 1, below(3) do made[pick(KEYS)] = one_in(2) and number() or values.hostile() end
  return made
end

local function odd_table()
  local made = right.table()
  local trap = right["function"]()
  local shape = below(6)
  if shape == 0 then
    made[1], made.x, made.default, made[made] = made, made, made, made
  elseif shape == 1 then
    setmetatable(made, { __index = trap, __newindex = trap, __len = trap, __tostring = trap,
      __pairs = trap, __call = trap, __eq = trap, __concat = trap, __name = values.hostile() })
  elseif shape == 2 then
    made.__index = made
    setmetatable(made, made)
  elseif shape == 3 then
    for _ = 1, 250 do made = { made } end
  elseif shape == 4 then
    for bit = 62, 0, -1 do made[1 << bit] = 1 end -- Its length is far above its size.
  else
    setmetatable(made, { __mode = "kv", __metatable = false })
  end
  return made
end

local HOSTILE = {
  function() end, right.boolean, right.table, odd_table, right.Entity, right["function"],
  function() return pick(NUMBERS) end, function() return pick(NUMBERS) end,
  function() return pick(ODD_STRINGS) end, function() return pick(WORDS) end,
  function() return values.kept(pick(kinds)) end, function() return values.kept(pick(kinds)) end,
  function() return { pick(NUMBERS), pick(NUMBERS), pick(NUMBERS) } end,
  function() return pick({ coroutine.create(act), Wait, Destroy, error, coroutine.yield, _G }) end,
}

function values.hostile() return (pick(HOSTILE)()) end

local function add(args, ...)
  for i = 1, select("#", ...) do
    args.n = args.n + 1
    args[args.n] = select(i, ...)
  end
end

-- A packed list of arguments. Half are meant to be right, so that they get past the checks.
function values.arguments(params)
  local args, odds = { n = 0 }, one_in(2) and 1000 or 3
  for _, param in ipairs(params) do
    if param.optional and one_in(3) or odds == 3 and one_in(12) then break end
    for _ = 1, param.variadic and pick({ 1, 2, 3, 9, 17, 40 }) or 1 do
      if #params > 1 and (param.type == "Vec3" or param.type == "Color") and one_in(3) then
        add(args, number(), dice.unit(), number())
      else
        add(args, (mostly_right(param, odds)))
      end
    end
  end
  if odds == 3 and one_in(6) then add(args, values.hostile()) end
  return args
end

return values
