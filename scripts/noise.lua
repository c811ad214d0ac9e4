-- Smooth noise, the same in every run. For another pattern, sample somewhere else.
local noise = {}

local floor = math.floor

---The slope that a corner of the grid is given, applied to an offset from that corner. The twelve
---slopes point to the middles of a cube's edges, as in Perlin's "Improving Noise" (2002).
---@param corner integer
---@param x number
---@param y number
---@param z number
---@return number
local function slope(corner, x, y, z)
  local hash = (corner ~ corner >> 32) * 0x9E3779B97F4A7C15
  hash = (hash ~ hash >> 29) * 0xBF58476D1CE4E5B9 >> 40
  local plane = (hash >> 2) % 3
  local a, b = plane == 0 and y or x, plane == 2 and y or z
  return (hash & 1 == 0 and a or -a) + (hash & 2 == 0 and b or -b)
end

-- A corner's number is the sum of its coordinates times these.
local X <const>, Y <const>, Z <const> = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85

---@param t number
---@return number
local function fade(t)
  return t * t * t * (t * (t * 6 - 15) + 10)
end

---Blends the four corners of one layer of a cell.
---@param corner integer
---@param x number
---@param y number
---@param z number
---@return number
local function layer(corner, x, y, z)
  local u, near, far = fade(x), slope(corner, x, y, z), slope(corner + Y, x, y - 1, z)
  near = near + (slope(corner + X, x - 1, y, z) - near) * u
  far = far + (slope(corner + X + Y, x - 1, y - 1, z) - far) * u
  return near + (far - near) * fade(y)
end

---@param x number
---@param y number
---@param z number
---@return number
local function sample(x, y, z)
  local i, j, k = floor(x), floor(y), floor(z)
  local corner = i * X + j * Y + k * Z + 1
  x, y, z = x - i, y - j, z - k
  local value = layer(corner, x, y, z)
  if z > 0 then
    value = value + (layer(corner + Z, x, y, z - 1) - value) * fade(z)
  end
  return value * 0.96 -- The slopes can add up to 1.04.
end

---Blames the caller of the public function.
---@param value any
---@param what string
local function check(value, what)
  if type(value) ~= "number" or not (value > -1e15 and value < 1e15) then
    error(("noise.%s: expected a number within 1e15 of 0, got %s"):format(what, value), 3)
  end
end

---Gradient noise: hills about 1 apart, and 0 wherever every coordinate is whole.
---@param x number
---@param y number
---@param z number?
---@return number value From -1 to 1.
function noise.perlin(x, y, z)
  z = z or 0
  check(x, "perlin: argument 1 (x)")
  check(y, "perlin: argument 2 (y)")
  check(z, "perlin: argument 3 (z)")
  return sample(x, y, z)
end

---Layers of Perlin noise, each twice as fine and half as strong as the last: clouds and terrain.
---@param x number
---@param y number
---@param z number?
---@param octaves integer? How many layers, from 1 to 12; 4 if absent.
---@return number value From -1 to 1.
function noise.fractal(x, y, z, octaves)
  z, octaves = z or 0, octaves or 4
  check(x, "fractal: argument 1 (x)")
  check(y, "fractal: argument 2 (y)")
  check(z, "fractal: argument 3 (z)")
  if not math.type(octaves) or octaves % 1 ~= 0 or octaves < 1 or octaves > 12 then
    error(("noise.fractal: argument 4 (octaves): expected an integer from 1 to 12, got %s")
      :format(octaves), 2)
  end
  local sum, total, strength = 0.0, 0.0, 1.0
  for _ = 1, octaves do
    sum, total = sum + sample(x, y, z) * strength, total + strength
    -- The shift keeps the layers' zeros from lining up.
    x, y, z, strength = x * 2 + 17.3, y * 2 + 5.7, z * 2, strength / 2
  end
  return sum / total
end

return noise
