-- The island's shape. The ground that is seen and the ground that robots follow both come from it.
--
-- Try editing: PEAK to 15 for a hill, or to 90 for an alp. The trees and gems move with it.
local noise = require("noise")

local PEAK = 54 -- Metres.
local RADIUS, CELL = 150, 3

local land = { CAPE = Vec3(24, 0, 117) }

---A pointed hill that is 1 in its middle, and 0 from 70 m away.
---@param x number
---@param z number
---@return number
local function peak(x, z)
  return math.max(0, 1 - math.sqrt(x * x + z * z) / 70) ^ 1.7
end

---The point of the ground at a place. The sea is at a height of 0.
---@param x number
---@param z number
---@return Vec3
function land.ground(x, z)
  local inland = 1 - (x * x + z * z) / (112 * 112)
  local rough = noise.fractal(x / 38, z / 38, 0.5, 3)
  local ridge = 1.1 - 0.5 * math.abs(noise.fractal(x / 17, z / 17, 3.5, 3))
  local mountain = PEAK * ridge * math.max(peak(x + 18, z), 0.72 * peak(x - 22, z + 6),
    0.55 * peak(x + 52, z - 8))
  local cape = math.min(6, 16 * peak((x - land.CAPE.x) * 4.5, (z - land.CAPE.z) * 4.5))
  return Vec3(x, 9 * inland + 5 * rough + mountain + cape, z)
end

---A point of the ground that is above the beach, and below the crags.
---@param random RandomStream
---@return Vec3
function land.pick(random)
  while true do
    local point = land.ground(random:Range(-115, 115), random:Range(-115, 115))
    local is_clear = (point - land.CAPE):Length() > 14
    if point.y > random:Range(1.6, 5) and point.y < random:Range(14, 26) and is_clear then
      return point
    end
  end
end

---@return Entity ground
---@return Texture shallows For the sea's shader: the square root of the depth, to 8 m.
function land.build()
  local positions, indices = {}, {}
  local side = 2 * RADIUS // CELL + 1
  for row = 0, side - 1 do
    for column = 0, side - 1 do
      local corner = #positions + 1
      positions[corner] = land.ground(column * CELL - RADIUS, row * CELL - RADIUS)
      local left, above = corner - 1, corner - side
      if row > 0 and column > 0 and math.max(positions[corner].y, positions[left].y,
        positions[above].y, positions[above - 1].y) > 0 then -- The sea hides the rest.
        local square = { above - 1, left, corner, above - 1, corner, above }
        table.move(square, 1, 6, #indices + 1, indices)
      end
    end
  end
  local shallows = CreateTexture(side, side, function(x, y)
    local level = math.max(0, math.min(1, 0.1 - positions[y * side + x + 1].y / 9)) ^ 0.5
    return level, level, level
  end)
  return CreateMesh({ positions = positions, indices = indices }, "land"), shallows
end

return land
