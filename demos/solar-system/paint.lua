-- Textures for globes, painted a pixel at a time.
local sin, cos, pi = math.sin, math.cos, math.pi
local WIDTH, HEIGHT = 192, 96

local paint = {}

---Smooth blotches from about -1 to 1: waves bent by other waves, at ever finer scales.
---@param x number
---@param y number
---@param z number
---@return number
local function noise(x, y, z)
  local sum, weight = 0, 0.6
  for _ = 1, 4 do
    x, y, z = 2 * y + sin(z * 1.3) + 1, 2 * z + sin(x * 1.1) + 2, 2 * x + sin(y * 1.7) + 4
    sum, weight = sum + weight * (sin(x) * cos(y) + sin(z) * 0.5), weight * 0.55
  end
  return sum
end

---@param colours string[] A gradient of "#rrggbb".
---@param level fun(x: number, y: number, z: number): number From -1 to 1 along the gradient, for a
---point on the globe. Painting by points, not by pixels, leaves no seam.
---@return Texture
local function globe(colours, level)
  local stops = {}
  for i, hex in ipairs(colours) do
    local rgb = tonumber(hex:sub(2), 16)
    stops[i] = Vec3(rgb >> 16, rgb >> 8 & 255, rgb & 255) / 255
  end
  return CreateTexture(WIDTH, HEIGHT, function(x, y)
    local around, down = 2 * pi * (x + 0.5) / WIDTH, pi * (y + 0.5) / HEIGHT
    local t = level(sin(down) * cos(around), cos(down), sin(down) * sin(around))
    local place = 1 + (#stops - 1) * math.max(0, math.min(0.999, 0.5 + 0.5 * t))
    local i = math.floor(place)
    local colour = stops[i]:Lerp(stops[i + 1], place - i)
    return colour.x, colour.y, colour.z
  end)
end

---Rock, seas and continents.
---@param ... string Colours, from the lowest ground to the highest.
---@return Texture
function paint.mottled(...)
  return globe({ ... }, noise)
end

---The stormy stripes of a gas giant.
---@param ... string Colours, from the darkest stripe to the lightest.
---@return Texture
function paint.banded(...)
  return globe({ ... }, function(x, y, z)
    local latitude = y + 0.06 * noise(2 * x, 3 * y, 2 * z)
    return 0.6 * sin(11 * latitude) + 0.35 * sin(27 * latitude + 1)
  end)
end

return paint
