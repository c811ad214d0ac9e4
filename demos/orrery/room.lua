-- The case that the clockwork stands on, the table, and the light.
local dial = require("dial")
local parts = require("parts")
local shapes = require("shapes")
local brass, fit, lathe = parts.brass, parts.fit, shapes.lathe

local room = {}

---@param part Entity
---@param colour string
local function wood(part, colour)
  SetColor(part, colour)
  SetRoughness(part, 0.35)
  part.Material.shader, part.Material.specular = "wood.glsl", 0.25
end

---@param base Entity
---@param enamel string
local function case(base, enamel)
  local ink = fit(dial.scale(), base, { 0, 0.022, 0 })
  for _, part in ipairs { ink, table.unpack(ink:GetChildren()) } do
    part.Material.color, part.Material.unlit, part.Mesh.shadows = "#1a1008", true, {}
  end
  local ring = lathe({ 2.23, -0.03, 2.23, 0.02, 2.215, 0.04, 2.19, 0.045, 2.17, 0.035, 2.16, 0.02,
    1.77, 0.02, 1.75, 0 }, 96)
  brass(ring, base).Mesh.shadows = { "cast", "receive" }

  local stars = brass(dial.stars(), base, { 0, 0.002, 0 })
  stars.Material.roughness, stars.Mesh.shadows = 0.5, {}
  local face = fit(lathe({ 1.8, 0, 0, 0 }, 32), base)
  SetColor(face, enamel)
  face.Material.roughness, face.Material.specular = 0.2, 0.15

  for degree = 30, 330, 60 do
    local foot = lathe { 0.1, 0, 0.17, 0.025, 0.19, 0.06, 0.16, 0.09, 0.1, 0.11 }
    brass(foot, base, QuatFromEuler(0, degree, 0) * Vec3(0, -0.42, 2.25), "#9c7c48")
  end
  wood(fit(lathe({ 0, -0.32, 2.36, -0.32, 2.39, -0.29, 2.39, -0.25, 2.36, -0.22, 2.31, -0.22,
    2.3, -0.19, 2.26, -0.16, 2.25, -0.1, 2.28, -0.06, 2.28, -0.03, 2.2, -0.02 }, 96), base),
    "#5a301c")
end

---@param base Entity The middle of the dial.
---@param enamel string The dial's colour.
function room.build(base, enamel)
  case(base, enamel)
  local top = lathe({ 0, -0.2, 4.3, -0.2, 4.4, -0.12, 4.42, -0.06, 4.39, -0.015, 4.33, 0, 4.2, 0,
    2, 0 }, 96)
  wood(fit(top, base, { 0, -0.42, 0 }), "#61422c")
  local beneath = fit(lathe({ 2, 0, 0, 0 }, 96), base, { 0, -0.42, 0 }) -- The case keeps it dark.
  beneath.Material.color, beneath.Material.unlit = "#020101", true
  local leg = fit(parts.baluster(6, 1.6), base, { 0, -6.6, 0 }).Material -- It is in deep shade.
  leg.color, leg.roughness, leg.specular = "#412c1c", 1, 0

  -- This outline runs downwards, so it faces inwards, and never hides the table from outside.
  local walls = fit(lathe({ 0, 30, 30, 30, 30, -30, 0, -30 }, 16), base)
  SetColor(walls, "#17414d") -- Try "#4d1720".
  walls.Material.unlit, walls.Material.shader, walls.Mesh.shadows = true, "walls.glsl", {}

  local lamp = fit(CreateLight("spot", "lamp"), base, { -5, 8, 1 }) -- Try 5 for -5.
  LookAt(lamp, 0, 0, 0)
  lamp.Light.color, lamp.Light.intensity = "#ffe6c4", 460
  lamp.Light.innerAngle, lamp.Light.outerAngle = 8, 27
  lamp.Light.shadows = true -- Without a GPU, false is much faster.

  Environment.map = "environments/studio.hdr" -- What the brass reflects.
  Environment.intensity, Environment.rotation = 0.42, 96
  Environment.skybox, Environment.background = false, "#030d10"
  Render.toneMap, Render.bloom = "aces", 0.5
  Render.focus, Render.focusRadius = { 0, 0.5, 0 }, 1.88
end

return room
