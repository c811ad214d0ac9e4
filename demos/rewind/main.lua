-- A one-key game: stack a tower to the stars, and rewind time when it falls.
--
-- Nothing here records or restores anything. Every scene has a timeline: Shift+F6 goes back, F6
-- goes back one frame, and F9 plays on from there with your own hands.
--
-- Try editing, and save:
--   SPEED to 0.5, and the sliding floor slows down where it is.
--   GRACE to 1, and near misses count as perfect.
--   Miss, rewind, set GRACE to 9 and press F5: the same key press replays, and now it lands.
local city = require("city")
local hud = require("hud")

local SPEED = 1.25 -- Radians of its swing a second, at the first floor.
local GRACE = 0.25 -- Metres by which a drop may be off, and still be perfect.
local GOAL = 20 -- Floors.
local REACH = 4.2 -- Metres that a floor swings to either side.

-- luacheck: globals Game
---@class Game
---@field isLost boolean?
Game = {
  floors = 0,
  streak = 0, -- Of perfect drops.
  swing = -2, -- Radians.
  axis = Vec3(1, 0, 0), -- What the floor slides along.
  offset = 0, -- How far along it the floor is from the tower.
  top = Vec3(0, 0, 0), -- The middle of the last floor laid.
  size = Vec3(3, 1, 3),
  slider = city.floor(Vec3(0, 1, 0), Vec3(3, 1, 3)),
}

local function slide()
  Game.offset = REACH * math.sin(Game.swing)
  Game.slider:SetPosition(Game.top + Vec3(0, 1, 0) + Game.axis * Game.offset)
end

slide()

local function drop()
  local axis, offset = Game.axis, Game.offset
  local width, off = Game.size:Dot(axis), math.abs(offset)
  local place = Game.top + Vec3(0, 1, 0)

  if off <= GRACE then -- A perfect drop wins some width back.
    Game.streak = Game.streak + 1
    Game.size = Game.size + axis * math.min(0.15, 3 - width)
    city.ripple(place, Game.size)
  elseif off < width then -- What hangs over is cut off.
    local outward = axis * (offset / off)
    city.toss(city.floor(place + (outward * width + axis * offset) / 2,
      Game.size + axis * (off - width)), outward)
    Game.streak, Game.size, place = 0, Game.size - axis * off, place + axis * offset / 2
  else
    Game.isLost = true
    city.shatter(place.y)
    return
  end

  city.fit(Game.slider, place, Game.size)
  Game.floors, Game.top = Game.floors + 1, place
  Game.axis, Game.swing = Vec3(axis.z, 0, axis.x), -math.pi / 2
  if Game.floors < GOAL then
    Game.slider = city.floor(place + Vec3(0, 1, 0), Game.size)
    slide()
  else
    Game.slider = nil
    city.crown(place, Game.size, "#ffc857")
  end
end

---@param key Key
---@param isDown boolean
function OnKey(key, isDown)
  if isDown and key == "space" and Game.slider and not Game.isLost then
    drop()
  elseif isDown and key == "enter" then
    Restart()
  end
end

---@param dt number
function Update(dt)
  if Game.slider and not Game.isLost then
    Game.swing = Game.swing + SPEED * (1 + 0.02 * Game.floors) * dt
    slide()
  end
  city.update(dt, Game.top, Game.floors / GOAL)
  hud.draw(Game, GOAL)
end
