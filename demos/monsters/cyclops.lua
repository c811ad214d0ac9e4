-- Stomps towards the others, but soon loses heart.
local Monster = require("monster")

---@class Cyclops: Monster
---@field feet Entity[]
local Cyclops = require("class")(Monster)

Cyclops.Properties = { color = "#f0643c", speed = 0.7 }

function Cyclops:Build()
  self:Part(CreateSphere(), Vec3(0, 0.9, 0), Vec3(1.3, 1.55, 1.2))
  self:Grin(Vec3(0, 0.78, -0.61), 0.64)
  self:Eye(Vec3(0, 1.16, -0.4), 0.56)
  self.feet = {}
  for side = -1, 1, 2 do
    local horn = self:Part(CreateCone(), Vec3(0.42 * side, 1.68, 0), Vec3(0.26, 0.5, 0.26),
      "#ffeec8")
    SetRotation(horn, 0, 0, -28 * side)
    local arm = self:Part(CreateSphere(), Vec3(0.7 * side, 0.75, 0), Vec3(0.26, 0.66, 0.28))
    SetRotation(arm, 0, 0, 25 * side)
    self:Part(CreateCone(), Vec3(0.17 * side, 0.72, -0.61), Vec3(0.12, -0.13, 0.05), "#ffffff")
    table.insert(self.feet, self:Part(CreateSphere(), Vec3(), Vec3(0.4, 0.28, 0.56)))
  end
end

---@return number
function Cyclops:Animate()
  for i, foot in ipairs(self.feet) do
    local step = self.age * 7 + i * math.pi
    SetPosition(foot, 0.6 * i - 0.9, 0.13 + 0.1 * math.max(math.sin(step), 0), 0.2 * math.cos(step))
  end
  return Monster.Animate(self)
end

---@return Vec3
function Cyclops:PickGoal()
  return self.home:Lerp(GetPosition(self.random:Pick(self:Herd())), 0.35)
end

return Cyclops
