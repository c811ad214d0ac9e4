-- The light, the table, and the case that the clockwork stands on.
local dial = require("dial")
local parts = require("parts")
local shapes = require("shapes")
local brass, fit, lathe = parts.brass, parts.fit, shapes.lathe

local room = {}

---@param part Entity
---@param colour string
---@return Entity part
local function wood(part, colour)
  SetColor(part, colour)
  SetRoughness(part, 0.35)
  part.Material.shader, part.Material.specular = "wood.glsl", 0.25
  return part
end

---@param enamel string The dial's colour.
---@return Entity # The middle of the dial.
function room.build(enamel)
  Environment.skybox, Environment.background = false, "#071015"
  Environment.map = "environments/studio.hdr"
  Environment.intensity, Environment.rotation = 0.42, 96
  Render.toneMap, Render.bloom = "aces", 0.5
  Render.focus, Render.focusRadius = { 0, 0.5, 0 }, 1.88

  local base = CreateEntity("orrery")
  SetRotation(base, 0, 32, 0) -- To face the opening view.

  local lamp = fit(CreateLight("spot", "lamp"), base, { -5, 8, 1 })
  LookAt(lamp, 0, 0, 0)
  lamp.Light.color, lamp.Light.intensity, lamp.Light.shadows = "#ffe6c4", 460, true
  lamp.Light.innerAngle, lamp.Light.outerAngle = 8, 27

  -- Its outline runs downwards, so it faces inwards, and never hides the table from outside.
  local walls = fit(lathe({ 0, 30, 30, 30, 30, -30, 0, -30 }, 16), base)
  SetColor(walls, "#17414d")
  walls.Material.unlit, walls.Material.shader, walls.Mesh.shadows = true, "walls.glsl", {}

  local top = lathe({ 0, -0.2, 4.3, -0.2, 4.4, -0.12, 4.42, -0.06, 4.39, -0.015, 4.33, 0, 4.2, 0,
    0, 0 }, 96)
  wood(fit(top, base, { 0, -0.42, 0 }), "#5e3d28")

  wood(fit(parts.baluster(6, 1.6), base, { 0, -6.6, 0 }), "#5e3d28")

  local case = lathe({ 0, -0.32, 2.36, -0.32, 2.39, -0.29, 2.39, -0.25, 2.36, -0.22, 2.3, -0.2,
    2.26, -0.16, 2.25, -0.1, 2.28, -0.06, 2.28, -0.03, 2.2, -0.02 }, 96)
  wood(fit(case, base), "#63301a")
  for degree = 30, 330, 60 do
    local foot = lathe { 0.1, 0, 0.17, 0.025, 0.19, 0.06, 0.16, 0.09, 0.1, 0.11 }
    brass(foot, base, QuatFromEuler(0, degree, 0) * Vec3(0, -0.42, 2.25))
  end

  local face = fit(lathe({ 1.8, 0, 0, 0 }, 96), base)
  SetColor(face, enamel)
  face.Material.roughness, face.Material.specular = 0.2, 0.15
  brass(dial.stars(), base, { 0, 0.002, 0 }).Material.roughness = 0.5

  brass(lathe({ 2.23, -0.03, 2.23, 0.02, 2.215, 0.04, 2.19, 0.045, 2.17, 0.035, 2.16, 0.02,
    1.77, 0.02, 1.75, 0 }, 96), base)
  local ink = fit(dial.scale(), base, { 0, 0.022, 0 })
  SetColor(ink, "#1a1008")
  ink.Material.unlit, ink.Mesh.shadows = true, {}
  return base
end

return room
