-- Axes with numbers that face the view, and a grid for a floor.
local INK, FAINT = "#9aa4c0", "#262c48"

local axes = {}

---@param text string
---@param position Vec3
---@param size number
local function label(text, position, size)
  local entity = CreateText(text)
  entity:SetPosition(position)
  entity.Text.size, entity.Text.billboard = size, true
  entity.Material.color, entity.Material.unlit = INK, true
end

---@param name string
---@param origin Vec3 Where its value is 0.
---@param way Vec3
---@param from integer
---@param to integer
---@param aside Vec3 From a value's place to its number.
function axes.add(name, origin, way, from, to, aside)
  CreateLine({ positions = { origin + way * from, origin + way * to } }, name):SetColor(INK)
  for value = from + 10, to - 10, 10 do
    label(tostring(value), origin + way * value + aside, 1.9)
  end
  label(name,
    origin + way * (name == "z" and to or (from + to) / 2) + aside * (name == "z" and 1 or 2.4), 3)
end

---@param width integer Half of it, along x.
---@param depth integer Likewise, along z.
function axes.floor(width, depth)
  for x = -width, width - 10, 10 do
    CreateLine { positions = { x, 0, -depth, x, 0, depth }, width = 1 }:SetColor(FAINT)
  end
  for z = -depth, depth - 10, 10 do
    CreateLine { positions = { -width, 0, z, width, 0, z }, width = 1 }:SetColor(FAINT)
  end
end

return axes
