-- Far peaks in a sea of mist, around the way that the level goes.
Properties = {
  seed = { type = "integer", default = 1 },
  rock = { default = "#6f9fb8" },
}

---@param self { entity: Entity, seed: integer, rock: Color }
function Init(self)
  local random = Random(self.seed)
  for i = 1, 36 do
    local x = (i % 2 * 2 - 1) * random:Range(18, 70)
    local height, peak = random:Range(14, 22) + math.abs(x) / 3, CreateCone("peak")
    peak:SetParent(self.entity)
    peak:SetTransform({ i > 30 and x / 2 or x, height / 2 - 20, 15 - 3.6 * i }, { 0, 0, 0 },
      { 0.9 * height, height, 0.9 * height })
    local snow = CreateCone("snow")
    snow:SetParent(peak)
    snow:SetTransform({ 0, 0.4, 0 }, { 0, 0, 0 }, { 0.29, 0.25, 0.29 })
    for part, color in pairs({ [peak] = self.rock, [snow] = Color("white") }) do
      part.Material.color, part.Material.roughness, part.Mesh.shadows = color, 1, {}
    end
  end
end
