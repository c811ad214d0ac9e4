-- Meshes built a vertex at a time.
local shapes = {}

---A flat ring about the Y axis.
---@param inner number
---@param outer number
---@return Entity
function shapes.ring(inner, outer)
  local positions, indices = {}, {}
  local segments = 160
  for i = 0, segments do
    local angle = 2 * math.pi * i / segments
    local outwards = Vec3(math.sin(angle), 0, math.cos(angle))
    table.insert(positions, outwards * inner)
    table.insert(positions, outwards * outer)
    for _, corner in ipairs(i > 0 and { -3, -2, -1, -1, -2, 0 } or {}) do
      table.insert(indices, #positions + corner)
    end
  end
  local ring = CreateMesh { positions = positions, indices = indices }
  ring.Material.doubleSided = true
  return ring
end

---Makes an entity a see-through colour that needs no light.
---@param entity Entity
---@param colour string|number[]
function shapes.tint(entity, colour)
  SetColor(entity, colour)
  entity.Material.unlit = true
  entity.Material.alphaMode = "blend"
end

---@return Vec3 # Of length 1, every way equally likely.
function shapes.randomDirection()
  local y, angle = 2 * math.random() - 1, 2 * math.pi * math.random()
  local radius = math.sqrt(1 - y * y)
  return Vec3(radius * math.sin(angle), y, radius * math.cos(angle))
end

return shapes
