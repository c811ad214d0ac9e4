-- Floats, glows, and blushes when it is startled.
local Monster = require("monster")
local noise = require("noise")
local tween = require("tween")

---@class Ghost: Monster
---@field glow Entity
local Ghost = require("class")(Monster)

Ghost.Properties = { color = "#c8dcff", speed = 0.6 }

function Ghost:Build()
  self:Part(CreateSphere(), Vec3(0, 0.6, 0), 0.84)
  self:Part(CreateCylinder(), Vec3(0, 0.3, 0), Vec3(0.84, 0.6, 0.84))
  for angle = 0, 320, 40 do
    self:Part(CreateSphere(), QuatFromEuler(0, angle, 0) * Vec3(0.28, 0, 0), Vec3(0.28, 0.36, 0.28))
  end
  for _, part in ipairs(GetChildren(self.body)) do
    SetEmissive(part, self.color, 0.55)
  end
  for side = -1, 1, 2 do
    self:Part(CreateSphere(), Vec3(0.15 * side, 0.66, -0.36), Vec3(0.14, 0.24, 0.1), "#141830")
  end
  self:Part(CreateSphere(), Vec3(0, 0.4, -0.4), Vec3(0.13, 0.16, 0.08), "#141830")

  self.glow = CreateLight("point")
  SetParent(self.glow, self.body)
  self.glow.Light.color, self.glow.Light.intensity, self.glow.Light.range = "#80b0ff", 4, 2.6
end

---@return number
function Ghost:Animate()
  SetPosition(self.body, 0, 1 + 0.5 * noise.perlin(self.age * 0.7, 0.5), 0)
  SetRotation(self.body, -6, 0, 20 * noise.perlin(self.age * 0.5, 7.5))
  return 1
end

function Ghost:Startle()
  Monster.Startle(self)
  self.glow.Light.color = "#ff3070"
  tween.to(self.glow.Light, { color = "#80b0ff" }, 2)
end

return Ghost
