-- The room and its furniture: 7 metres a side, with windows to the west and the south.
local PLASTER, OAK, INK, LINEN = "#e9e4da", "#a87848", "#22262b", "#d9d0bf"

---@param color string
---@param position number[]
---@param size number[]
---@param create? fun(): Entity
---@return Entity
local function part(color, position, size, create)
  local entity = (create or CreateCube)()
  entity:SetTransform(position, { 0, 0, 0 }, size)
  entity:SetColor(color)
  entity:SetRoughness(0.9)
  return entity
end

local floor = part("#ffffff", { 0, -0.1, 0 }, { 7.4, 0.2, 7.4 })
floor.Material.roughness, floor.Material.tiling = 0.35, 3
floor:SetTexture(CreateTexture(256, 256, function(x, y)
  local board = x // 16
  local along = (y + board * 101) % 256
  local tone = 0.9 + 0.07 * math.sin(board * 12.9) + 0.02 * math.sin(x * 2.3 + math.sin(y / 20))
  tone = (x % 16 == 0 or along == 0) and 0.68 or tone
  return 0.78 * tone, 0.63 * tone, 0.46 * tone
end))
part(PLASTER, { 0, 3.1, 0 }, { 7.4, 0.2, 7.4 })
part(PLASTER, { -3.6, 1.5, 0 }, { 0.2, 3, 7.4 })
part("#7f9c94", { 0, 1.5, -3.6 }, { 7.4, 3, 0.2 }) -- Try "#c03020".
part("#6c8a4a", { 0, -0.3, 0 }, { 600, 0.1, 600 })

---A wall with three tall windows. `box` takes a colour, a place along it and up, and three sizes.
---@param box fun(color: string, ...: number)
local function windowWall(box)
  box(PLASTER, 0, 0.2, 7.4, 0.4, 0.2)
  box(PLASTER, 0, 2.85, 7.4, 0.3, 0.2)
  for i = -1.5, 1.5 do
    box(PLASTER, i * 2.2, 1.55, 0.8, 2.3, 0.2)
  end
  for i = -1, 1 do
    box(INK, i * 2.2, 1.55, 0.04, 2.3, 0.05)
    box(INK, i * 2.2, 1.2, 1.4, 0.04, 0.05)
    box(INK, i * 2.2, 2, 1.4, 0.04, 0.05)
  end
end
windowWall(function(color, along, y, width, height, depth)
  part(color, { 3.6, y, along }, { depth, height, width })
end)
windowWall(function(color, along, y, width, height, depth)
  part(color, { along, y, 3.6 }, { width, height, depth })
end)

local random = Random(4)
for i = 1, 14 do -- Trees.
  local angle, distance, height = i * 0.22 - 0.9, random:Range(24, 40), random:Range(4, 7)
  local x, z = distance * math.cos(angle), distance * math.sin(angle)
  part("#4a3a2a", { x, 1, z }, { 0.4, 2.6, 0.4 }, CreateCylinder)
  part("#3f6b35", { x, 1.5 + height / 2, z }, { height * 0.8, height, height * 0.8 }, CreateSphere)
end

part(INK, { 1.7, 1.35, -3.48 }, { 1.7, 2.3, 0.04 })
local mirror = part("#f4f4f4", { 1.7, 1.35, -3.46 }, { 1.6, 2.2, 0.02 })
mirror.Material.metallic, mirror.Material.roughness = 1, 0 -- Try 0.2.

-- A sofa, with a picture over it.
part("#b8562f", { -1.2, 0.29, -2.95 }, { 2.3, 0.3, 0.9 })
part("#b8562f", { -1.2, 0.62, -3.33 }, { 2.3, 0.5, 0.2 })
for side = -1, 1, 2 do
  part("#b8562f", { -1.2 + side * 1.2, 0.4, -2.97 }, { 0.16, 0.52, 0.95 })
  part(LINEN, { -1.2 + side * 0.75, 0.63, -3.12 }, { 0.5, 0.42, 0.2 }, CreateSphere)
  part(INK, { -1.2 + side * 1.15, 0.07, -2.6 }, { 0.05, 0.14, 0.05 }, CreateCylinder)
end
part(OAK, { -1.2, 1.8, -3.48 }, { 1.5, 1, 0.04 })
part(LINEN, { -1.2, 1.8, -3.47 }, { 1.4, 0.9, 0.04 })
part("#d9a032", { -1.45, 1.88, -3.45 }, { 0.5, 0.5, 0.02 }, CreateSphere)
part("#2b4a66", { -1, 1.62, -3.46 }, { 0.7, 0.24, 0.03 })

-- A table on a rug.
part("#2b4a66", { 0.2, 0.008, -0.4 }, { 3, 0.016, 3 }, CreateCylinder)
part(OAK, { 0.2, 0.44, -0.4 }, { 1.3, 0.04, 1.3 }, CreateCylinder):SetRoughness(0.4)
for i = 1, 3 do
  local x, z = 0.2 + 0.45 * math.cos(i * 2.094), -0.4 + 0.45 * math.sin(i * 2.094)
  part(INK, { x, 0.21, z }, { 0.04, 0.42, 0.04 }, CreateCylinder)
end
part("#f2efe8", { -0.05, 0.58, -0.55 }, { 0.22, 0.26, 0.22 }, CreateSphere):SetRoughness(0.2)
part("#f2efe8", { -0.05, 0.75, -0.55 }, { 0.06, 0.16, 0.06 }, CreateCylinder):SetRoughness(0.2)
part("#9c2f2a", { 0.35, 0.48, -0.1 }, { 0.32, 0.04, 0.24 }):SetRotation(0, 25, 0)
local ball = part("#ffd89a", { 0.5, 0.56, -0.65 }, { 0.2, 0.2, 0.2 }, CreateSphere)
ball.Material.metallic, ball.Material.roughness = 1, 0.05
