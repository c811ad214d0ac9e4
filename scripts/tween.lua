-- Changes values smoothly. A tween is a task: it can be cancelled, and it ends with its script.
--
--   tween.to(cube.Transform, { position = { 0, 2, 0 } }, 0.5, "outBack")
--   tween.run(2, function(t) cube:SetRoughness(t) end)
local tween = {}

-- The time by the running task's clock, which may be unscaled. A copy of this file gets no `...`.
local engine = ...
local now = engine and engine.taskTime or GetTime

---Maps the fraction of the time gone to the fraction of the way gone. A name is "linear", or "in",
---"out" or "inOut" followed by Quad, Cubic, Sine, Expo, Back, Elastic or Bounce.
---@alias Easing string|fun(t: number): number

---@type table<string, fun(t: number): number>
tween.easings = { linear = function(t) return t end }

-- Each curve starts slowly. Its "out" and "inOut" forms are reflections of it.
---@type table<string, fun(t: number): number>
local curves = {
  Quad = function(t) return t * t end,
  Cubic = function(t) return t * t * t end,
  Sine = function(t) return 1 - math.cos(t * math.pi / 2) end,
  Expo = function(t) return (1024 ^ t - 1) / 1023 end,
  Back = function(t) return t * t * (2.7 * t - 1.7) end,
  Elastic = function(t) return (1024 ^ t - 1) / 1023 * math.cos((1 - t) * 6.5 * math.pi) end,
  -- Arcs of a ball that loses half its speed at each bounce, played backwards.
  Bounce = function(t)
    local left, width = t * 2.75, 0.25
    while left > width and width < 2 do
      left, width = left - width, width * 2
    end
    return left * (width - left)
  end,
}

for name, curve in pairs(curves) do
  tween.easings["in" .. name] = curve
  tween.easings["out" .. name] = function(t) return 1 - curve(1 - t) end
  tween.easings["inOut" .. name] = function(t)
    return t < 0.5 and curve(2 * t) / 2 or 1 - curve(2 - 2 * t) / 2
  end
end

---Blames the caller of the public function.
---@param ok any
---@param what string
---@param wanted string
---@param got any
local function expect(ok, what, wanted, got)
  if not ok then
    local shown = type(got) == "string" and '"' .. got .. '"' or tostring(got)
    error(("%s: expected %s, got %s"):format(what, wanted, type(got) == "table" and "a table"
      or shown), 3)
  end
end

local SECONDS, FUNCTION = "a number, 0 or more", "a function"
local EASING = 'a function, "linear", or "in", "out" or "inOut" followed by Quad, Cubic, Sine, '
  .. "Expo, Back, Elastic or Bounce"

---@param easing Easing?
---@return (fun(t: number): number)?
local function find(easing)
  return type(easing) == "function" and easing or tween.easings[easing or "inOutQuad"]
end

---A table is the options, wherever it comes last.
---@param easing any
---@param done any
---@param options any
---@return any easing, any done, any options
local function take_options(easing, done, options)
  if type(easing) == "table" and done == nil and options == nil then
    return nil, nil, easing
  elseif type(done) == "table" and options == nil then
    return easing, nil, done
  end
  return easing, done, options
end

---@param seconds number
---@param ease fun(t: number): number
---@param step fun(t: number): boolean? Returns true to give up.
---@param done function?
---@param options TimerOptions?
---@return Timer
local function start(seconds, ease, step, done, options)
  return StartTask(function()
    local began = now()
    local first = GetFrame() ---@type integer?
    while now() - began < seconds - 1e-7 do -- A rounding error must not add a frame.
      if step(ease((now() - began) / seconds)) then
        return
      end
      Wait()
      if first and GetFrame() > first + 1 then -- A save has added it to a scene that was running.
        began = now()
      end
      first = nil
    end
    if not step(1) and done then
      done()
    end
  end, options)
end

---Calls `step` now with 0, then every frame, and lastly with exactly 1.
---@param seconds number
---@param step fun(t: number)
---@param easing Easing? "inOutQuad" if absent.
---@param done function? Called at the end, unless it was cancelled. It may Wait.
---@param options TimerOptions? It may come in place of the easing, or of `done`.
---@return Timer
---@overload fun(seconds: number, step: fun(t: number), options: TimerOptions): Timer
---@overload fun(seconds: number, step: function, easing: Easing, options: TimerOptions): Timer
function tween.run(seconds, step, easing, done, options)
  easing, done, options = take_options(easing, done, options)
  local ease = find(easing)
  expect(math.type(seconds) and seconds >= 0, "tween.run: argument 1 (seconds)", SECONDS, seconds)
  expect(type(step) == "function", "tween.run: argument 2 (step)", FUNCTION, step)
  expect(ease, "tween.run: argument 3 (easing)", EASING, easing)
  expect(not done or type(done) == "function", "tween.run: argument 4 (done)", FUNCTION, done)
  return start(seconds, ease --[[@as function]], function(t) step(t) end, done, options)
end

---@param target any
---@param key any
---@return any
local function read(target, key)
  return target[key]
end

---@param target any
---@param key any
---@param value any
local function write(target, key, value)
  target[key] = value
end

---Blames the caller of tween.to if the action fails.
---@param action function
---@param ... any
---@return any
local function attempt(action, ...)
  local ok, result = pcall(action, ...)
  if not ok then
    error("tween.to: " .. tostring(result):gsub("^.-:%d+: ", ""), 3)
  end
  return result
end

---@param from any
---@param to any
---@param t number
---@return any
local function blend(from, to, t)
  if type(from) == "number" then
    return t == 1 and to or from + (to - from) * t
  end
  -- Some easings overshoot, which would take a colour out of its range.
  return from:Lerp(to, getmetatable(from) == "Color" and math.max(0, math.min(t, 1)) or t)
end

---Moves fields from their present values to the goals. It stops if their entity is destroyed.
---@param target any A table, or a component such as `cube.Transform`.
---@param goals table<string, any> For fields that hold a number, a Vec3, a Quat or a Color.
---@param seconds number
---@param easing Easing? "inOutQuad" if absent.
---@param done function? Called at the end, unless it was cancelled or stopped. It may Wait.
---@param options TimerOptions? It may come in place of the easing, or of `done`.
---@return Timer
---@overload fun(target: any, goals: table, seconds: number, options: TimerOptions): Timer
---@overload fun(target, goals, seconds: number, easing: Easing, options: TimerOptions): Timer
function tween.to(target, goals, seconds, easing, done, options)
  easing, done, options = take_options(easing, done, options)
  local ease, from, to = find(easing), {}, {}
  expect(type(target) == "table" or type(target) == "userdata", "tween.to: argument 1 (target)",
    "a table or a component", target)
  expect(type(goals) == "table", "tween.to: argument 2 (goals)", "a table", goals)
  expect(math.type(seconds) and seconds >= 0, "tween.to: argument 3 (seconds)", SECONDS, seconds)
  expect(ease, "tween.to: argument 4 (easing)", EASING, easing)
  expect(not done or type(done) == "function", "tween.to: argument 5 (done)", FUNCTION, done)
  for key, goal in pairs(goals) do
    local what = ("tween.to: field '%s'"):format(key)
    local value = attempt(read, target, key)
    local kind = type(value) == "number" and "number" or getmetatable(value)
    expect(kind == "number" or kind == "Vec3" or kind == "Quat" or kind == "Color", what,
      "it to hold a number, a Vec3, a Quat or a Color", value)
    from[key] = value
    to[key] = kind == "Vec3" and type(goal) == "number" and Vec3(goal, goal, goal) or goal
    expect(pcall(blend, value, to[key], 0), what, "a " .. kind .. " as its goal", goal)
    -- A goal that the field refuses is the caller's mistake, so it is tried now.
    attempt(write, target, key, blend(value, to[key], 1))
    target[key] = value
  end
  return start(seconds, ease --[[@as function]], function(t)
    for key, value in pairs(from) do
      if not pcall(read, target, key) then
        return true
      end
      target[key] = blend(value, to[key], t)
    end
  end, done, options)
end

return tween
