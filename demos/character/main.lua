-- A skinned glTF character that cross-fades between its clips, and blinks.
--
-- Try editing, and save:
--   FADE to 0, and it snaps from clip to clip; to 1.5, and it melts from one into the next.
--   TEMPO to 0.25 for slow motion, in which each fade can be studied.
--   HEAD to 1.4. A joint is an entity like any other.
local planet = require("planet")
local tween = require("tween")
local ui = require("ui")

local FADE = 0.35 -- Seconds from one clip to the next.
local TEMPO = 1
local HEAD = 1

-- The show, in order. `pace` is in metres a second, and matches the clip's stride.
local ACTS = {
  { name = "Wave", seconds = 2.8, pace = 0, smile = 1 },
  { name = "Walk", seconds = 3.6, pace = 0.5, smile = 0 },
  { name = "Run", seconds = 3.4, pace = 1.6, smile = 0.7 },
  { name = "Jump", seconds = 0.9, pace = 1, smile = 1, once = true },
  { name = "Idle", seconds = 4, pace = 0, smile = 0 },
  { name = "Dance", seconds = 3.8, pace = 0, smile = 1 },
}

local panda = CreateModel("models/panda.glb", "panda")
local face = assert(panda:Find("face"))
assert(panda:Find("head")):SetScale(HEAD)
SetTimeScale(TEMPO)
Render.focus, Render.focusRadius = { 0, 0.62, 0 }, 0.72

local current, left, pace, smile = 1, 0, 0, 1

---@param index integer
---@param seconds number How long until the show goes on by itself.
---@param fade number
local function play(index, seconds, fade)
  local act = ACTS[index]
  current, left = index, act.once and act.seconds or seconds
  panda:PlayAnimation(act.name, { fade = fade, loop = not act.once, time = act.once and 0 })
end

play(1, ACTS[1].seconds, 0)

-- The eyes and the mouth are morph targets, which go on whatever clip is playing.
Every(2.6, function()
  tween.run(0.24, function(t) face:SetMorphWeight("blink", math.sin(t * math.pi)) end)
end)

---@param key Key
---@param isDown boolean
function OnKey(key, isDown)
  local index = key == "space" and 4 or math.tointeger(tonumber(key))
  if isDown and index and ACTS[index] then
    play(index, 12, FADE)
  end
end

---@param dt number
function Update(dt)
  left = left - dt
  if left <= 0 then
    local following = current % #ACTS + 1
    play(following, ACTS[following].seconds, FADE)
  end

  -- The panda stays where it is, and the planet turns under its feet. At rest, it faces us.
  local blend = math.min(1, 2.5 * dt / math.max(FADE, 0.01))
  pace = pace + (ACTS[current].pace - pace) * blend
  smile = smile + (ACTS[current].smile - smile) * blend
  planet.roll(pace * dt)
  panda:SetRotation(0, planet.HEADING - 24 * math.max(0, 1 - pace / 0.5), 0)
  face:SetMorphWeight("smile", smile)

  local size = select(2, GetWindowSize()) / 28
  for i, act in ipairs(ACTS) do
    local style = { keys = false, color = i == current and "#c2410c" or nil }
    if ui.button(i .. "  " .. act.name, size, (1.8 * i - 0.8) * size, 5 * size, 1.55 * size,
      style) then
      play(i, 12, FADE)
    end
  end
end
