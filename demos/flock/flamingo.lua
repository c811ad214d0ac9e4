-- A bird of eight triangles, facing -Z. Only its wings rise, so scaling it along Y flaps them.
local flamingo = {}

local RIGHT_HALF = {
  { 0, 0, -0.14 }, { 0, 0, 0.16 }, { 0.3, 0.16, -0.14 }, { 0.3, 0.16, 0.08 }, -- The wing,
  { 0.64, 0.24, 0.1 }, -- its dark tip,
  { 0, 0, -0.62 }, { 0, 0, 0.6 }, { 0.06, 0, 0 }, -- and the neck, legs and body.
}
local TRIANGLES = { 1, 2, 3, 2, 4, 3, 3, 4, 5, 6, 7, 8 }

local positions, colors, indices = {}, {}, {}
for i, corner in ipairs(RIGHT_HALF) do
  local mirrored = #RIGHT_HALF + i
  positions[i], positions[mirrored] = corner, { -corner[1], corner[2], corner[3] }
  colors[i] = corner[1] > 0.6 and "#70404c" or "#ffffff"
  colors[mirrored] = colors[i]
end
for i, corner in ipairs(TRIANGLES) do
  indices[i], indices[2 * #TRIANGLES + 1 - i] = corner, #RIGHT_HALF + corner
end

local model = CreateMesh({ positions = positions, colors = colors, indices = indices }, "model")
model.Mesh.visible = false

---@return Entity # All share one mesh, so the whole flock is one draw call.
function flamingo.create()
  local bird = CreateEntity()
  AddComponent(bird, "Mesh").source = model.Mesh.source
  bird.Mesh.shadows = { "cast" }
  SetRoughness(bird, 1)
  bird.Material.doubleSided = true
  return bird
end

return flamingo
