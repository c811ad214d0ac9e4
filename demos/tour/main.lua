-- A still life that teaches the 17 basic calls, one step at a time.
--
-- Read it from the top while it runs. Wherever it says TRY, make the edit and save.
require("studio") -- The lamps, the floor and the screen behind.

-- 1. CreateCube makes an entity, which the other calls take first. +Y is up, and units are metres.
local plinth = CreateCube("plinth")
SetScale(plinth, 1.2, 1, 1.2) -- Width, height and depth.
SetPosition(plinth, 0, 0.5, 0) -- Of its middle, so this stands it on the floor.
SetColor(plinth, "#f4e6d4") -- TRY "#c8372d": it turns red, and everything else carries on.

-- 2. CreateMonkey makes a monkey. Two numbers from 0 to 1 give any surface its finish.
local monkey = CreateMonkey("monkey")
SetPosition(monkey, 0, 1.68, 0)
SetScale(monkey, 1.5) -- One number scales it evenly.
SetRotation(monkey, -20, 18, 0) -- Degrees about X, Y and Z. TRY 60 for 18: it turns its head.
SetColor(monkey, "#ffd284")
SetMetallic(monkey, 1) -- TRY 0: the gold becomes plastic.
SetRoughness(monkey, 0.33) -- TRY 0.15 to polish it, or 0.7 to dull it.

-- 3. CreateSphere makes a ball. CreateTexture paints a picture, and SetTexture wraps it round.
local stripes = CreateTexture(512, 1, function(x) -- Asked for the colour of each pixel.
  return x // 32 % 2 == 0 and "#fff4e2" or "#d23c28" -- TRY 8 for 32: four times the stripes.
end)
local ball = CreateSphere("ball")
SetTexture(ball, stripes)
SetRoughness(ball, 0.2)

-- 4. SetTransform sets position, rotation and scale at once. SetRotationSpeed keeps it turning.
SetTransform(ball, { 1.55, 0.55, -0.8 }, { 25, 0, -25 }, 1.1)
SetRotationSpeed(ball, 15) -- Degrees a second. TRY -200.

-- 5. SetRotationAxis chooses what it turns about: here a diagonal, so that it spins on its corner.
local top = CreateCube("top")
SetTransform(top, { -1.1, 0.62, 1.35 }, { -35.3, -35, 45 }, 0.72)
SetTexture(top, CreateTexture(64, 64, function(x, y) -- Squares within squares.
  return math.max(math.abs(x - 31.5), math.abs(y - 31.5)) // 6.4 % 2 == 0 and "#1d4494" or "#fff4e2"
end))
SetRoughness(top, 0.25)
SetRotationSpeed(top, 40)
SetRotationAxis(top, 1, 1, 1) -- TRY 1, 0, 0: it tumbles.

-- 6. SetParent makes a child, which is placed, turned and scaled along with its parent.
local moon = CreateSphere("moon")
SetTransform(moon, { 0, 2.72, 0 }, { 2, 0, -14 }, 0.3) -- TRY 0.6 for 0.3: the pearls grow too.
SetColor(moon, "#d23c28")
SetRoughness(moon, 0.2)
SetRotationSpeed(moon, 20) -- Only the parent is told to turn.

local PEARLS = 20 -- TRY 7.
for i = 1, PEARLS do
  local pearl, angle = CreateSphere(), 2 * math.pi * i / PEARLS
  SetParent(pearl, moon)
  SetPosition(pearl, 2 * math.cos(angle), 0, 2 * math.sin(angle))
  SetScale(pearl, 0.4)
  SetRoughness(pearl, 0.15)
end

-- 7. It is all plain Lua, so a loop makes a row. These go from glossy to matt as they shrink.
for i = 1, 5 do
  local bead, size = CreateSphere(), 0.7 * 0.78 ^ i
  local angle = 1.6 * 0.78 ^ i
  SetPosition(bead, 2 * math.cos(angle), size / 2, 2 * math.sin(angle))
  SetScale(bead, size)
  SetColor(bead, "#ffe6d8")
  SetMetallic(bead, 1)
  SetRoughness(bead, 0.1 + 0.1 * i)
end

-- 8. printStuff writes to the terminal, now and after each save.
printStuff("The still life has " .. GetEntityCount() .. " entities. Press C to clear them away.")

-- 9. ClearScene destroys every entity. The script goes on, so it can start again.
---@param key Key
---@param isDown boolean
function OnKey(key, isDown)
  if key == "c" and isDown then
    ClearScene()
    After(1, Restart)
  end
end
