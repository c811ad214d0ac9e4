-- A sun, its planets and their moons, every texture painted by the script.
--
-- Drag to look around and scroll to zoom. Then edit this file and save it while it runs: recolour a
-- planet, give it more moons, or add a planet of your own.
local paint = require("paint")
local shapes = require("shapes")

Environment.skybox = false
Environment.background = "#04050d"
Environment.intensity = 0.25 -- What lights the night sides. Try 0, and 1.
Render.bloom = 0.6 -- The sun's glow. Try 3.
Render.focus, Render.focusRadius = { 0, -1, 0 }, 7.8 -- Else the view would take in the stars too.

local system = CreateEntity("system")

local sun = CreateSphere("sun")
SetParent(sun, system)
SetScale(sun, 3) -- Try 5.
SetColor(sun, "#000000")
SetEmissive(sun, "#ffffff", 5)
SetTexture(sun, paint.mottled("#ff8a1c", "#ffad40", "#ffd480"), "emissive")
SetRotationSpeed(sun, 4)

local sunlight = CreateLight("point", "sunlight")
sunlight.Light.color = "#fff0dc"
sunlight.Light.intensity = 220

---Sets a body circling: it hangs at arm's length from a pivot, and only the pivot turns.
---@param body Entity
---@param centre Entity
---@param distance number
---@param angle number Where it starts, in degrees.
---@param speed number Degrees a second.
local function orbit(body, centre, distance, angle, speed)
  local pivot = CreateEntity()
  SetParent(pivot, centre)
  SetRotation(pivot, 0, angle, 0)
  SetRotationSpeed(pivot, speed)
  SetParent(body, pivot)
  SetPosition(body, distance, 0, 0)
end

---@param p {name: string, distance: number, angle: number, size: number, texture: Texture,
---  moons: integer?, rings: boolean?}
local function planet(p)
  local body = CreateEntity(p.name)
  orbit(body, system, p.distance, p.angle, 160 / p.distance ^ 1.5) -- Kepler's law. Try 1600.
  SetRotation(body, 16, 0, -4)

  local path = shapes.ring(p.distance - 0.02, p.distance + 0.02)
  SetParent(path, system)
  shapes.tint(path, "#8fb4ff28")

  local globe = CreateSphere("globe")
  SetParent(globe, body)
  SetScale(globe, p.size)
  SetTexture(globe, p.texture)
  SetRoughness(globe, 0.7)
  SetRotationSpeed(globe, 25)

  for i = 1, p.moons or 0 do
    local moon = CreateSphere("moon" .. i)
    SetScale(moon, 0.24)
    SetColor(moon, "#cfc8bd")
    SetRoughness(moon, 1)
    orbit(moon, body, p.size / 2 + 0.1 + 0.28 * i, 137 * i, 70 / i)
  end

  if p.rings then
    for i, alpha in ipairs({ 0.25, 0.5, 0.7, 0.55, 0.03, 0.45, 0.3 }) do
      local ring = shapes.ring(p.size * (0.56 + 0.08 * i), p.size * (0.635 + 0.08 * i))
      SetParent(ring, body)
      shapes.tint(ring, { 0.9, 0.78, 0.58, alpha })
    end
  end
end

-- Try `moons = 4` or `rings = true` for Earth, or copy a planet and give it a new name.
planet { name = "mercury", distance = 3.4, angle = 185, size = 0.5,
  texture = paint.mottled("#4d443d", "#8a7d70", "#b5a897") }
planet { name = "earth", distance = 4.9, angle = 25, size = 1.4, moons = 1,
  texture = paint.mottled("#0b2e7a", "#1048a8", "#2484cc", "#3f8f3a", "#b5a56a", "#ffffff") }
planet { name = "mars", distance = 6.3, angle = 235, size = 0.9,
  texture = paint.mottled("#5c2415", "#c2552b", "#e8a066") }
planet { name = "jupiter", distance = 9, angle = 190, size = 2.4, moons = 3,
  texture = paint.banded("#8f4e2c", "#d9a871", "#f5e8d0") }
planet { name = "saturn", distance = 11.2, angle = 62, size = 2.1, rings = true,
  texture = paint.banded("#b8935a", "#e3c88f", "#f5e9c8") }
planet { name = "neptune", distance = 13, angle = 150, size = 1.5, moons = 1,
  texture = paint.banded("#2248c9", "#3f7df0", "#8fc4ff") }

local belt = CreateEntity("asteroids")
SetParent(belt, system)
SetRotationSpeed(belt, 5)
for _ = 1, 900 do -- Try 9000.
  local rock = CreateCube()
  local direction = shapes.randomDirection()
  local place = Vec3(direction.x, 0, direction.z):Normalized() * 7.2
  SetParent(rock, belt)
  SetTransform(rock, place + shapes.randomDirection() * 0.3 * math.random(), direction * 180,
    0.015 + 0.06 * math.random() ^ 4)
  SetColor(rock, "#a8988a")
end

local comet = CreateEntity("comet")
SetParent(comet, system)
AttachScript(comet, "comet.lua", { period = 40 }) -- Seconds for one orbit. Try 5.

local positions, colors = {}, {}
for i = 1, 8000 do
  local light, warmth = 0.2 + 0.8 * math.random() ^ 3, 0.3 * math.random()
  positions[i] = shapes.randomDirection() * 500
  colors[i] = Color(0.7 + warmth, 0.85, 1 - warmth) * light
end
CreatePoints({ positions = positions, colors = colors, size = 1.6 }, "stars")
