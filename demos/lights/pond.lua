-- A lily pond, sculpted from two meshes: a petal and a leaf.
local sin, cos, pi = math.sin, math.cos, math.pi

---A grid of triangles, bent into shape.
---@param columns integer
---@param rows integer
---@param point fun(u: number, v: number): Vec3 Both run from 0 to 1.
---@return MeshData
local function sheet(columns, rows, point)
  local positions, indices = {}, {}
  for row = 0, rows do
    for column = 0, columns do
      local corner = #positions + 1
      positions[corner] = point(column / columns, row / rows)
      if row > 0 and column > 0 then
        local before = corner - columns - 1
        local square = { before - 1, corner - 1, corner, before - 1, corner, before }
        table.move(square, 1, 6, #indices + 1, indices)
      end
    end
  end
  return { positions = positions, indices = indices }
end

---@param u number
---@param v number
---@return Vec3
local function petal(u, v)
  local across, width = 2 * u - 1, 0.004 + 0.26 * sin(pi * v ^ 1.2)
  return Vec3(across * width, 0.3 * v * v + 0.55 * width * across * across, v)
end

local FINE_PETAL, SMALL_PETAL = sheet(8, 14, petal), sheet(4, 7, petal)

local LEAF = sheet(48, 2, function(u, v)
  local angle, radius = 0.12 + (2 * pi - 0.24) * u, 0.01 + v ^ 0.5
  local height = 0.08 * v ^ 4 + 0.02 * v * cos(24 * pi * u)
  return Vec3(radius * cos(angle), height, radius * sin(angle))
end)

---@param shape MeshData Equal meshes are stored and drawn as one.
---@param color string
---@return Entity
local function porcelain(shape, color)
  local entity = CreateMesh(shape)
  SetColor(entity, color)
  SetRoughness(entity, 0.28)
  entity.Material.doubleSided = true
  return entity
end

---@param place Vec3
---@param size number
---@param rings integer
local function lotus(place, size, rings)
  local shape = size > 2 and FINE_PETAL or SMALL_PETAL
  for ring = 1, rings do
    local petals, closed = 11 - ring, ring / rings
    for i = 1, petals do
      local rotation = { 14 - 58 * closed, 360 * i / petals + 40 * ring, 0 }
      SetTransform(porcelain(shape, "#fff4f2"), place, rotation, size * (1 - 0.45 * closed))
    end
  end
end

lotus(Vec3(0, 0.1, 0), 5.3, 5)

local random = Random(3)
for i = 1, 130 do
  local radius, angle = 1.85 * math.sqrt(i + 9), 2.39996 * i -- As seeds pack a sunflower.
  local place = Vec3(radius * cos(angle), 0.03 + 0.0005 * i, radius * sin(angle))
  local rotation = { 0, random:Range(0, 360), 0 }
  SetTransform(porcelain(LEAF, "#7d9498"), place, rotation, random:Range(0.6, 1.4))
  if i % 7 == 3 and i < 90 then
    lotus(place, random:Range(0.8, 1.2), 3)
  end
end

local water = CreatePlane("water")
SetScale(water, 600)
SetColor(water, "#4a5480")
SetMetallic(water, 0.8)
SetRoughness(water, 0.24)
water.Material.shader = "water.glsl"
