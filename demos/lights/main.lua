-- Four hundred fireflies, each a real light, pour out of a porcelain lotus.
--
-- Drag to look around. Wherever it says TRY, make the edit and save.
require("pond") -- The flowers, leaves and water. All are white or grey until a light comes near.

local COUNT = 400 -- TRY 40 to follow single lights, or 2000.
local RANGE = 2.4 -- Metres. A pixel pays only for lights in range. TRY 1.2 for small pools.
local TWIST = 5.5 -- TRY 0 for straight spokes, or 14 for a tight spiral.
local LIFETIME = 70 -- Seconds from the flower to the edge of the pond. TRY 10.
local NEWBORN = Color("#ffb850")
-- There is one arm of the spiral for each. TRY keeping only the first two.
local COLORS = { "#ffa030", "#ff5a38", "#ff3888", "#9050ff", "#28b0ff" }

local moon = CreateLight("directional", "moon")
SetRotation(moon, -35, 55, 0)
moon.Light.color = "#6058ff"
moon.Light.intensity = 0.9 -- TRY 0: then the fireflies light everything that you see.

Environment.map = "none"
Environment.background = "#080c24"
Environment.fogColor, Environment.fogDensity = Environment.background, 0.012
Render.bloom = 0.6 -- The glow. TRY 0, and 2.
Render.focus, Render.focusRadius = { 0, 0.8, 0 }, 4.9

---@type {entity: Entity, age: number, arm: integer, stray: Vec3, size: number}[]
local fireflies = {}
local random = Random(1)
for i = 1, COUNT do
  local entity = CreateSphere()
  AddComponent(entity, "Light") -- A point light, which goes wherever its entity does.
  entity.Material.color, entity.Material.specular = "#000000", 0 -- It only glows.
  fireflies[i] = {
    entity = entity,
    age = i / COUNT, -- From 0 in the flower to 1 at the edge.
    arm = i % #COLORS + 1,
    stray = random:Direction() * random:Float(),
    size = random:Range(0.5, 1.2),
  }
end

---@param dt number
function Update(dt)
  for i, fly in ipairs(fireflies) do
    fly.age = (fly.age + dt / LIFETIME) % 1

    -- Up out of the flower, over its petals, and away across the water.
    local radius = 20 * fly.age ^ 1.15
    local angle = 2 * math.pi * fly.arm / #COLORS + TWIST * fly.age ^ 0.7
    local height = 0.6 + (1.6 + 0.9 * radius ^ 0.6) / (1 + (radius / 4.6) ^ 6)
    local place = Vec3(radius * math.cos(angle), height, radius * math.sin(angle))
    local flutter = QuatFromAxis({ 0, 1, 0 }, 25 * GetTime() + i) * fly.stray
    SetPosition(fly.entity, place + Vec3(flutter.x, 0.35 * height * flutter.y, flutter.z) * 1.2)

    -- Each fades in, takes on the colour of its arm, and fades out.
    local glow = fly.size * math.min(1, 35 * fly.age, 8 * (1 - fly.age))
    local color = NEWBORN:Lerp(COLORS[fly.arm], math.min(1, radius / 3.5))
    SetScale(fly.entity, 0.11 * glow)
    SetEmissive(fly.entity, color, 10)
    local light = fly.entity.Light
    light.color, light.intensity, light.range = color, 2.5 * glow, RANGE
  end
end

Update(0) -- So that all are in place before the first frame.
