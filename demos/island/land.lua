-- The island's shape.
local noise = require("noise")

local RADIUS, CELL = 150, 3
local SAND, GRASS, MOSS = Color("#ecd9a0"), Color("#74ad45"), Color("#35784a")

local land = {}

---The point of the ground at a place. The sea is at a height of 0.
---@param x number
---@param z number
---@return Vec3
function land.ground(x, z)
  local inland = 1 - (x * x + z * z) / (RADIUS * RADIUS * 0.62)
  return Vec3(x, 6 * inland + 7 * noise.fractal(x / 55, z / 55, 0.5, 3), z)
end

---A point of the ground that is above the beach.
---@param random RandomStream
---@return Vec3
function land.pick(random)
  while true do
    local point = land.ground(random:Range(-RADIUS, RADIUS), random:Range(-RADIUS, RADIUS))
    if point.y > 1.2 then
      return point
    end
  end
end

---@return Entity
function land.build()
  local positions, colors, indices = {}, {}, {}
  local side = 2 * RADIUS // CELL + 1
  for row = 0, side - 1 do
    for column = 0, side - 1 do
      local point = land.ground(column * CELL - RADIUS, row * CELL - RADIUS)
      local green = GRASS:Lerp(MOSS, 0.5 + noise.perlin(point.x / 14, point.z / 14) / 2)
      local corner = #positions + 1
      positions[corner] = point
      colors[corner] = SAND:Lerp(green, math.max(0, math.min(1, point.y - 0.6)))
      if row > 0 and column > 0 then
        local left, above = corner - 1, corner - side
        local square = { above - 1, left, corner, above - 1, corner, above }
        table.move(square, 1, 6, #indices + 1, indices)
      end
    end
  end
  local mesh = CreateMesh({ positions = positions, colors = colors, indices = indices }, "land")
  SetRoughness(mesh, 1)
  return mesh
end

return land
