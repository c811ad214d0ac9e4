-- The light, the sea, the lighthouse and the woods.
--
-- Try editing: the sun's -21 to -8, for longer shadows; or LEAVES, to change the season.
local land = require("land")

local LEAVES = { "#ffb62e", "#ff8a2a", "#f0562e" }
local NEEDLES = { "#2c8060", "#3f9a62", "#22705e" }

---Marks what every player is sent, however far away it is.
---@param entity Entity
---@param shader string?
---@return Entity entity
local function landmark(entity, shader)
  AddComponent(entity, "Net").scope = "always"
  if shader then
    entity.Material.shader, entity.Material.roughness = shader, 1
  end
  return entity
end

---Spins an outline into a mesh.
---@param name string
---@param sides integer
---@param outline any[][] A radius, a height and the colour up to there, from the bottom.
---@return Entity
local function lathe(name, sides, outline)
  local positions, colors = {}, {}
  for ring = 2, #outline do
    for side = 1, sides do
      for _, corner in ipairs({ { 1, 0 }, { 1, 1 }, { 0, 1 }, { 1, 0 }, { 0, 1 }, { 0, 0 } }) do
        local at, angle = outline[ring - corner[1]], 360 * (side + corner[2]) / sides
        table.insert(positions, QuatFromEuler(0, angle, 0) * Vec3(at[1], at[2], 0))
        table.insert(colors, outline[ring][3] or "#ffffff")
      end
    end
  end
  return CreateMesh({ positions = positions, colors = colors }, name)
end

Environment.map, Environment.skybox, Environment.intensity = "sky", true, 2.2
Environment.fogColor, Environment.fogDensity, Environment.fogHeight = "#dfe6ee", 0.001, 40
local sun = landmark(CreateLight("directional", "sun"))
sun:SetRotation(-21, -62, 0)
sun.Light.color, sun.Light.intensity, sun.Light.shadows = "#ffe8c8", 3.6, true

local ground, shallows = land.build()
landmark(ground, "land.glsl")

local sea = landmark(CreatePlane("sea"), "sea.glsl")
sea:SetUniform("shallows", shallows)
sea:SetScale(6000)
sea.Material.unlit, sea.Mesh.shadows = true, {}

local RED, WHITE, IRON = "#f0463c", "#fff8ee", "#3c4860"
local tower = landmark(lathe("lighthouse", 12, { { 2.5, -2 }, { 2.4, 0.6, "#b0a4a8" },
  { 1.9, 0.6, "#b0a4a8" }, { 1.75, 2.8, WHITE }, { 1.6, 5, RED }, { 1.45, 7.2, WHITE },
  { 1.3, 9.4, RED }, { 2, 10, WHITE }, { 2, 10.4, IRON }, { 0.3, 10.4, IRON }, { 0.3, 12, IRON },
  { 1.6, 12, IRON }, { 0, 13.6, RED } }))
tower:SetPosition(land.ground(land.CAPE.x, land.CAPE.z))
local lamp = CreateCylinder("lamp")
lamp:SetParent(tower)
lamp:SetTransform({ 0, 11.2, 0 }, { 0, 0, 0 }, { 2, 1.6, 2 })
lamp:SetColor("#000000")
lamp:SetEmissive("#ffd040", 1.4)

-- Every tree is a copy of one of these two meshes, so a wood takes few draw calls.
local BARK = "#806058"
local pine = lathe("pine", 5, { { 0.2, -0.6 }, { 0.2, 1, BARK }, { 1.4, 0.8 }, { 0.5, 2.7 },
  { 1, 2.5 }, { 0, 5.2 } })
local birch = lathe("birch", 5, { { 0.18, -0.6 }, { 0.12, 1.2, BARK }, { 1.3, 1.9 }, { 1.1, 3.2 },
  { 0, 4.2 } })
pine.Mesh.visible, birch.Mesh.visible = false, false

local random = Random(7)
for _ = 1, 850 do
  local tree, place = Spawn("tree.template.json"), land.pick(random)
  local is_pine = place.y > random:Range(1, 11)
  tree.Mesh.source = (is_pine and pine or birch).Mesh.source
  tree:SetColor(random:Pick(is_pine and NEEDLES or LEAVES))
  tree:SetTransform(place, { 0, random:Range(0, 72), 0 }, random:Range(0.7, 1.4))
end
