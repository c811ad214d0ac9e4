-- One base Monster, and three kinds that each override a part of it.
--
-- Click a monster. Then change monster.lua while it runs, and every kind changes; or copy
-- slime.lua, and make a kind of your own.
local noise = require("noise")

Environment.skybox = false
Environment.background = "#161430"
Environment.intensity = 0.35

local moon = CreateLight("directional", "moon")
SetRotation(moon, -45, -30, 0)
moon.Light.color, moon.Light.intensity = "#ffe6cc", 2.2
moon.Light.shadows = true

---@param shape Entity
---@param position Vec3
---@param scale Vec3|number
---@param color Color|string
---@return Entity shape
local function prop(shape, position, scale, color)
  SetTransform(shape, position, { 0, 0, 0 }, scale)
  SetColor(shape, color)
  SetRoughness(shape, 0.9)
  return shape
end

local grass = prop(CreateCylinder("grass"), Vec3(0, -0.15, 0), Vec3(13, 0.3, 13), "#ffffff")
SetTexture(grass, CreateTexture(128, 128, function(x, y)
  return Color("#1f5558"):Lerp("#3f8a62", 0.5 + noise.fractal(x / 14, y / 14, 0, 3) * 0.9)
end))
prop(CreateCylinder("soil"), Vec3(0, -0.7, 0), Vec3(12.6, 0.8, 12.6), "#453450")

local random = Random(3)
for angle = -15, 195, 15 do -- Behind the clearing, so that they hide nobody.
  local place = QuatFromEuler(0, angle, 0) * Vec3(random:Range(5.3, 6), 0, 0)
  local size = random:Range(0.75, 1.3)
  local color = Color("#1d5a6a"):Lerp("#4a4a9a", random:Float())
  prop(CreateCylinder(), place + Vec3(0, 0.25, 0), Vec3(0.22, 0.5, 0.22), "#453040")
  for tier = 0, 2 do
    prop(CreateCone(), place + Vec3(0, 0.85 + 0.55 * tier, 0) * size,
      Vec3(1.3 - 0.3 * tier, 1.1, 1.3 - 0.3 * tier) * size, color)
  end
end

for _ = 1, 36 do
  local place = QuatFromEuler(0, random:Range(0, 360), 0) * Vec3(random:Range(4.9, 6.2), 0, 0)
  local size, color = random:Range(0.18, 0.42), random:Pick({ "#ff6fae", "#ffb347", "#6fe3ff" })
  prop(CreateCylinder(), place + Vec3(0, size / 2, 0), Vec3(0.3, 1, 0.3) * size, "#e8e0d0")
  local cap = prop(CreateSphere(), place + Vec3(0, size, 0), Vec3(1.1, 0.55, 1.1) * size, color)
  SetEmissive(cap, color, 0.6)
end

local herd = CreateEntity("herd")

---@param kind string
---@param x number
---@param z number
---@param properties table?
local function monster(kind, x, z, properties)
  local entity = CreateEntity(kind)
  SetParent(entity, herd)
  SetTransform(entity, { x, 0, z }, { 0, 180 - 6 * x, 0 })
  AttachScript(entity, kind .. ".lua", properties)
end

monster("cyclops", 0, -0.5)
monster("cyclops", 3.2, -1.8, { color = "#9a62e8", speed = 0.5 })
monster("slime", -1.7, 1.8)
monster("slime", 1.4, 2.4, { color = "#ffd23c" })
monster("slime", 3.5, 1, { color = "#ff78b4", speed = 2.4 })
monster("ghost", -3.5, 0)
monster("ghost", -1.8, -2.4)

local camera = CreateCamera("camera")
camera.Camera.fov = 36
SetPosition(camera, 0, 5.5, 13)
LookAt(camera, 0, 0.3, 0)

function Update()
  DrawText("Click a monster", 20, 16, { color = "#c8c4f0" })
end
