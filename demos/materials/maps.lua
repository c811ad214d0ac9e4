-- Textures, painted a pixel at a time.
local sin, cos, pi, abs = math.sin, math.cos, math.pi, math.abs

local maps = {}

---Paints by points on a ball, not by pixels, which leaves no seam.
---@param width integer
---@param paint fun(x: number, y: number, z: number): number|Color, number?, number?
---@return Texture
local function globe(width, paint)
  return CreateTexture(width, width // 2, function(x, y)
    local around, down = 2 * pi * (x + 0.5) / width, 2 * pi * (y + 0.5) / width
    return paint(sin(down) * cos(around), cos(down), sin(down) * sin(around))
  end)
end

---Smooth blotches from about -1 to 1: waves bent by other waves, at ever finer scales.
---@param x number
---@param y number
---@param z number
---@param layers integer
---@return number
local function noise(x, y, z, layers)
  local sum, weight = 0, 0.6
  for _ = 1, layers do
    x, y, z = 2 * y + sin(z * 1.3) + 1, 2 * z + sin(x * 1.1) + 2, 2 * x + sin(y * 1.7) + 4
    sum, weight = sum + weight * (sin(x) * cos(y) + sin(z) * 0.5), weight * 0.6
  end
  return sum
end

---@param t number
---@return number
local function clamp(t)
  return t < 0 and 0 or t > 1 and 1 or t
end

---A normal map's pixel, for a surface that leans so far to the right and up.
---@param right number
---@param up number
---@return number, number, number
local function lean(right, up)
  return 0.5 + 0.5 * right, 0.5 + 0.5 * up, 1
end

local BRONZE, VERDIGRIS = Color("#b98a4e"), Color("#4fa896")
maps.patina = globe(192, function(x, y, z)
  return BRONZE:Lerp(VERDIGRIS, clamp(0.45 + 2 * noise(2 * x, 2 * y, 2 * z, 4)))
end)
maps.patinaFinish = globe(128, function(x, y, z) -- Green is roughness, and blue is metalness.
  local crust = clamp(0.45 + 2 * noise(2 * x, 2 * y, 2 * z, 4))
  return 0, 0.3 + 0.7 * crust, 1 - crust
end)

maps.malachite = globe(256, function(x, y, z)
  local level = noise(0.8 * x, 0.8 * y, 0.8 * z, 2)
  local band = 0.5 + 0.3 * sin(13 * level) + 0.2 * sin(34 * level)
  return 0.15 * band * band, 0.12 + 0.5 * band, 0.09 + 0.33 * band
end)

maps.cracks = globe(256, function(x, y, z)
  local heat = clamp(1 - 6 * abs(noise(1.3 * x, 1.3 * y, 1.3 * z, 3)))
  return heat, 0.5 * heat ^ 2, 0.12 * heat ^ 4
end)
maps.crust = globe(128, function(x, y, z)
  return lean(0.5 * noise(4 * x, 4 * y, 4 * z, 2), 0.5 * noise(4 * z, 4 * x, 4 * y, 2))
end)

-- Each pixel leans towards the nearest blow of the hammer.
maps.dents = CreateTexture(256, 128, function(x, y)
  local nearest, right, up = math.huge, 0, 0
  for row = y // 12 - 1, y // 12 + 1 do
    for column = x * 20 // 256 - 1, x * 20 // 256 + 1 do
      local seed = column % 20 * 12.9 + row * 78.2
      local dx = column + 0.5 + 0.35 * sin(seed * seed) - x * 20 / 256
      local dy = y / 12 - row - 0.5 - 0.35 * cos(seed * 37)
      if dx * dx + dy * dy < nearest then nearest, right, up = dx * dx + dy * dy, dx, dy end
    end
  end
  return lean(0.4 * right, 0.4 * up)
end)

---Two sets of canes that cross on the slant.
---@param x integer
---@param y integer
---@return number across From -1 to 1 across the cane on top; beyond that is a hole.
---@return number slant 1 or -1.
local function cane(x, y)
  local a, b = (x + y) / 16, (x - y) / 16
  local first, second = (a % 1 - 0.5) * 3.6, (b % 1 - 0.5) * 3.6
  local isOver = (a // 1 + b // 1) % 2 == 0
  if abs(first) < 1 and (isOver or abs(second) >= 1) then return first, -1 end
  return second, 1
end

maps.weave = CreateTexture(256, 128, function(x, y)
  local across = abs((cane(x, y)))
  local shade = clamp(1 - 0.4 * across * across)
  return shade, shade, shade, clamp(2.5 - 2 * across)
end)
maps.weaveBumps = CreateTexture(256, 128, function(x, y)
  local across, slant = cane(x, y)
  return lean(0.5 * across, 0.5 * across * slant)
end)

return maps
