-- A product shot: soft light, a shallow focus, and a floor that is only shadows.
--
-- For a finished picture, or with a background of "#00000000" one to lay over a page:
--     orrery product --frames 1 --samples 32 --screenshot shot.png
Environment.map, Environment.intensity, Environment.rotation = "environments/studio.hdr", 0.8, 40
Environment.background = "#ddd3c8"
Render.occlusion, Render.exposure = true, 1.2

local key = CreateLight("directional", "key light")
key:SetPosition(-1, 1.2, 0.5)
key:LookAt(0, 0, 0)
key.Light.intensity, key.Light.shadows = 2, true
key.Light.radius = 6 -- Degrees. Try 0 for hard shadows.

local floor = CreatePlane("floor")
floor:SetScale(3)
floor.Material.shadowCatcher = true -- Try false.

local camera = CreateCamera()
camera:SetPosition(0, 0.16, 0.46)
camera:LookAt(0, 0.052, 0)
camera.Camera.fov, camera.Camera.near = 22, 0.02
camera.Camera.focusDistance, camera.Camera.fStop = 0.45, 5.6 -- Try 1.4, or 0.

local GOLD = { color = "#ffd9a0", metallic = 1, roughness = 0.12 }
local turntable = CreateEntity("turntable")
turntable:SetRotationSpeed(6)

---@param entity Entity
---@param position number[]
---@param size number[]|number
---@param material table<string, any>
---@return Entity
local function place(entity, position, size, material)
  entity:SetParent(turntable)
  entity:SetTransform(position, { 0, 0, 0 }, size)
  for field, value in pairs(material) do
    entity.Material[field] = value
  end
  return entity
end

---@param x number
---@param z number
---@param width number
---@param height number
---@param color string
local function bottle(x, z, width, height, color)
  local lacquer = { color = color, roughness = 0.5, clearcoat = 1, clearcoatRoughness = 0.03 }
  place(CreateCylinder(), { x, height / 2, z }, { width, height, width }, lacquer)
  place(CreateSphere(), { x, height, z }, { width, width / 2, width }, lacquer)
  place(CreateCylinder(), { x, height * 0.3, z }, { width * 1.02, 0.004, width * 1.02 }, GOLD)
  place(CreateCylinder(), { x, height + width * 0.4, z }, { 0.02, width / 2, 0.02 }, GOLD)
end

bottle(0, 0, 0.052, 0.08, "#0f4a45") -- Try "#a01030".
bottle(-0.1, -0.11, 0.044, 0.06, "#e8dfd2")
bottle(0.12, -0.2, 0.06, 0.07, "#b0482c")
place(CreateTorus(), { -0.065, 0.0048, 0.05 }, 0.032, GOLD)
place(CreateSphere(), { 0.1, 0.02, 0.06 }, 0.04, { transmission = 1, roughness = 0, thickness = 1 })
for i = 1, 5 do
  place(CreateSphere(), { 0.01 + 0.013 * i, 0.005, 0.1 - 0.006 * (i - 2) ^ 2 / 2 }, 0.01,
    { color = "#fff4ea", metallic = 0.3, roughness = 0.25 })
end
