-- The stage: a clearing under the moon, with toadstools for lamps.
--
-- Try editing: the colours in CAPS, and the toadstools and their light change together.
local CAPS = { "#ff5fa2", "#ffa63c", "#4fd8ff" }

Environment.map, Environment.ambient = "none", 0.16
Environment.background = "#1b2f5e"

local moon = CreateLight("directional", "moonlight")
SetRotation(moon, -24, 160, 0)
moon.Light.color, moon.Light.intensity = "#8fb8ff", 4

local lamp = CreateLight("spot", "lamp")
SetPosition(lamp, -5, 10, 11)
LookAt(lamp, 0, 0, 0)
lamp.Light.color, lamp.Light.intensity, lamp.Light.shadows = "#ffe2c0", 640, true
lamp.Light.innerAngle, lamp.Light.outerAngle = 9, 25

---@param shape Entity
---@param position Vec3
---@param scale Vec3|number
---@param color Color|string
---@return Entity shape
local function prop(shape, position, scale, color)
  SetTransform(shape, position, { 0, 0, 0 }, scale)
  shape.Material.color, shape.Material.roughness, shape.Material.specular = color, 1, 0
  shape.Mesh.shadows = {}
  return shape
end

---@param position Vec3
---@param size number
---@param color string With an alpha, for its strength.
---@return Entity
local function halo(position, size, color)
  local ball = prop(CreateSphere(), position, size, color)
  ball.Material.shader, ball.Material.unlit, ball.Material.alphaMode = "halo.glsl", true, "blend"
  return ball
end

prop(CreateSphere("moon"), Vec3(7, 7, -58), 10.5, "#fff6d8").Material.unlit = true
halo(Vec3(7, 7, -58), 30, "#a8d0ff70")
local grass = prop(CreateSphere("grass"), Vec3(0, -0.2, 0), Vec3(30, 0.4, 19), "#ffffff")
grass.Material.shader, grass.Mesh.shadows = "moss.glsl", { "receive" }

local random = Random(3)

local stars, scatter = {}, Random(5)
for i = 1, 260 do stars[i] = Vec3(scatter:Range(-60, 60), scatter:Range(0, 26), -80) end
CreatePoints({ positions = stars, size = 2 }, "stars"):SetColor("#c8d4f8")
for x = -24, 24, 0.9 do -- The far edge of the wood.
  local size = scatter:Range(2.2, 3.6)
  prop(CreateCone(), Vec3(x, size / 2 - 2.6, scatter:Range(-30, -22)), Vec3(2, size, 2),
    "#1c4270").Material.unlit = true
end
prop(CreatePlane(), Vec3(0, -2.4, -30), Vec3(60, 1, 40), "#1c4270").Material.unlit = true

for x = -13, 13, 1.3 do -- Pines, which part for the moon.
  local place = Vec3(x, -0.25, -8.6 + 0.022 * x * x + random:Range(-1, 1))
  local size = random:Range(0.8, 1.1) * (0.55 + 0.024 * math.min(60, (x - 2) ^ 2))
  local color = Color("#1d5a6a"):Lerp("#39408a", random:Float())
  for tier = 0, 3 do
    local width = 1.5 - 0.3 * tier
    prop(CreateCone(), place + Vec3(0, 0.55 + 0.55 * tier, 0) * size,
      Vec3(width, 1.1, width) * size, color):SetEmissive("#101c40")
  end
end

---@param place Vec3
---@param size number
---@param color string
local function toadstool(place, size, color)
  local root = CreateEntity()
  SetTransform(root, place, { random:Range(-8, 8), 0, 2 * place.x + random:Range(-8, 8) }, size)
  local stalk = prop(CreateSphere(), Vec3(0, 0.35, 0), Vec3(0.22, 1.3, 0.22), "#e8d8d0")
  local cap = prop(CreateSphere(), Vec3(0, 0.95, 0), Vec3(1, 0.48, 1), color)
  cap.Material.shader = "cap.glsl"
  SetEmissive(stalk, color, 0.2)
  SetParent(stalk, root)
  SetParent(cap, root)
end

for i, place in ipairs({ Vec3(-5.8, 0, -1), Vec3(5.9, 0, -0.6), Vec3(-4.4, 0, -4.6),
  Vec3(4.3, 0, 3.6), Vec3(-3.9, 0, 3.9), Vec3(5.6, 0, -4.4) }) do
  local color, size = CAPS[(i - 1) % #CAPS + 1], place.z > 0 and 0.55 or 1.7 + 0.13 * place.z
  toadstool(place, size, color)
  for angle = 20, 359, 120 do
    local beside = QuatFromEuler(0, angle + 40 * i, 0) * Vec3(0.2 + 0.45 * size, 0, 0)
    toadstool(place + beside, size * random:Range(0.25, 0.55), color)
  end
  halo(place + Vec3(0, 0.8, -0.9) * size, 2.3 * size, color .. "28") -- Behind, to take no clicks.
  local glow = CreateLight("point")
  SetPosition(glow, place + Vec3(0, 0.55 * size, 0.5 * size))
  glow.Light.color, glow.Light.intensity, glow.Light.range = color, 3.5 * size * size, 2.2 * size
end

local blades, up = {}, {} -- All the tufts of grass are one mesh.
for _ = 1, 420 do
  local root = Vec3(random:Range(-8, 8), -0.04, random:Range(-6, 5.5))
  local height = random:Range(0.1, 0.16) + 0.005 * (root.x ^ 2 + root.z ^ 2)
  for lean = -1, 1 do
    local tip = Vec3(lean * 0.5 + random:Range(-0.2, 0.2), 1 - 0.25 * lean * lean, 0) * height
    for _, corner in ipairs({ Vec3(-0.03, 0, 0), Vec3(0.03, 0, 0), tip }) do
      table.insert(blades, root + corner)
      table.insert(up, Vec3(0, 1, 0))
    end
  end
end
prop(CreateMesh({ positions = blades, normals = up }, "tufts"), Vec3(), 1, "#3f8870")

for _ = 1, 36 do
  local place = Vec3(random:Range(-7, 7), random:Range(0.6, 2.9), random:Range(-7, -3))
  local firefly = halo(place, 0.32, "#f0ff9030")
  SetUniform(firefly, "core", 0.8)
  AttachScript(firefly, "bob.lua",
    { height = 0.3, period = random:Range(3, 7), phase = random:Range(0, 360) })
end
