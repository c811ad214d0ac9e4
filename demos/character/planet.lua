-- The stage: a small round meadow with a path about its middle, and its light.
--
-- Try editing: BLOSSOM to "#ffb340" for autumn, or FLOWERS to 3000.
local RADIUS = 2.6
local BLOSSOM = "#ff9fbc"
local FLOWERS = 1200

local planet = { HEADING = 72 } -- The way that the path runs, in degrees from +Z.

Environment.intensity, Environment.background = 0.7, "#a9cdf5"
local sun = CreateLight("spot", "sun") -- A far spot needs one shadow map, and a true sun several.
sun:SetPosition(15, 13, 9.4)
sun:LookAt(0, -1, 0)
sun.Light.color, sun.Light.intensity, sun.Light.shadows = "#fff0d8", 1200, true
sun.Light.innerAngle, sun.Light.outerAngle = 9, 10
local rim = CreateLight("directional", "rim")
rim:SetRotation(8, -95, 0)
rim.Light.color, rim.Light.intensity = "#ffd8d0", 2.4

local axle, globe = CreateEntity("axle"), CreateEntity("globe")
axle:SetTransform({ 0, -RADIUS, 0 }, { 0, planet.HEADING, 0 })
globe:SetParent(axle)

-- The ground is a sphere with its poles on the axle, fine enough to have a smooth horizon.
local RINGS, SIDES = 36, 72
local positions, indices = {}, {}
for ring = 0, RINGS do
  for side = 0, SIDES - 1 do
    local turn = QuatFromEuler(360 * side / SIDES, 0, 180 * ring / RINGS - 90)
    table.insert(positions, turn * Vec3(0, RADIUS, 0))
    if ring > 0 then
      local a, b = #positions, ring * SIDES + (side + 1) % SIDES + 1
      table.insert(indices, { a, b, b - SIDES })
      table.insert(indices, { a, b - SIDES, a - SIDES })
    end
  end
end
local ground = CreateMesh({ positions = positions, indices = indices }, "ground")
ground:SetParent(globe)
ground.Mesh.shadows = { "receive" }
ground.Material.shader, ground.Material.roughness = "meadow.glsl", 1

---Puts a shape on the planet.
---@param shape Entity
---@param spot Quat Turns the planet's top to where it stands.
---@param offset Vec3 From the ground there.
---@param scale Vec3|number
---@param color Color|string
---@return Entity shape
local function put(shape, spot, offset, scale, color)
  shape:SetParent(globe)
  shape:SetTransform(spot * (offset + Vec3(0, RADIUS, 0)), spot, scale)
  shape.Material.color, shape.Material.roughness, shape.Mesh.shadows = color, 1, {}
  return shape
end

-- One small mesh is a tuft of grass, and another a flower. Their copies are drawn together.
local blades, petals, up = {}, {}, {}
for angle = 0, 359, 72 do
  local turn = QuatFromEuler(0, angle, 0)
  for _, p in ipairs({ Vec3(0, 0, 0.15), Vec3(0, 0, -0.15), Vec3(0.5, 0.7 + angle / 700, 0) }) do
    table.insert(blades, turn * p)
    table.insert(up, Vec3(0, 1, 0))
  end
  local middle = turn * Vec3(0.55, 0, 0)
  for edge = 0, 359, 45 do
    table.insert(petals, middle)
    table.insert(petals, middle + QuatFromEuler(0, edge, 0) * Vec3(0.38, 0, 0))
    table.insert(petals, middle + QuatFromEuler(0, edge + 45, 0) * Vec3(0.38, 0, 0))
  end
end
local tuft = CreateMesh({ positions = blades, normals = up }, "tuft")
local flower = CreateMesh({ positions = petals }, "flower")
tuft.Mesh.visible, flower.Mesh.visible = false, false

---@param original Entity
---@return Entity
local function copy(original)
  local entity = CreateCube()
  entity.Mesh.source = original.Mesh.source
  return entity
end

local random = Random(4)

for along = 8, 359, 24 do -- Cherry trees keep to the far side, where they hide nothing.
  local spot = QuatFromEuler(along, 0, -random:Range(24, 44))
  local size = random:Range(0.6, 0.9)
  put(CreateCone(), spot, Vec3(0, 0.45, 0) * size, Vec3(0.13, 1, 0.13) * size, "#7d5250")
  for i = 0, 10 do -- A spiral, from the top down.
    local out = QuatFromEuler(0, 137.5 * i, 31 * math.sqrt(i)) * Vec3(0, 1, 0)
    local place = Vec3(0.3 * out.x, 0.72 + 0.26 * out.y, 0.3 * out.z)
    local color = Color(BLOSSOM):Lerp("#ffffff", 0.2 + 0.35 * out.y)
    local puff = put(CreateSphere(), spot, place * size, random:Range(0.32, 0.44) * size, color)
    puff:SetEmissive(BLOSSOM, 0.22)
  end
end

for i = 1, FLOWERS do -- Each is a golden angle on from the last, which leaves no bare patch.
  local aside = (8.5 + 42 * i / FLOWERS) * (i % 2 * 2 - 1) + random:Range(-1, 1)
  local spot = QuatFromEuler(i // 2 * 137.5 + random:Range(-2, 2), 0, aside)
  local size = random:Range(0.025, 0.05)
  put(copy(tuft), spot, Vec3(), size * 1.8, "#9ad066")
  if random:Float() < 0.6 then
    local color = random:Pick({ "#ffffff", "#ffffff", "#ffe070", "#ffb0c8" })
    put(copy(flower), spot, Vec3(0, size * 1.5, 0), size, color)
    put(copy(flower), spot, Vec3(0, size * 1.6, 0), size * 0.36, "#ffa820")
  end
end

local rolled = 0

---@param metres number How far the ground goes by.
function planet.roll(metres)
  rolled = rolled + metres
  globe:SetRotation(-math.deg(rolled / RADIUS) % 360, 0, 0)
end

return planet
