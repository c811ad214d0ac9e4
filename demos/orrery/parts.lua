-- The finishes, and the small turned parts.
local shapes = require("shapes")

local parts = { metal = "#ffffff" }

---@param part Entity
---@param parent Entity?
---@param position Vec3Like?
---@return Entity part
function parts.fit(part, parent, position)
  SetParent(part, parent)
  SetPosition(part, position or { 0, 0, 0 })
  return part
end

---Fits a part, and makes it of metal.
---@param part Entity
---@param parent Entity
---@param position Vec3Like?
---@param colour string? If it is not the machine's own metal.
---@return Entity part
function parts.brass(part, parent, position, colour)
  SetColor(part, colour or parts.metal)
  SetMetallic(part, 1)
  SetRoughness(part, 0.28) -- Try 0.5 for a satin finish.
  part.Material.shader = "brass.glsl"
  part.Mesh.shadows = { "cast" } -- On small bright parts, shadows cost much and hardly show.
  return parts.fit(part, parent, position)
end

---@param part Entity
---@param stone string
---@param veins string
---@param bands number? 0 is marbled, and 1 is striped.
---@return Entity part
function parts.stone(part, stone, veins, bands)
  SetColor(part, stone)
  SetRoughness(part, 0.18)
  part.Material.shader = "stone.glsl"
  SetUniform(part, "veins", veins)
  SetUniform(part, "bands", bands or 0)
  return part
end

---A pillar with a foot, a swelling like a vase's, and a cup on top.
---@param height number
---@param radius number
---@return Entity
function parts.baluster(height, radius)
  local outline = { 1, 0, 1, 0.04, 0.6, 0.07, 0.42, 0.12, 0.75, 0.15, 0.42, 0.18, 0.62, 0.23,
    0.82, 0.3, 0.84, 0.37, 0.7, 0.47, 0.48, 0.6, 0.34, 0.72, 0.3, 0.8, 0.62, 0.83, 0.3, 0.86,
    0.4, 0.91, 0.7, 0.96, 1, 1, 0, 1 }
  for i = 1, #outline, 2 do
    outline[i], outline[i + 1] = outline[i] * radius, outline[i + 1] * height
  end
  return shapes.lathe(outline)
end

---An upright shaft with a foot and a finial.
---@param height number
---@return Entity
function parts.arbor(height)
  local h = height
  return shapes.lathe { 0.11, 0, 0.11, 0.02, 0.06, 0.04, 0.035, 0.08, 0.035, h, 0.06, h + 0.01,
    0.06, h + 0.03, 0.02, h + 0.05, 0.04, h + 0.07, 0.046, h + 0.09, 0.036, h + 0.115, 0, h + 0.14 }
end

return parts
